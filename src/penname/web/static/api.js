// Calls to the server, and the bar that shows their progress.
export const $ = (selector, within = document) => within.querySelector(selector);

export async function call(verb, body, signal, onProgress = () => {}) {
  const response = await fetch(`api/${verb}`, {
    method: "POST",
    headers: { Authorization: `Bearer ${location.hash.slice(1)}`, "Content-Type": "application/json" },
    body: JSON.stringify(body),
    signal,
  });
  if (!response.ok) throw new Error((await response.json()).error);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let pending = "";
  for (let part; !(part = await reader.read()).done; ) {
    const lines = (pending + part.value).split("\n");
    pending = lines.pop();
    for (const message of lines.map((line) => JSON.parse(line))) {
      if (message.error) throw new Error(message.error);
      if (!("progress" in message)) return message;
      onProgress(message.progress);
    }
  }
  throw new Error("The server stopped before it had finished.");
}

export function showError(error) {
  const isGone = error instanceof TypeError;
  if (error.name !== "AbortError") $("#error").textContent = isGone ? "The server cannot be reached. Is penname serve still running?" : error.message;
}

let running;
export const cancel = () => running?.abort();

// Runs steps that can be cancelled together. A new task takes the place of a running one.
export async function task(steps) {
  cancel();
  const own = (running = new AbortController());
  const bar = $("#busy progress");
  $("#error").textContent = "";
  try {
    await steps((title, verb, body) => {
      $("#busy").hidden = false;
      $("#busy span").textContent = title;
      bar.removeAttribute("value");
      return call(verb, body, own.signal, (share) => (bar.value = share));
    });
  } catch (error) {
    showError(error);
  } finally {
    if (running === own) $("#busy").hidden = true;
  }
}

export const paragraph = (text, className = "") => Object.assign(document.createElement("p"), { textContent: text, className });

// `html` comes from the server's templates, which escape every user's text.
export function show(verb, answer) {
  const section = $(`#${verb}`);
  $("div", section).innerHTML = answer.html;
  $("div", section).append(...answer.notices.map((notice) => paragraph(notice, "caution")));
  section.hidden = false;
  return $("h2", section);
}
