// Requests to the server. What is `given` is a line as it was typed, pressed, filled in, dropped or uploaded.
import { fill } from "./live.js";

const REACTION_MS = 500;

let latest = { run: "", serial: 0, head: "" };
let overtaken = { head: "", at: -Infinity }; // the head before another program's write, and when that was shown
let queue = Promise.resolve();
let pending = 0;

/**
 * Note the head of the board that the page shows. It comes by the stream and in replies, in either order, so serials
 * say which is newer. They begin again with each run of the server.
 */
export function saw({ run, serial, head }) {
  if (run !== latest.run || Number(serial) >= latest.serial) latest = { run, serial: Number(serial), head };
}

/** Note a write that this page did not make. A hand that was on its way cannot have stopped in time. */
export function overtake(earlierHead) {
  overtaken = { head: earlierHead, at: performance.now() };
}

/** Tell the GM of something that the server has no part in. */
export function say(sentence, isFault = false) {
  const remark = Object.assign(document.createElement("p"), { textContent: sentence, className: isFault ? "error" : "" });
  document.querySelector('[data-part="reply"]').replaceChildren(remark);
}

/** A refusal becomes an error, with the server's words. */
export async function request(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error("Footfall did not answer. Look at the timeline before you do that again.");
  });
  if (!response.ok) throw new Error(response.status === 413 ? "That is too long." : await response.text());
  return response;
}

const post = async (path, body) => (await request(path, { method: "POST", body: JSON.stringify(body) })).json();

/** One at a time and in order, so that each names the head that the last one left. */
function inTurn(work) {
  document.body.ariaBusy = String(++pending > 0);
  queue = queue
    .then(work)
    .then((receipt) => (saw(receipt), receipt))
    .catch((error) => (say(error.message, true), { done: false }))
    .finally(() => (document.body.ariaBusy = String(--pending > 0)));
  return queue;
}

export const isBusy = () => pending > 0;

/** Whether a head that the stream brings is the result of this page's own line. */
export const isOwn = (head) => isBusy() || head === latest.head;

/** `aimedAt` is when the pointer came to rest on the line's button. */
export function play(given, aimedAt = Infinity) {
  const wasTooLate = aimedAt < overtaken.at && performance.now() - overtaken.at < REACTION_MS;
  preview(null);
  return inTurn(() => post("play", { given, seen: wasTooLate ? overtaken.head : latest.head }));
}

export const steer = (what, entry = 0) => inTurn(() => post("steer", { what, entry }));

/** By the name of a part, what redraws it in place of `fill`. */
export const redrawers = {};

/** Makes a function that shows the answer to its latest question. Those that are overtaken are never sent. */
export function asker(path, onAnswer = () => {}) {
  let wanted, asking;
  async function catchUp() {
    for (let asked; asked !== wanted; ) {
      asked = wanted;
      const answer = asked && (await post(path, asked).catch(() => null));
      if (!answer || asked !== wanted) continue;
      for (const [name, items] of Object.entries(answer.parts)) (redrawers[name] ?? fill)(name, items);
      onAnswer(answer);
    }
    asking = null;
  }
  return (question) => {
    wanted = question;
    return (asking ??= Promise.resolve().then(catchUp));
  };
}

let oddsAsked = 0;

const askPreview = asker("preview", async ({ question }) => {
  const number = ++oddsAsked;
  const answer = question && (await post("odds", question).catch(() => null));
  if (answer && number === oddsAsked) fill("odds", answer.parts.odds);
});

/** Show a line in full, with its way and its odds. With null, show none. */
export function preview(given) {
  oddsAsked++;
  if (!given) for (const part of ["hint", "odds", "words", "plan"]) fill(part, []);
  return askPreview(given);
}
