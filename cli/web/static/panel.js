// What the GM has picked, and the form that is open.
import { showPrompt } from "./input-line.js";
import { fill, map } from "./live.js";
import { latestAsker, play, preview, redrawers } from "./requests.js";

export const form = document.getElementById("form");

const sight = document.getElementById("show-sight");
const panel = document.querySelector('[data-part="panel"]');
const askPanel = latestAsker("panel", () => (panel.inert = false));
const drafts = new Map(); // the text of each form that was left unfinished, by its opening words
let subject = {};

export const picked = () => subject;
export const pickedCard = () => document.querySelector('.card[aria-pressed="true"]:not(.token)');

/** Pick a `piece` by its id, a `door` or an `entry` by its number, or nothing. */
export function pick(what, { still = false } = {}) {
  const isNew = JSON.stringify(what) !== JSON.stringify(subject);
  subject = what;
  panel.inert ||= isNew; // disable the old subject's buttons until the new ones arrive
  map.pick(what.piece ?? null, { still });
  for (const card of document.querySelectorAll("[data-piece]")) card.ariaPressed = String(card.dataset.piece === what.piece);
  if (isNew) scrollWithin(pickedCard(), ".ours, .theirs");
  showPrompt(pickedCard());
  return askPanel({ ...what, sight: sight.checked });
}

/** Scroll an item into view within its list, without scrolling the page. */
export function scrollWithin(item, list) {
  const [own, around] = [item, item?.closest(list)].map((one) => one?.getBoundingClientRect());
  if (own) item.closest(list).scrollTop += own.top < around.top ? own.top - around.top : Math.max(0, own.bottom - around.bottom);
}

sight.addEventListener("change", () => pick(subject, { still: true }));

export const filled = (one = form, submitter = null) =>
  one.hidden ? null : { type: "filled", opening: one.dataset.opening, values: [...new FormData(one, submitter)] };

const firstControl = () => form.querySelector(".controls .control:not(.rare) :is(input, select)");
const secretBox = () => form.querySelector('[data-part="secret"] input');

const fields = () => [...form.querySelectorAll(".controls [name]")];

/** A key that identifies a field across redraws. The name is not enough, since several fields can share one. */
const idOf = (field) => [field.closest(".control").dataset.label, field.name, field.type === "checkbox" && field.value].join();

/**
 * Copy a field's value to its replacement. If the new list lacks the value, it is added, so that the line is refused
 * and never played with another value.
 */
function carryOver(old, field) {
  if (field.type === "checkbox") field.checked = old.checked;
  else if (old.value) {
    const isOffered = !field.options || [...field.options].some(({ value }) => value === old.value);
    if (!isOffered) field.add(new Option(old.value, old.value));
    field.value = old.value;
  }
}

// One value can change what another control offers, and that control is then drawn anew. It keeps its value and the
// focus. If the form now holds other values all the same, such as a new list's first choice, it is previewed again.
redrawers.controls = (name, items) => {
  const [before, focused] = [JSON.stringify(filled()), document.activeElement];
  const earlier = new Map(fields().map((field) => [idOf(field), field]));
  fill(name, items);
  for (const field of fields()) {
    const old = earlier.get(idOf(field));
    if (old && old !== field) carryOver(old, field);
    if (old === focused) field.focus({ preventScroll: true });
  }
  if (JSON.stringify(filled()) !== before) preview(filled());
};

/** Open the form for a line that begins with `opening`. `owner` is the id of the piece that acts, if any. */
export async function openForm(opening, owner = "") {
  leaveForm();
  Object.assign(form.dataset, { opening, owner });
  form.hidden = false;
  await preview(filled());
  const [first, draft] = [firstControl(), drafts.get(opening)];
  (first ?? form.querySelector(".main")).focus();
  if (!first || !draft) return;
  [first.value, secretBox().checked] = draft;
  first.select?.(); // so that typing replaces the draft, and is not added to it
  preview(filled());
}

/** Close the form because the GM has turned to something else. What was being written is kept as a draft. */
export function leaveForm() {
  const written = firstControl();
  const draft = written?.type === "text" && !written.dataset.picks && written.value && [written.value, secretBox().checked];
  closeForm();
  if (draft) drafts.set(form.dataset.opening, draft);
}

/** Close the form and empty it, once it has been played or cancelled. */
export function closeForm() {
  if (firstControl()) drafts.delete(form.dataset.opening);
  form.hidden = true;
  form.reset();
  fill("controls", []);
  preview(null);
}

/** The open form's control that takes a click on the map. */
export const mapControl = () => (form.hidden ? null : form.querySelector("[data-picks]"));

/** Put a clicked square into the form. A second click on the same square plays the form. */
export function takeSquare(point) {
  const control = mapControl();
  const square = point.map(control.dataset.picks === "corners" ? Math.round : Math.floor).join();
  const earlier = control.dataset.picks === "square" ? "" : control.value;
  if (control.value.split(" ").at(-1) === square) return form.requestSubmit();
  control.value = `${earlier} ${square}`.trim();
  form.querySelector(".main").focus({ preventScroll: true });
  preview(filled());
}

addEventListener("input", ({ target }) => target.form?.dataset.opening && preview(filled(target.form)));

addEventListener("submit", async (event) => {
  const { target, submitter } = event;
  if (!target.dataset.opening) return;
  event.preventDefault();
  if (target.inert) return;
  const given = filled(target, submitter);
  target.inert = true;
  const { done } = await play(given);
  target.inert = false;
  if (target !== form) return;
  if (done) closeForm();
  else submitter?.focus();
});
