import { $, cancel } from "./api.js";
import "./protect.js";
import "./investigate.js";

const tabs = document.querySelectorAll("nav button");
for (const tab of tabs) {
  tab.onclick = () => tabs.forEach((other) => {
    other.ariaPressed = other === tab;
    $(`#${other.dataset.tab}`).hidden = other !== tab;
  });
}

let isDark = matchMedia("(prefers-color-scheme: dark)").matches;
$("#theme").onclick = () => (document.documentElement.style.colorScheme = (isDark = !isDark) ? "dark" : "light");
$("#cancel").onclick = cancel;
addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  cancel();
  $("#error").textContent = "";
});
// A file dropped anywhere would otherwise replace the page, and the review with it.
for (const name of ["dragover", "drop"]) {
  addEventListener(name, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}
