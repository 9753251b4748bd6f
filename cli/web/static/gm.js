// The GM's page: which click does what. Each button's data- attribute names its action.
import { chooseMap, copyMap, copyText, download } from "./files.js";
import { completed, input, onState, put, showPrompt, typed } from "./input-line.js";
import "./keys.js";
import { follow } from "./live.js";
import { closeForm, filled, form, leaveForm, openForm, pick, picked, pickedCard, scrollWithin } from "./panel.js";
import { letGo } from "./pointer.js";
import { isBusy, isOwn, noteHead, noteOtherWrite, play, preview, say, steer } from "./requests.js";

const TITLE = document.title;
const HOVER_MS = 150;
const REPEAT_MS = 300; // clicks on a button such as Undo count one by one if they are this far apart

history.replaceState(null, "", location.pathname); // the token is in a cookie by now

let state = {};
let hovered = {};

follow((latest) => {
  const earlier = state;
  const hasMoved = latest.head !== earlier.head;
  const isForeign = hasMoved && earlier.head && !isOwn(latest.head);
  state = latest;
  noteHead(state);
  onState(state, earlier);
  showPrompt(pickedCard());
  document.title = state.whatIf ? `What-if “${state.whatIf}” · ${TITLE}` : TITLE;
  document.querySelector(".bar").inert = Boolean(state.past);
  if (isForeign) noteOtherWrite(earlier.head);
  if (isForeign && letGo()) say("The table has changed, so that move was let go.", true);
  if (!hasMoved && state.past === earlier.past) return;
  scrollWithin(document.querySelector(".story .viewed"), "ol");
  const hasNewActor = state.actor !== earlier.actor && !(isForeign && picked().piece);
  const followsActor = form.hidden && (hasNewActor || picked().entry || earlier.past);
  if (state.past) pick({ entry: Number(state.past) });
  else pick(followsActor ? { piece: state.actor || undefined } : picked(), { still: true });
  if (filled() ?? typed()) preview(filled() ?? typed());
});

const ACTIONS = {
  async line(text, button) {
    const mendsForm = button.closest(".reply");
    button.closest("dialog")?.close();
    if ("present" in button.dataset) await steer("present");
    const { done } = await play({ type: "pressed", text }, hovered.text === text ? hovered.since : Infinity);
    if (done && mendsForm) closeForm();
  },
  answer: (text) => play({ type: "typed", text }),
  steer: (what) => steer(what),
  form: (opening, button) => openForm(opening, button.closest(".verbs") ? picked().piece : ""),
  closeForm: () => closeForm(),
  piece(piece) {
    leaveForm();
    pick({ piece }).then(() => document.querySelector(".panel").scrollIntoView({ block: "nearest" }));
  },
  async entry(number) {
    leaveForm();
    await steer("look", Number(number));
    pick({ entry: Number(number) });
  },
  put(line) {
    put(completed(line));
    input.focus();
  },
  dialog(name) {
    const dialog = document.getElementById(name);
    dialog.querySelector("iframe")?.setAttribute("src", "players/");
    dialog.showModal();
  },
  close: (_, button) => button.closest("dialog").close(),
  uploadMap: chooseMap,
  copyMap,
  copy: copyText,
  download,
};

document.getElementById("as-players").addEventListener("close", ({ target }) => {
  target.querySelector("iframe").removeAttribute("src");
});

let lastClick = -Infinity;

addEventListener("click", (event) => {
  const menu = document.querySelector("nav details[open]");
  const button = event.target.closest("button");
  if (menu && (button || !menu.contains(event.target))) menu.open = false;
  clearTimeout(hovered.timer);
  // Blur the button, so that Space does not press it again.
  if (event.detail && !event.target.closest("form[data-opening], dialog")) document.activeElement.closest("button, .layers *")?.blur();
  const action = button && Object.keys(ACTIONS).find((name) => name in button.dataset);
  if (!action) return;
  // Ignore the second click of a double click. It can come after the first has been played, so the server's check of
  // the head would not stop it.
  const isRepeat = "repeats" in button.dataset && event.timeStamp - lastClick > REPEAT_MS;
  lastClick = event.timeStamp;
  if (["line", "answer"].includes(action) && !isRepeat && (event.detail > 1 || isBusy())) return;
  ACTIONS[action](button.dataset[action], button);
});

// A button shows its line, and the odds of that, while the pointer or the keyboard is on it. Once it is clicked, the
// reply has that place.
function hover(element) {
  const text = element.closest?.("button[data-line]:not(.reply *)")?.dataset.line;
  if (text === hovered.text || document.body.classList.contains("dragging") || filled()) return;
  clearTimeout(hovered.timer);
  if (hovered.isShown) preview(typed());
  const show = () => (hovered.isShown = Boolean(preview({ type: "pressed", text })));
  hovered = { text, since: performance.now(), timer: text && setTimeout(show, HOVER_MS) };
}

addEventListener("pointermove", ({ target }) => hover(target));
addEventListener("focusin", ({ target }) => target.matches?.(":focus-visible") && hover(target));
