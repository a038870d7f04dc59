// A box that takes pasted text, chosen files or a dropped folder.
import { $, showError } from "./api.js";

const MOST_BYTES = 90 * 2 ** 20;

const encoded = ([name, file]) => new Promise((resolve, reject) => {
  const reader = new FileReader();
  reader.onload = () => resolve({ name, data: reader.result.split("base64,")[1] ?? "" });
  reader.onerror = () => reject(new Error(`${name} cannot be read.`));
  reader.readAsDataURL(file);
});

async function filesUnder(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((...ends) => entry.file(...ends))]];
  const reader = entry.createReader(), found = [];
  for (let some; (some = await new Promise((...ends) => reader.readEntries(...ends))).length; ) {
    for (const inner of some) found.push(...(await filesUnder(inner)));
  }
  return found;
}

export class Box {
  files = [];

  constructor(selector) {
    const box = $(selector), picker = $("input", box);
    this.area = $("textarea", box);
    this.takesOne = !picker.multiple && !picker.webkitdirectory;
    this.label = document.createElement("output");
    this.clear = Object.assign(document.createElement("button"), { textContent: "Remove", hidden: true });
    box.append(this.label, this.clear);
    this.clear.onclick = () => { this.take([]); picker.focus(); };
    picker.onchange = () => {
      this.take([...picker.files].map((file) => [file.webkitRelativePath || file.name, file]));
      picker.value = "";
    };
    box.ondragover = () => box.classList.add("over");
    box.ondragleave = () => box.classList.remove("over");
    box.ondrop = async ({ dataTransfer }) => {
      box.classList.remove("over");
      const found = [...dataTransfer.items].filter((item) => item.kind === "file").map((item) => {
        const entry = item.webkitGetAsEntry(), file = item.getAsFile();
        return entry ? filesUnder(entry) : [[file.name, file]];
      });
      if (found.length) this.take((await Promise.all(found)).flat());
    };
  }

  take(files) {
    if (this.takesOne && files.length > 1) return showError(new Error("Give one file here."));
    if (files.reduce((sum, [, file]) => sum + file.size, 0) > MOST_BYTES) {
      return showError(new Error(`That is over ${MOST_BYTES / 2 ** 20} MB. Use the command line.`));
    }
    // A corpus's own folder is no author.
    const top = `${files[0]?.[0].split("/")[0]}/`;
    const isFolder = files.every(([name]) => name.startsWith(top));
    this.files = files.map(([name, file]) => [isFolder ? name.slice(top.length) : name, file]);
    this.label.textContent = files.length > 1 ? `${files.length} files` : this.files[0]?.[0] ?? "";
    this.clear.hidden = !files.length;
    if (this.takesOne) this.area.hidden = files.length > 0;
  }

  async all() {
    const pasted = this.area?.value.trim() ? [{ name: "pasted.txt", text: this.area.value }] : [];
    return [...(await Promise.all(this.files.map(encoded))), ...pasted];
  }

  async one() {
    const [first] = await this.all();
    if (!first) throw new Error("Paste a text or choose a file first.");
    return first;
  }
}
