"use strict";
// Each frame is [text, round, the cards that changed, how the map changed, the turns if they changed].
const PAUSE_MS = { least: 1400, most: 5000, perLetter: 28 };
const IN_VIEW_PIXELS = 120;

class Replay {
  static playing = null;
  #frames = null; // read on first use, so that a whole campaign opens quickly
  #drawn = 0; // how many frames the map has been given
  #timer = null;
  #beforePrinting = null;

  constructor(figure) {
    this.figure = figure;
    this.slider = this.#find("input");
    this.last = this.index = Number(this.slider.max);
    this.map = this.#find("footfall-map");
    this.cards = new Map(this.#all("[data-card]").map((card) => [Number(card.dataset.card), card]));
    this.#listen();
    this.#find(".controls").hidden = false;
    this.#find("figcaption").setAttribute("aria-live", "polite");
    for (const scrolled of this.#all("figcaption, .others")) scrolled.tabIndex = 0;
    figure.classList.add("live");
  }

  #find(selector) {
    return this.figure.querySelector(selector);
  }

  #all(selector) {
    return [...this.figure.querySelectorAll(selector)];
  }

  #listen() {
    this.#find(".play").addEventListener("click", () => this.toggle());
    this.slider.addEventListener("input", () => this.go(this.slider.valueAsNumber));
    for (const button of this.#all("[data-by]")) {
      button.addEventListener("click", () => this.go(this.index + Number(button.dataset.by)));
    }
    for (const plot of this.#all(".plot")) {
      plot.addEventListener("click", (event) => {
        const box = plot.getBoundingClientRect();
        this.go(Math.floor(((event.clientX - box.left) / box.width) * (this.last + 1)));
        this.slider.focus({ preventScroll: true });
      });
    }
    if (!this.map) return;
    this.map.addEventListener("pick", (event) => this.#pick(event.detail));
    for (const card of this.#all(".board :not(.gauge)[data-card]")) {
      card.addEventListener("click", () => this.#pick(card.matches(".picked") ? null : card.dataset.piece));
    }
  }

  /** How many pixels of the replay's height are on the screen. A folded replay has none. */
  get pixelsInView() {
    if (this.figure.closest("details:not([open])")) return 0;
    const { top, bottom } = this.figure.getBoundingClientRect();
    return Math.min(bottom, innerHeight) - Math.max(top, 0);
  }

  get inView() {
    return this.pixelsInView >= Math.min(IN_VIEW_PIXELS, innerHeight / 2);
  }

  go(index) {
    Replay.playing?.pause();
    this.#show(index);
  }

  toggle() {
    if (Replay.playing === this) return this.pause();
    this.go(this.index === this.last ? 0 : this.index + 1);
    Replay.playing = this;
    this.#find(".play").setAttribute("aria-label", "Pause");
    this.#wait();
  }

  pause() {
    clearTimeout(this.#timer);
    Replay.playing = null;
    this.#find(".play").setAttribute("aria-label", "Play");
  }

  /** Show the last step while printing, and then go back to the step that was shown. */
  print(printing) {
    if (printing && this.index !== this.last) {
      this.#beforePrinting = this.index;
      this.go(this.last);
    } else if (!printing && this.#beforePrinting !== null) {
      this.go(this.#beforePrinting);
      this.#beforePrinting = null;
    }
  }

  /** Go on to the next step after as long as this one's caption takes to read. */
  #wait() {
    if (this.index === this.last) return this.pause();
    const reading = this.#frames[this.index][0].length * PAUSE_MS.perLetter;
    const advance = () => {
      if (!this.inView) return this.pause();
      this.#show(this.index + 1);
      this.#wait();
    };
    this.#timer = setTimeout(advance, Math.max(PAUSE_MS.least, Math.min(PAUSE_MS.most, reading)));
  }

  #show(wanted) {
    this.#frames ??= JSON.parse(this.#find("script").textContent);
    const index = (this.index = this.slider.value = Math.max(0, Math.min(this.last, wanted)));
    const past = this.#frames.slice(0, index + 1);
    const [text, round, changed] = past[index];
    const when = round ? `Round ${round}` : "Afterwards";
    this.slider.setAttribute("aria-valuetext", `${when}, step ${index + 1} of ${this.last + 1}`);
    this.figure.style.setProperty("--now", `${(100 * (index + 1)) / (this.last + 1)}%`);
    this.#find("figcaption b").textContent = when;
    this.#find("figcaption span").textContent = text;
    this.#find("figcaption").scrollTop = 0;

    const looks = {};
    let turns = [null, []];
    for (const frame of past) {
      Object.assign(looks, frame[2]);
      turns = frame[4] ?? turns;
    }
    for (const [number, card] of this.cards) {
      showCard(card, looks[number]);
      card.classList.toggle("changed", index > 0 && number in changed);
    }
    this.#showTurns(...turns);
    reveal(this.#find(".others .changed:not([hidden])") ?? this.#find(".others [aria-current]"));
    if (this.map) this.#showMap(past);
  }

  #showMap(past) {
    if (past.length < this.#drawn) {
      this.map.restart();
      this.#drawn = 0;
    }
    this.map.apply(past.slice(this.#drawn).map((frame) => frame[3]));
    this.#drawn = past.length;
  }

  #showTurns(turn, order) {
    const mark = (element, number) =>
      number === turn ? element.setAttribute("aria-current", "true") : element.removeAttribute("aria-current");
    for (const [number, card] of this.cards) mark(card, number);
    const seats = order.map((number) => {
      const [seat, card] = [document.createElement("li"), this.cards.get(number)];
      seat.textContent = card.querySelector(".initials").textContent;
      seat.title = card.querySelector("strong").textContent;
      mark(seat, number);
      return seat;
    });
    this.#find(".order").replaceChildren(...seats);
    reveal(this.#find(".order [aria-current]"));
  }

  #pick(piece) {
    for (const card of this.cards.values()) card.classList.toggle("picked", card.dataset.piece === piece);
    reveal(this.#find(".others .picked:not([hidden])"));
    this.map.pick(piece);
  }
}

function showCard(card, look) {
  card.hidden = !look;
  if (!look) return;
  const [state, danger, detail, , marks] = look;
  Object.assign(card.dataset, { danger, marks });
  card.style.setProperty("--full", `${danger}%`);
  card.querySelector(".state").textContent = state;
  card.querySelector(".detail").textContent = detail;
}

/** Scroll an item into view within its list, without scrolling the page. */
function reveal(item) {
  if (!item) return;
  const [box, list] = [item, item.parentElement].map((element) => element.getBoundingClientRect());
  const beyond = (start, end) => Math.min(box[start] - list[start], Math.max(0, box[end] - list[end]));
  item.parentElement.scrollBy(beyond("left", "right"), beyond("top", "bottom"));
}

const replays = [...document.querySelectorAll(".replay")].map((figure) => new Replay(figure));

// Keys drive the replay that has the focus if that is in view, and otherwise the arrows drive the one most in view.
document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey || event.key === "Tab") return;
  let focused = replays.find((replay) => replay.figure.contains(event.target));
  if (focused && !focused.inView) {
    if (event.key !== " ") event.preventDefault();
    event.target.blur();
    focused = null;
  }
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (by) {
    const driven = focused ?? replays.filter((one) => one.inView).sort((a, b) => b.pixelsInView - a.pixelsInView)[0];
    if (!driven) return;
    driven.go(driven.index + by);
  } else if (event.key === " " && focused && !event.target.matches("button")) {
    focused.toggle();
  } else return;
  event.preventDefault();
});

const showForPaper = (printing) => replays.forEach((replay) => replay.print(printing));
addEventListener("beforeprint", () => showForPaper(true));
addEventListener("afterprint", () => showForPaper(false));
matchMedia("print").addEventListener("change", (media) => showForPaper(media.matches));
