// The input line: Enter, completion and earlier lines.
import { play, preview } from "./requests.js";

export const input = document.getElementById("line");

const INPUT_METHOD_KEY = 229;

const entered = [];
let previewed = Promise.resolve();
let cycle = null; // the lines that Tab or the arrows are going through
let setAside = "";
let cleared = "";
let piece = "";

export const typed = () => (input.value ? { type: "typed", text: input.value, piece } : null);

/** Show in the prompt whom a line with no name is about: the picked piece, unless play waits for an answer. */
export function showPrompt(card) {
  const { prompt, asked, choice } = document.body.dataset;
  const speaks = card && !asked && !choice;
  piece = speaks ? card.dataset.piece : "";
  document.getElementById("prompt").textContent = `${speaks ? card.querySelector("strong").title : prompt} ›`;
}

/** Clear the input. Ctrl+Z or the up arrow brings the text back. */
export function clear() {
  entered.unshift((cleared = input.value));
  put("");
}

/** A completed word gets a space after it, unless it is a key that waits for its value. */
export const completed = (line) => (/[=.]$/.test(line) ? line : `${line} `);

export function put(text) {
  input.value = text;
  previewed = preview(typed());
}

/** When a roll is asked for, set aside what was being typed, and put it back once the roll is given. */
export function onState({ asked }, earlier) {
  if (asked === earlier.asked) return;
  if (asked && !earlier.asked) setAside = input.value;
  if (asked) input.focus();
  if (Boolean(asked) !== Boolean(earlier.asked)) put(asked ? "" : setAside);
}

input.addEventListener("blur", () => (cleared = ""));
input.addEventListener("input", () => {
  [cycle, cleared] = [null, ""];
  previewed = preview(typed());
});

input.form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const given = typed();
  if (!given) return;
  if (!document.body.dataset.asked) entered.unshift(given.text);
  [input.value, cycle] = ["", null];
  const { done, fault } = await play(given);
  if (done || input.value) return;
  input.value = given.text;
  if (fault) input.setSelectionRange(fault[0].length, fault.join("").length);
});

async function goThrough(kind, step, lines) {
  if (cycle?.kind !== kind) {
    await previewed;
    cycle = { kind, lines: [input.value, ...new Set(lines())], place: 0 };
  }
  const { length } = cycle.lines;
  cycle.place = (cycle.place + step + length) % length;
  const line = cycle.lines[cycle.place];
  const isSettled = kind === "completions" && length === 2 && cycle.place === 1;
  if (isSettled) cycle = null;
  put(isSettled ? completed(line) : line);
}

const linesIn = (within, name) => [...within.querySelectorAll(`[data-${name}]`)].map((one) => one.dataset[name]);

/** Whether a key belongs to an input method. Safari marks the key that ends a composition only by its code. */
export const isComposing = (event) => event.isComposing || event.keyCode === INPUT_METHOD_KEY;

input.addEventListener("keydown", (event) => {
  if (isComposing(event)) return;
  if (event.key === "Tab" && input.value) {
    goThrough("completions", event.shiftKey ? -1 : 1, () => linesIn(input.form, "put"));
  } else if (event.key === "ArrowUp" || event.key === "ArrowDown") {
    const earlier = () => [...entered, ...linesIn(document, "recall")].filter((line) => line.startsWith(input.value));
    goThrough("history", event.key === "ArrowUp" ? 1 : -1, earlier);
  } else if (cleared && !input.value && event.key === "z" && (event.ctrlKey || event.metaKey)) {
    put(cleared);
    cleared = "";
  } else return;
  event.preventDefault();
});
