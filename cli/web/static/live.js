// Keeps a page up to date with what the server draws. feed.py is the other half.
import "./map.js";

const RETRY_MS = 1000;
const SILENCE_MS = 15_000; // the server answers every request within 10 seconds, even if nothing has changed
const LONGEST_TILE_PAUSE_MS = 8000;

export const map = document.querySelector("footfall-map");
map.querySelector('[data-group="picture"]').dataset.part = "picture";

const markupOf = new WeakMap();

/**
 * Make a part of the page hold these items of markup. An element that is there already is kept, with its focus and
 * whatever is typed in it.
 */
export function fill(name, items) {
  const part = document.querySelector(`[data-part="${name}"]`);
  if (!part) return;
  const spare = new Map();
  for (const node of part.children) spare.set(markupOf.get(node), [...(spare.get(markupOf.get(node)) ?? []), node]);
  const wanted = items.map((item) => spare.get(item)?.shift() ?? elementFrom(item, part));
  const unwanted = [...spare.values()].flat();
  if (name === "picture") return swapTiles(part, wanted, unwanted);
  for (const node of unwanted) node.remove();
  wanted.forEach((node, place) => part.children[place] === node || part.insertBefore(node, part.children[place] ?? null));
}

function elementFrom(markup, part) {
  const holder = part.cloneNode();
  holder.innerHTML = markup;
  markupOf.set(holder.firstElementChild, markup);
  return holder.firstElementChild;
}

/** Old tiles stay until each new one has loaded or failed once, so that the picture never blinks. */
async function swapTiles(part, wanted, unwanted) {
  const fresh = wanted.filter((tile) => !tile.isConnected);
  for (const tile of unwanted) markupOf.delete(tile);
  part.append(...fresh);
  await Promise.all(fresh.map(async (tile) => (await loads(tile, SILENCE_MS)) || void retry(tile)));
  for (const tile of unwanted) tile.remove();
}

/** Whether a tile loads within that time. One that fails is hidden, or the browser would draw a broken image. */
function loads(tile, milliseconds) {
  return new Promise((resolve) => {
    tile.onload = tile.onerror = ({ type }) => {
      tile.setAttribute("visibility", type === "load" ? "inherit" : "hidden");
      resolve(type === "load");
    };
    setTimeout(resolve, milliseconds, false);
  });
}

/** Ask for a tile until it loads or is no longer wanted. Each attempt gets longer, in case the network is only slow. */
async function retry(tile) {
  const address = tile.getAttribute("href");
  for (let attempt = 1; markupOf.has(tile); attempt++) {
    await new Promise((resolve) => setTimeout(resolve, Math.min(attempt * RETRY_MS, LONGEST_TILE_PAUSE_MS)));
    // A new address, since the browser would answer the old one from its cache, or from a request that still hangs.
    tile.setAttribute("href", `${address}?attempt=${attempt}`);
    if (await loads(tile, (attempt + 1) * SILENCE_MS)) return;
  }
}

function showTurn() {
  const seat = document.querySelector(".order [aria-current]");
  if (seat) seat.parentNode.scrollLeft += seat.getBoundingClientRect().left - seat.parentNode.getBoundingClientRect().left;
}

/** The answer to a request for what follows the named frame. Its status is 0 if the connection failed or fell silent. */
async function ask(name, request) {
  const giveUpLater = () => setTimeout(() => request.abort(), SILENCE_MS);
  let timer = giveUpLater();
  try {
    const response = await fetch(`updates?after=${name}`, { cache: "no-store", signal: request.signal });
    if (response.status !== 200) return { status: response.status };
    const [reader, decoder] = [response.body.getReader(), new TextDecoder()];
    let text = "";
    for (let chunk; (chunk = (await reader.read()).value); ) {
      text += decoder.decode(chunk, { stream: true });
      clearTimeout(timer); // a slow connection is not a silent one
      timer = giveUpLater();
    }
    return { status: 200, update: JSON.parse(text) };
  } catch {
    return { status: 0 };
  } finally {
    clearTimeout(timer);
  }
}

/** Show the notice that an answer's status calls for, if any. */
function showContact(status) {
  document.getElementById("offline").hidden = [200, 204, 403].includes(status);
  document.getElementById("shut-out").hidden = status !== 403;
}

/** Follow the game for as long as the page is in view. `onFrame` is given the state that comes with each update. */
export function follow(onFrame = () => {}) {
  const parts = {}; // the markup of each part, as the server last sent it
  let latestRequest, retryTimer;

  function show(update) {
    if (update.whole) map.restart();
    for (const [name, items] of Object.entries(update.parts)) {
      parts[name] = items.map((item) => (typeof item === "number" ? parts[name][item] : item));
      fill(name, parts[name]);
    }
    Object.assign(document.body.dataset, update.state);
    map.apply([update.map]);
    if (update.parts.order) showTurn();
    onFrame(update.state);
  }

  async function poll(name) {
    const request = (latestRequest = new AbortController());
    const { status, update } = await ask(name, request);
    if (request !== latestRequest) return;
    showContact(status);
    try {
      if (update) show(update);
    } finally {
      // A fault in drawing must not stop the page from following, or it would look live for ever.
      if (update || status === 204) poll(update?.name ?? name);
      // Retry even after a 403, since opening the GM's new link sets the cookie for every tab.
      else retryTimer = setTimeout(startAfresh, RETRY_MS);
    }
  }

  /** Ask for a whole frame, which is answered at once. */
  function startAfresh() {
    clearTimeout(retryTimer);
    latestRequest?.abort();
    latestRequest = null;
    if (!document.hidden) poll("");
  }

  // A phone that has slept may hold a connection that is long dead.
  document.addEventListener("visibilitychange", startAfresh);
  addEventListener("online", startAfresh);
  startAfresh();
}
