// Requests to the server. `given` is always a line in one of the forms of gm/requests.py, such as typed or dropped.
import { fill } from "./live.js";

const REACTION_MS = 500;

let latest = { run: "", serial: 0, head: "" };
let overtaken = { head: "", at: -Infinity }; // the head before another program's write, and when that was shown
let queue = Promise.resolve();
let pending = 0;

/**
 * Note the head of the board that the page shows. It comes with updates and in replies, in either order, so serials
 * say which is newer. They begin again with each run of the server.
 */
export function noteHead({ run, serial, head }) {
  if (run !== latest.run || Number(serial) >= latest.serial) latest = { run, serial: Number(serial), head };
}

/** Note a write by another program. A click within REACTION_MS of it was aimed at the old board, so is refused. */
export function noteOtherWrite(earlierHead) {
  overtaken = { head: earlierHead, at: performance.now() };
}

/** Show the GM a message from the page itself, in the place of the server's replies. */
export function say(sentence, isFault = false) {
  const remark = Object.assign(document.createElement("p"), { textContent: sentence, className: isFault ? "error" : "" });
  document.querySelector('[data-part="reply"]').replaceChildren(remark);
}

/** Fetch from the server. A refusal is thrown as an error with the server's words. */
export async function request(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error("Footfall did not answer. Look at the timeline before you do that again.");
  });
  if (!response.ok) throw new Error(response.status === 413 ? "That is too long." : await response.text());
  return response;
}

const post = async (path, body) => (await request(path, { method: "POST", body: JSON.stringify(body) })).json();

/** Queue a request. They are sent one at a time, so that each names the head that the last one left. */
function enqueue(work) {
  document.body.ariaBusy = String(++pending > 0);
  queue = queue
    .then(work)
    .then((receipt) => (noteHead(receipt), receipt))
    .catch((error) => (say(error.message, true), { done: false }))
    .finally(() => (document.body.ariaBusy = String(--pending > 0)));
  return queue;
}

export const isBusy = () => pending > 0;

/** Whether a head that came with an update is the result of this page's own line. */
export const isOwn = (head) => isBusy() || head === latest.head;

/** Play a line. `aimedAt` is the time at which the pointer came to rest on the line's button. */
export function play(given, aimedAt = Infinity) {
  const wasTooLate = aimedAt < overtaken.at && performance.now() - overtaken.at < REACTION_MS;
  preview(null);
  return enqueue(() => post("play", { given, seen: wasTooLate ? overtaken.head : latest.head }));
}

export const steer = (what, entry = 0) => enqueue(() => post("steer", { what, entry }));

/** Functions that redraw a part of the page in place of `fill`, by the part's name. */
export const redrawers = {};

/**
 * Make a function that asks `path` a question and shows the answer. While one question is on its way, only the latest
 * of those that follow is kept.
 */
export function latestAsker(path, onAnswer = () => {}) {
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

const askPreview = latestAsker("preview", async ({ question }) => {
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
