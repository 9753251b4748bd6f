// Pointer and keyboard input on the GM's map: dragging a piece, aiming it with keys, clicking squares and doors.
import { map } from "./live.js";
import { filled, form, leaveForm, mapControl, pick, picked, takeSquare } from "./panel.js";
import { isBusy, play, preview } from "./requests.js";

const DRAG_PIXELS = 6;
const DOUBLE_CLICK_MS = 600;
const TIP_GAP = 10;
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const svg = map.querySelector("svg");
const tip = document.getElementById("preview");
let held = null; // a piece under the pointer: its id, where the pointer went down, and whether it has moved since
let aim = null; // the move that a drop or Enter would play
let justDropped = false;
let hasSwung = false; // whether this run of clicks has opened or closed a door
let tookSquare = -Infinity; // when a form last took a click

map.toggleAttribute("fills");
addLayer("sight", "room");
addLayer("plan", "seen");
addLayer("doors", "seen");

function addLayer(part, under) {
  const layer = document.createElementNS(svg.namespaceURI, "g");
  layer.dataset.part = part;
  svg.querySelector(`[data-group="${under}"]`).before(layer);
}

const spriteOf = (piece) => [...svg.querySelectorAll("[data-key]:has(.pawn)")].find((one) => idOf(one) === piece);
const idOf = (sprite) => sprite.dataset.key.replace(/^\w+:/, "");
const squareOf = (piece) => spriteOf(piece)?.dataset.at.split(",").map((middle) => Math.floor(middle));

const squareSize = () => svg.getScreenCTM().a;

function isOnMap(square) {
  const size = document.body.dataset.size.split(",");
  return square.every((place, axis) => place >= 0 && place < size[axis]);
}

/** Whether this piece's form is open and takes a square. Its move then uses that form's verb and options. */
const usesForm = (piece) => mapControl()?.dataset.picks === "square" && form.dataset.owner === piece;

function aimAt(piece, at, event) {
  const placing = event.shiftKey || document.getElementById("placing").checked;
  const wanted = at && isOnMap(at) && String(at) !== String(squareOf(piece)) ? { type: "dropped", piece, at, placing } : null;
  if (JSON.stringify(wanted) === JSON.stringify(aim)) return;
  aim = wanted;
  if (usesForm(piece)) mapControl().value = aim ? at.join() : "";
  preview(usesForm(piece) ? filled() : aim);
}

function playAim() {
  const move = aim;
  letGo();
  if (move && usesForm(move.piece)) form.requestSubmit();
  else if (move) play(move);
}

/** Cancel a drag or an aimed move. Returns whether there was one. */
export function letGo() {
  const had = Boolean(aim || held?.isDragged);
  [held, aim] = [null, null];
  document.body.classList.remove("dragging");
  tip.style.translate = "";
  if (had) preview(filled());
  return had;
}

// A piece is dragged by its pawn or, with a mouse, by its card, which is how one that is not on the map gets there.
addEventListener(
  "pointerdown",
  (event) => {
    if (event.button || !event.isPrimary) return letGo();
    justDropped = false;
    const pawn = event.target.closest("footfall-map .pawn");
    const card = event.pointerType === "mouse" && event.target.closest(".card");
    const piece = pawn ? idOf(pawn.closest("[data-key]")) : card?.dataset?.piece;
    held = piece && document.body.dataset.map ? { piece, x: event.clientX, y: event.clientY, isDragged: false, isPawn: Boolean(pawn) } : null;
    if (pawn) event.stopPropagation(); // so that the map does not pan
  },
  true,
);

addEventListener("pointermove", (event) => {
  if (!held || (!held.isDragged && Math.hypot(event.clientX - held.x, event.clientY - held.y) < DRAG_PIXELS)) return;
  if (!held.isDragged && !usesForm(held.piece)) {
    leaveForm();
    pick({ piece: held.piece }, { still: true });
  }
  held.isDragged = true;
  document.body.classList.add("dragging");
  const isOver = map.contains(document.elementFromPoint(event.clientX, event.clientY));
  const at = map.pointAt(event).map(Math.floor);
  // Pieces that share a square are drawn over its neighbours, so a shaky click must not count as a move.
  const hasLeft = !held.isPawn || Math.hypot(event.clientX - held.x, event.clientY - held.y) > squareSize() / 2;
  aimAt(held.piece, isOver && hasLeft ? at : null, event);
  // The line and its odds lie at the edge of the map that is farther from the pointer.
  const { left, top, bottom } = map.getBoundingClientRect();
  const y = event.clientY > (top + bottom) / 2 ? `${top + TIP_GAP}px` : `calc(${bottom - TIP_GAP}px - 100%)`;
  tip.style.translate = `${left + TIP_GAP}px ${y}`;
});

addEventListener("pointerup", () => {
  justDropped = Boolean(held?.isDragged);
  if (justDropped) playAim();
  svg.blur(); // so that typing goes to the input line, and not to the map's keys
  held = null;
});
addEventListener("pointercancel", letGo);

map.addEventListener(
  "click",
  (event) => {
    const pawn = event.target.closest(".pawn");
    if (!pawn && !justDropped) return;
    event.stopPropagation();
    if (justDropped) return;
    if (mapControl() && !usesForm(idOf(pawn.closest("[data-key]")))) return takeSquare(map.pointAt(event));
    leaveForm();
    pick({ piece: idOf(pawn.closest("[data-key]")) }, { still: true });
  },
  true,
);

map.addEventListener("click", (event) => {
  if (!svg.contains(event.target)) return;
  event.stopPropagation();
  const door = event.target.closest("[data-door]");
  if (mapControl()) {
    tookSquare = performance.now();
    takeSquare(map.pointAt(event));
  } else if (door) {
    // The first click only picks it, since opening a door shows players what cannot be taken back.
    const number = Number(door.dataset.door);
    hasSwung &&= event.detail > 1;
    if (picked().door === number && door.dataset.line && !hasSwung && !isBusy()) {
      hasSwung = true;
      play({ type: "pressed", text: door.dataset.line });
    }
    pick({ door: number });
  }
});

// A double click on a door, or on a square for a form, is not for zooming.
map.addEventListener(
  "dblclick",
  (event) => (event.target.closest("[data-door], .pawn") || performance.now() - tookSquare < DOUBLE_CLICK_MS) && event.stopPropagation(),
  true,
);

svg.addEventListener("keydown", (event) => {
  const { piece } = picked();
  const from = aim?.at ?? squareOf(piece);
  if (event.key === "Enter" && aim) playAim();
  else if (from && STEPS[event.key] && !event.shiftKey) {
    const at = from.map((place, axis) => place + STEPS[event.key][axis]);
    if (isOnMap(at)) aimAt(piece, at, event);
  } else return;
  event.preventDefault();
});
svg.addEventListener("blur", () => held || letGo());
