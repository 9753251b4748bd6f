// The GM's keys. Most press a button, which names its key in aria-keyshortcuts.
import { clear, input, isComposing } from "./input-line.js";
import { closeForm, form } from "./panel.js";
import { letGo } from "./pointer.js";
import { steer } from "./requests.js";

const GO_TO = { "Alt+M": "footfall-map > svg", "Alt+V": ".panel .verbs button" };

/** Close or abandon one thing for each press of Esc, the most urgent first. */
function escape() {
  const menu = document.querySelector("nav details[open]");
  if (letGo() || document.querySelector("dialog[open]")) return;
  if (menu) menu.open = false;
  else if (document.querySelector('[data-steer="abandon"]')) steer("abandon");
  else if (!form.hidden) closeForm();
  else if (document.querySelector(".report article")) steer("close");
  else if (input.value) clear();
  else if (document.body.dataset.past) steer("present");
}

/** Whether the key begins an accent, or types a character with Option or AltGr, as in ñ, µ and @. */
const typesSpecialCharacter = ({ key, altKey }) => key === "Dead" || (altKey && /^[^a-z\d]$/i.test(key));

function shortcutOf(event) {
  const control = event.ctrlKey || event.metaKey;
  const key = event.key.length > 1 ? event.key : event.key.toUpperCase();
  if (control && event.shiftKey && key === "Z") return "Control+Y";
  return [control && "Control", event.altKey && "Alt", key].filter(Boolean).join("+");
}

addEventListener("keydown", (event) => {
  if (event.defaultPrevented || !event.key || isComposing(event)) return;
  if (event.key === "Escape") return escape();
  if (event.repeat && event.key === "Enter") return event.preventDefault();
  const isSpecial = typesSpecialCharacter(event);
  const shortcut = isSpecial ? "" : shortcutOf(event);
  const field = event.target.closest("#form, input:not([type=checkbox]), dialog");
  const isTyping = field && (field !== input || input.value);
  if ((isTyping && !shortcut.startsWith("Alt+")) || (shortcut.startsWith("Page") && event.target.closest(".report"))) return;
  const isCharacter = isSpecial || (shortcut.length === 1 && shortcut !== " ");
  if (isCharacter && !form.hidden && !field) return; // the key was meant for the form, so it must not answer a choice
  const button = document.querySelector(`[aria-keyshortcuts="${CSS.escape(shortcut)}"]:not([inert] *)`);
  if (button || GO_TO[shortcut]) event.preventDefault();
  if (button && !(event.repeat && button.dataset.line)) button.click();
  else if (GO_TO[shortcut]) document.querySelector(GO_TO[shortcut])?.focus();
  else if (isCharacter && !button) input.focus(); // focusing now lets the input receive this character
});
