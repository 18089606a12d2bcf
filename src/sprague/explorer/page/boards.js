// Draws the views of a position's parts, with a button for each place.

import { placeKey } from "./choosing.js";
import { element } from "./dom.js";
import { drawGraph } from "./graph.js";

const MOST_PLACES = 2500;
const MOST_PILES = 30;
const MOST_LARGE_COLUMNS = 16;
const SIGNS = { poisoned: "☠", head: "H", tail: "T" };

// `match` names the match, so that a graph keeps its layout from move to move.
export function drawBoards(container, parts, chooser, match) {
  const boards = parts.map(({ text, view }, part) => {
    const wire = (node, ...place) => wired(node, placeKey(part, ...place), chooser);
    const drawn = view && DRAWERS[view.kind]?.(view, wire, match);
    return element("div", { class: "board" }, drawn || element("p", {}, text));
  });
  container.replaceChildren(...boards);
  container.querySelector(".place")?.setAttribute("tabindex", 0);
}

function wired(node, key, chooser) {
  chooser.register(key, node);
  node.classList.add("place");
  node.dataset.key = key;
  node.setAttribute("tabindex", -1);
  node.addEventListener("click", () => chooser.click(key));
  for (const name of ["pointerenter", "focus"])
    node.addEventListener(name, () => chooser.hover(key));
  for (const name of ["pointerleave", "blur"])
    node.addEventListener(name, () => chooser.preview(null));
  return node;
}

const button = (classes, label, text) =>
  element("button", { type: "button", class: classes, "aria-label": label }, text);

function drawPiles({ sizes, tokens, noun, caption, isRow }, wire) {
  if (sizes.length > MOST_PILES) return null;
  const lines = sizes.map((size, pile) => {
    const name = sizes.length > 1 ? `${noun} ${pile + 1}` : "heap";
    const buttons = Array.from({ length: tokens[pile] }, (_, below) => {
      const at = isRow ? below + 1 : tokens[pile] - below;
      const label = isRow ? `counter ${at}` : `take ${at} from ${name}`;
      return wire(button("token", label), "token", pile, at);
    });
    return element("div", { class: "line" }, element("span", {}, `${name}: ${size}`), buttons);
  });
  return [...lines, caption && element("p", {}, caption)];
}

function drawStrip({ first, last, marked, faces, words }, wire) {
  if (last - first >= MOST_PLACES) return null;
  const isMarked = new Set(marked);
  const places = Array.from({ length: last - first + 1 }, (_, index) => {
    const place = first + index;
    const word = words[faces[isMarked.has(place) ? 0 : 1]];
    const classes = `${word} ${isMarked.has(place) ? "marked" : ""}`;
    return wire(button(classes, `${place}, ${word}`, String(place)), "spot", place);
  });
  const key = `Ringed: ${words[faces[0]]}. The others: ${words[faces[1]]}.`;
  return [element("div", { class: "line" }, places), element("span", { class: "quiet" }, key)];
}

function drawGrid({ rows, words }, wire) {
  if (rows.join("").length > MOST_PLACES) return null;
  const lines = rows.map((faces, row) => {
    const cells = [...faces].map((face, column) => {
      const word = words[face];
      const label = `row ${row + 1}, column ${column + 1}, ${word}`;
      return wire(button(word, label, SIGNS[word]), "spot", [row, column]);
    });
    return element("div", { class: "line" }, cells);
  });
  return element("div", { class: rows[0].length > MOST_LARGE_COLUMNS ? "cells fine" : "cells" }, lines);
}

const DRAWERS = {
  PilesView: drawPiles,
  StripView: drawStrip,
  GridView: drawGrid,
  GraphView: drawGraph,
};
