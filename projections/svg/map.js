// <footfall-map> shows what `changes` in element.py sends it, and lets the reader pan and zoom. It draws nothing itself.
// A box is [x, y, width, height] in squares. A view is the square at its middle, and its scale in pixels to a square.
// With the attribute `fills`, the page does not scroll past the map, so one finger pans and the wheel zooms.

const PLAIN_TEXT = 16; // pixels. On a page with larger text, such as a TV's, the scales are larger too
const SCALE = {
  legible: 28, // below this, pieces keep their size as the map shrinks
  overview: 21, // a map that fits at this scale is shown whole
  following: 32,
  widest: 56,
  closest: 120,
};
const MARGIN = 1.5; // squares around the action
const GLIDE_MS = 380;
const ZOOM_STEP = 1.5;
const PAWN_WIDTH = 0.8; // in squares. Pawns may overlap a little, as long as no label is hidden
const PAPER_SQUARES = 34; // across a printed page, at a legible size
const GOLDEN_ANGLE = 2.4;
const MOST_ATTEMPTS = 400;
const TAP_PIXELS = 6;
const PAN_KEYS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const TOOL_KEYS = { "+": "in", "=": "in", "-": "out", 0: "whole", f: "follow" };

const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
const padded = ([x, y, width, height], by) => [x - by, y - by, width + 2 * by, height + 2 * by];
const subpaths = (path) => path.match(/M[^M]*/g) ?? [];
const pieceOf = (sprite) => sprite.dataset.key.replace(/^\w+:/, "");

/**
 * Pieces that have grown past their squares make room for each other. Each of `crowds` is [x, y, pieces there], and
 * takes the nearest free place to its square, on the map if there is room. The answer is how far each has moved.
 */
function madeRoom(crowds, size, [left, top, width, height]) {
  const taken = [];
  return crowds.map(([x, y, pieces]) => {
    const radius = (size / 2) * Math.sqrt(pieces);
    for (let attempt = 0; ; attempt++) {
      const [reach, angle] = [(size / 5) * Math.sqrt(attempt), attempt * GOLDEN_ANGLE];
      const [dx, dy] = [reach * Math.cos(angle), reach * Math.sin(angle)];
      const onMap = x + dx === clamp(x + dx, left, left + width) && y + dy === clamp(y + dy, top, top + height);
      if (attempt > 0 && attempt < MOST_ATTEMPTS && !onMap) continue;
      if (taken.every((other) => Math.hypot(other.x - x - dx, other.y - y - dy) >= other.radius + radius)) {
        taken.push({ x: x + dx, y: y + dy, radius });
        return [dx, dy];
      }
    }
  });
}

/** The drawing that results from a run of changes. */
class Drawing {
  paths = {};
  sprites = new Map();
  #sent = []; // markup, which a later change can name by its number

  apply({ sprites = {}, extent, action, ...paths }) {
    this.extent = extent ?? this.extent;
    this.action = action ?? this.action;
    for (const [key, change] of Object.entries(sprites)) {
      if (change) this.#place(key, ...change);
      else this.sprites.delete(key);
    }
    for (const [layer, change] of Object.entries(paths)) {
      const [added, removed] = Array.isArray(change) ? change : [change, null];
      if (removed === null) this.paths[layer] = new Set();
      else for (const subpath of subpaths(removed)) this.paths[layer].delete(subpath);
      for (const subpath of subpaths(added)) this.paths[layer].add(subpath);
    }
  }

  #place(key, x, y, markup) {
    if (typeof markup === "string") this.#sent.push(markup);
    this.sprites.set(key, [x, y, typeof markup === "number" ? this.#sent[markup] : (markup ?? this.sprites.get(key)[2])]);
  }
}

class FootfallMap extends HTMLElement {
  #svg;
  #drawing = new Drawing();
  #extent;
  #action;
  #view;
  #goal;
  #glide;
  #scales = SCALE;
  #following = true;
  #printing = false;
  #pointers = new Map();
  #dragged = 0;
  #markup = new WeakMap();

