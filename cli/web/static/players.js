// The players' page: it follows the game, and changes nothing.
import { follow, map } from "./live.js";

follow();

// A tap on a card finds that piece on the map.
addEventListener("click", ({ target }) => {
  const card = target.closest("[data-piece]");
  if (card) map.pick(card.dataset.piece);
});
map.addEventListener("pick", ({ detail }) => map.pick(detail));
