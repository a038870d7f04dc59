// Looking into a text: its origin, its sources, its author and its likely original.
import { $, show, task } from "./api.js";
import { Box } from "./inputs.js";

const suspect = new Box("#suspect"), sources = new Box("#sources"), authors = new Box("#authors");
const SAMPLES = 24;
let shownFor;

// Findings on one text must never stand under another.
async function current(afresh) {
  const text = await suspect.one(), key = JSON.stringify(text);
  if (afresh || key !== shownFor) for (const verb of ["detect", "trace", "attribute", "invert"]) $(`#${verb}`).hidden = true;
  shownFor = key;
  return { document: text };
}

const reconstruct = async (step, body) => show("invert", await step("Reconstructing", "invert", { ...body, n: SAMPLES }));

$("#reconstruct").onclick = () => task(async (step) => (await reconstruct(step, await current(false))).focus());

$("#look").onclick = () => task(async (step) => {
  const body = await current(true);
  const detected = await step("Reading", "detect", body);
  show("detect", detected).focus();
  if (sources.files.length) show("trace", await step("Searching the sources", "trace", { ...body, sources: await sources.all() }));
  if (authors.files.length) show("attribute", await step("Comparing authors", "attribute", { ...body, candidates: await authors.all() }));
  if (detected.result.verdict === "paraphrased") await reconstruct(step, body);
});
