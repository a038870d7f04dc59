// Seeing the giveaways, and reviewing a rewrite sentence by sentence.
import { $, call, paragraph, show, showError, task } from "./api.js";
import { Box } from "./inputs.js";

const draft = new Box("#draft"), signed = new Box("#signed"), crowd = new Box("#crowd");
let asked, pieces, measuring;

const question = async () => ({ document: await draft.one(), me: await signed.all(), crowd: await crowd.all() });
const edits = () => pieces.map(({ start, end, wording }) => ({ start, end, replacement: wording }));

$("#check").onclick = () => task(async (step) => {
  show("audit", await step("Comparing", "audit", await question())).focus();
});

$("#rewrite").onclick = () => task(async (step) => {
  const who = await question();
  const rewrite = {
    document: who.document,
    me: who.me,
    strength: Number($("#strength").value),
    keep: $("#keep").value.split(",").map((term) => term.trim()).filter(Boolean),
    redact: $("#redact").checked,
  };
  const before = await step("Comparing", "audit", who);
  show("audit", before);
  const answer = await step("Rewriting", "obfuscate", rewrite);
  asked = { who, rewrite };
  pieces = answer.pieces.map((piece) => ({ ...piece, wording: piece.new }));
  $("#before").innerHTML = before.risk;
  $("#pieces").replaceChildren(...pieces.filter((piece) => piece.note || piece.own !== piece.new).map(row));
  const removed = new Set(answer.result.marks.map((mark) => mark.reason));
  $("#saved").replaceChildren(...[...removed].map((what) => paragraph(`Removed from the text: ${what}.`, "caution")));
  $("#review").hidden = false;
  $("#review h2").focus();
  measure();
});

async function measure() {
  measuring?.abort();
  measuring = new AbortController();
  $("#now").classList.add("stale");
  try {
    const answer = await call("audit", { ...asked.who, edits: edits() }, measuring.signal);
    $("#now").innerHTML = answer.risk;
    $("#now").classList.remove("stale");
  } catch (error) {
    showError(error);
  }
}

function row(piece) {
  const item = $("#piece").content.firstElementChild.cloneNode(true);
  const typed = $("textarea", item), note = $("small", item), tried = [piece.new];
  const draw = (choice) => {
    [$(".own", item).innerHTML, $(".new", item).innerHTML] = piece.html;
    item.classList.toggle("refused", choice === "refuse");
    typed.hidden = choice !== "retype";
    $(".new", item).hidden = !typed.hidden;
    for (const button of item.querySelectorAll("button:not([data-choice=swap])")) button.ariaPressed = button.dataset.choice === choice;
  };
  const settle = (choice, wording) => { piece.wording = wording; draw(choice); measure(); };
  const choices = {
    accept: () => settle("accept", piece.new),
    refuse: () => settle("refuse", piece.own),
    retype: () => { typed.value = piece.wording; draw("retype"); typed.focus(); },
    swap: () => task(async (step) => {
      // Each further try allows more change, and moves away from those before it.
      const strength = Math.min(1, asked.rewrite.strength + 0.1 * tried.length);
      const body = { ...asked.rewrite, strength, only: [piece.start, piece.end], avoid: tried };
      const [other] = (await step("Finding another wording", "obfuscate", body)).pieces;
      const isNew = ![piece.own, piece.new].includes(other.new);
      tried.push(other.new);
      note.textContent = isNew ? "" : "No other safe wording was found. Try again, or retype it.";
      if (isNew) settle("accept", Object.assign(piece, { new: other.new, html: other.html }).new);
    }),
  };
  for (const button of item.querySelectorAll("button")) button.onclick = choices[button.dataset.choice];
  typed.oninput = () => (piece.wording = typed.value);
  typed.onchange = measure;
  note.textContent = piece.note ? `Still your words: ${piece.note}` : "";
  draw("accept");
  return item;
}

$("#download").onclick = () => task(async (step) => {
  const file = await step("Writing", "download", { document: asked.who.document, edits: edits() });
  const bytes = Uint8Array.from(atob(file.data), (letter) => letter.charCodeAt(0));
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(new Blob([bytes])), download: file.name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  $("#saved").replaceChildren(paragraph(`Saved as ${file.name}.`), ...file.summary.map((line) => paragraph(line, "caution")));
});