  connectedCallback() {
    if (this.#svg) return;
    this.#svg = this.querySelector("svg");
    this.#extent = JSON.parse(this.dataset.extent);
    this.#action = JSON.parse(this.dataset.action);
    this.querySelector(".map-tools").hidden = false;
    this.#listen();
    new ResizeObserver(() => this.#resized()).observe(this);
  }

  /** The place on the map, in squares, that lies under a pointer. */
  pointAt({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.#svg.getScreenCTM().inverse());
    return [x, y];
  }

  /** Forget the drawing, so that the next changes begin from an empty map. */
  restart() {
    this.#drawing = new Drawing();
  }

  /** Apply some changes to the drawing, in order, and show the result. */
  apply(changes) {
    const drawing = this.#drawing;
    for (const change of changes) drawing.apply(change);
    for (const layer of this.#svg.querySelectorAll("[data-layer]")) {
      const path = [...(drawing.paths[layer.dataset.layer] ?? [])].join("");
      if (path !== layer.getAttribute("d")) layer.setAttribute("d", path);
    }
    this.#placeSprites(drawing.sprites);
    const earlier = String(this.#action);
    this.#extent = drawing.extent ?? this.#extent;
    this.#action = drawing.action ?? this.#extent;
    if (this.#following || String(this.#action) !== earlier) this.#bringIntoView(this.#action);
    else this.#go(this.#goal);
  }

  /** Mark one piece, with its patrol, and bring it into view unless the map must stay `still`. With null, mark none. */
  pick(key, { still = false } = {}) {
    for (const sprite of this.#svg.querySelectorAll("[data-key]")) {
      const picked = key !== null && pieceOf(sprite) === key;
      sprite.classList.toggle("picked", picked);
      if (picked && !still && sprite.querySelector(".pawn")) {
        const [x, y] = sprite.dataset.at.split(",");
        this.#bringIntoView([x - 0.5, y - 0.5, 1, 1]);
      }
    }
  }

  #placeSprites(sprites) {
    const drawn = new Map([...this.#svg.querySelectorAll("[data-key]")].map((one) => [one.dataset.key, one]));
    for (const [key, element] of drawn) if (!sprites.has(key)) element.remove();
    for (const [key, [x, y, markup]] of sprites) {
      const element = drawn.get(key) ?? this.#newSprite(key);
      element.dataset.at = `${x},${y}`;
      element.style.transform = `translate(${x}px, ${y}px)`;
      if (this.#markup.get(element) !== markup) element.innerHTML = markup;
      this.#markup.set(element, markup);
    }
  }

  #newSprite(key) {
    const element = document.createElementNS(this.#svg.namespaceURI, "g");
    element.dataset.key = key;
    return this.#svg.querySelector(`[data-group="${key.split(":")[0]}"]`).appendChild(element);
  }

  // The camera

  #resized() {
    const size = parseFloat(getComputedStyle(document.documentElement).fontSize) / PLAIN_TEXT;
    this.#scales = Object.fromEntries(Object.entries(SCALE).map(([name, scale]) => [name, scale * size]));
    this.#go(this.#following ? this.#framed(this.#action) : this.#goal);
  }

  #growth(scale) {
    return Math.max(1, this.#scales.legible / scale);
  }

  #fitting([, , width, height]) {
    return Math.min(this.clientWidth / width, this.clientHeight / height);
  }

  #whole() {
    const box = padded(this.#extent, 0.4);
    return this.#centred(box, Math.min(this.#fitting(box), this.#scales.widest));
  }

  #centred([x, y, width, height], scale) {
    return { x: x + width / 2, y: y + height / 2, scale };
  }

  /** The view of the whole map if that is legible, and otherwise the closest view that holds the box. */
  #framed(box) {
    const whole = this.#whole();
    if (whole.scale >= this.#scales.overview) return whole;
    return this.#centred(box, Math.min(this.#fitting(padded(box, MARGIN)), this.#scales.following));
  }

  #boxOf({ x, y, scale }) {
    const [width, height] = [this.clientWidth / scale, this.clientHeight / scale];
    return [x - width / 2, y - height / 2, width, height];
  }

  /** Bring a box into view, unless it is in view already. A reader who has zoomed keeps that scale. */
  #bringIntoView(box) {
    if (!this.#goal) return;
    const wanted = this.#following ? this.#framed(box) : this.#centred(box, this.#goal.scale);
    const [left, top, across, down] = this.#boxOf(this.#goal);
    const [x, y, width, height] = padded(box, this.#following ? MARGIN : 0);
    const holds = x >= left && y >= top && x + width <= left + across && y + height <= top + down;
    this.#go(holds && wanted.scale === this.#goal.scale ? this.#goal : wanted, GLIDE_MS);
  }

  #onTheMap(view) {
    const scale = clamp(view.scale, this.#whole().scale, this.#scales.closest);
    const [left, top, width, height] = padded(this.#extent, 0.8);
    const within = (middle, start, length, pixels) => {
      const slack = Math.max(0, length - pixels / scale) / 2;
      return clamp(middle, start + length / 2 - slack, start + length / 2 + slack);
    };
    return { x: within(view.x, left, width, this.clientWidth), y: within(view.y, top, height, this.clientHeight), scale };
  }

  #go(view, milliseconds = 0) {
    cancelAnimationFrame(this.#glide);
    if (this.#printing) return this.#layOutForPaper();
    if (!this.clientWidth) return;
    const [from, to, began] = [this.#view, (this.#goal = this.#onTheMap(view)), performance.now()];
    this.#spread(this.#growth(to.scale));
    const glides = from && milliseconds && !matchMedia("(prefers-reduced-motion: reduce)").matches;
    const step = () => {
      const left = glides ? Math.max(0, 1 - (performance.now() - began) / milliseconds) ** 3 : 0;
      const between = (key) => (left ? to[key] + (from[key] - to[key]) * left : to[key]);
      this.#view = { x: between("x"), y: between("y"), scale: between("scale") };
      this.#svg.setAttribute("viewBox", this.#boxOf(this.#view).join(" "));
      this.style.setProperty("--grow", this.#growth(this.#view.scale).toFixed(2));
      this.classList.toggle("far", this.#view.scale < this.#scales.overview / 2);
      if (left) this.#glide = requestAnimationFrame(step);
    };
    step();
  }

  #layOutForPaper() {
    const grow = Math.max(1, Math.max(this.#extent[2], 1.2 * this.#extent[3]) / PAPER_SQUARES);
    this.#svg.setAttribute("viewBox", padded(this.#extent, 0.4).join(" "));
    this.style.setProperty("--grow", grow);
    this.classList.remove("far");
    this.#spread(grow);
  }

  /** Move crowded pawns apart when the map is small. The party's pawns are placed first. */
  #spread(grow) {
    const squares = new Map();
    for (const figure of [...this.#svg.querySelectorAll(".pawn, .turn")].reverse()) {
      const { at } = figure.closest("[data-at]").dataset;
      squares.set(at, [...(squares.get(at) ?? []), figure]);
    }
    const pawns = (figures) => figures.filter((figure) => figure.matches(".pawn")).length;
    const crowds = [...squares].map(([at, figures]) => [...at.split(",").map(Number), pawns(figures)]);
    const size = grow * PAWN_WIDTH;
    const shifts = size > 1 ? madeRoom(crowds, size, padded(this.#extent, -size / 3)) : [];
    for (const [index, figures] of [...squares.values()].entries()) {
      const [dx, dy] = shifts[index] ?? [0, 0];
      for (const figure of figures) figure.closest("[data-at]").style.setProperty("--shift", `translate(${dx}px, ${dy}px)`);
    }
  }

  #follow(following) {
    this.#following = following;
    this.querySelector('[data-tool="follow"]').setAttribute("aria-pressed", following);
    this.classList.toggle("held", !following && this.#goal.scale > this.#whole().scale);
  }

  /** Zoom about a point of the screen, and shift by some pixels. */
  #move(factor, [clientX, clientY], [dx, dy] = [0, 0], milliseconds = 0) {
    const frame = this.getBoundingClientRect();
    const { x, y, scale: before } = this.#goal;
    const scale = clamp(before * factor, this.#whole().scale, this.#scales.closest);
    const drift = (pixels, shift) => (pixels - shift) / before - pixels / scale;
    const [across, down] = [clientX - frame.x - frame.width / 2, clientY - frame.y - frame.height / 2];
    this.#go({ x: x + drift(across, dx), y: y + drift(down, dy), scale }, milliseconds);
    this.#follow(false);
  }

  #middle() {
    const { x, y, width, height } = this.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  }

  #use(tool) {
    if (tool === "in" || tool === "out") {
      return this.#move(tool === "in" ? ZOOM_STEP : 1 / ZOOM_STEP, this.#middle(), [0, 0], GLIDE_MS);
    }
    this.#go(tool === "whole" ? this.#whole() : this.#framed(this.#action), GLIDE_MS);
    this.#follow(tool === "follow");
  }

  #print(printing) {
    this.#printing = printing;
    this.#go(this.#following ? this.#framed(this.#action) : this.#goal);
  }

  // Input

  #listen() {
    const on = (type, listener) => this.#svg.addEventListener(type, listener, { passive: false });
    on("pointerdown", (event) => {
      if (event.button) return;
      if (event.isPrimary) [this.#pointers, this.#dragged] = [new Map(), 0];
      this.#pointers.set(event.pointerId, [event.clientX, event.clientY]);
    });
    on("pointermove", (event) => this.#drag(event));
    for (const type of ["pointerup", "pointercancel"]) on(type, (event) => this.#pointers.delete(event.pointerId));
    // Two fingers are for the map, and would otherwise scroll or zoom the page.
    on("touchmove", (event) => event.touches.length > 1 && event.preventDefault());
    on("gesturestart", (event) => event.preventDefault());
    on("dblclick", (event) => this.#move(ZOOM_STEP, [event.clientX, event.clientY], [0, 0], GLIDE_MS));
    on("wheel", (event) => {
      if (!event.ctrlKey && !event.metaKey && !this.hasAttribute("fills")) return; // a pinch on a trackpad arrives with Ctrl
      event.preventDefault();
      this.#move(Math.exp(-clamp(event.deltaY, -30, 30) / 100), [event.clientX, event.clientY]);
    });
    on("click", (event) => {
      if (this.#dragged > TAP_PIXELS) return event.stopPropagation(); // the end of a pan is no click
      const sprite = event.target.closest(".pawn")?.closest("[data-key]");
      this.dispatchEvent(new CustomEvent("pick", { detail: sprite ? pieceOf(sprite) : null }));
    });
    this.addEventListener("keydown", (event) => this.#press(event));
    for (const button of this.querySelectorAll("[data-tool]")) {
      button.addEventListener("click", () => this.#use(button.dataset.tool));
    }
    addEventListener("beforeprint", () => this.#print(true));
    addEventListener("afterprint", () => this.#print(false));
    matchMedia("print").addEventListener("change", (media) => this.#print(media.matches));
  }

  #drag(event) {
    if (!this.#pointers.has(event.pointerId)) return;
    if (!event.buttons) return this.#pointers.delete(event.pointerId); // it was let go outside the map
    const before = this.#grip();
    this.#pointers.set(event.pointerId, [event.clientX, event.clientY]);
    const after = this.#grip();
    const shift = [after.x - before.x, after.y - before.y];
    this.#dragged += this.#pointers.size > 1 ? Infinity : Math.hypot(...shift);
    // One finger that goes up or down scrolls the page, until the reader has taken hold of the map.
    const scrolls = event.pointerType === "touch" && this.#pointers.size === 1 && !this.matches(".held, [fills]");
    if (this.#dragged <= TAP_PIXELS || (scrolls && Math.abs(shift[1]) >= Math.abs(shift[0]))) return;
    if (event.pointerType === "mouse") this.#svg.setPointerCapture(event.pointerId);
    this.#move(before.spread ? after.spread / before.spread : 1, [after.x, after.y], shift);
  }

  /** The point between the first two pointers, and how far apart they are. */
  #grip() {
    const [[x1, y1], [x2, y2] = [x1, y1]] = this.#pointers.values();
    return { x: (x1 + x2) / 2, y: (y1 + y2) / 2, spread: Math.hypot(x2 - x1, y2 - y1) };
  }

  #press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const pan = event.shiftKey && PAN_KEYS[event.key];
    if (pan) this.#move(1, this.#middle(), pan.map((way) => (way * this.clientHeight) / 4), GLIDE_MS);
    else if (Object.hasOwn(TOOL_KEYS, event.key)) this.#use(TOOL_KEYS[event.key]);
    else return;
    event.preventDefault();
  }
}

customElements.define("footfall-map", FootfallMap);
