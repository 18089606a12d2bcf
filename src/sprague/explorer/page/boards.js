// Draws the views of a position's parts, with a button for each place.

import { MOST_TOKENS, placeKey } from "./choosing.js";
import { element } from "./dom.js";
import { drawGraph } from "./graph.js";

const MOST_PLACES = 1200;
const MOST_PILES = 30;
const FACES = { ".": "", "#": "", o: "", x: "☠", H: "H", t: "T" };
const CELL_WORDS = {
  ".": "free",
  "#": "covered",
  o: "square",
  x: "poisoned",
  H: "head",
  t: "tail",
};
const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

// `match` names the match, so that a graph keeps its layout from move to move.
export function drawBoards(container, parts, chooser, match) {
  const boards = parts.map(({ text, view }, part) => {
    const wire = (node, ...place) => wired(node, placeKey(part, ...place), chooser);
    const drawn = view && DRAWERS[view.kind]?.(view, wire, match);
    return element("div", { class: "board" }, drawn || element("p", {}, text));
  });
  container.replaceChildren(...boards);
  // The boards are one stop for Tab, and the arrows move within them.
  const places = [...container.querySelectorAll(".place:not([aria-disabled])")];
  places[0]?.setAttribute("tabindex", 0);
  container.onkeydown = (event) => {
    const next = places[places.indexOf(event.target) + STEPS[event.key]];
    if (event.key in STEPS) event.preventDefault();
    if (event.key === "Escape") chooser.reset();
    next?.focus();
  };
}

function wired(node, key, chooser) {
  chooser.register(key, node);
  node.classList.add("place");
  node.setAttribute("tabindex", -1);
  if (!chooser.isLive(key)) {
    node.setAttribute("aria-disabled", "true");
    return node;
  }
  node.addEventListener("click", () => chooser.click(key));
  for (const name of ["pointerenter", "focus"])
    node.addEventListener(name, () => chooser.hover(key));
  for (const name of ["pointerleave", "blur"])
    node.addEventListener(name, () => chooser.hover(null));
  return node;
}

const button = (classes, label, text) =>
  element("button", { type: "button", class: classes, "aria-label": label }, text);

function drawPiles({ sizes, noun, caption }, wire) {
  if (sizes.length > MOST_PILES) return null;
  const lines = sizes.map((size, pile) => {
    const count = Number(size) <= MOST_TOKENS ? Number(size) : 0;
    const name = sizes.length > 1 ? `${noun} ${pile + 1}` : "heap";
    const tokens = Array.from({ length: count }, (_, below) => {
      const amount = count - below;
      return wire(button("token filled", `take ${amount} from ${name}`), "token", pile, amount);
    });
    return element("div", { class: "line" }, element("span", {}, `${name}: ${size}`), tokens);
  });
  return [...lines, caption && element("p", {}, caption)];
}

function drawStrip({ first, last, marked, faces }, wire) {
  if (last - first >= MOST_PLACES) return null;
  const isMarked = new Set(marked);
  const words = {
    o: faces[1] === "#" ? "white" : "coin",
    "#": "black",
    H: "head",
    t: "tail",
    ".": "empty",
  };
  const places = Array.from({ length: last - first + 1 }, (_, index) => {
    const place = first + index;
    const face = faces[isMarked.has(place) ? 0 : 1];
    const classes = face === "." ? "" : `coin ${isMarked.has(place) ? "marked" : ""}`;
    return wire(button(classes, `${place}, ${words[face]}`, String(place)), "spot", place);
  });
  const key = `Ringed: ${words[faces[0]]}. The others: ${words[faces[1]]}.`;
  return [element("div", { class: "line" }, places), element("span", { class: "quiet" }, key)];
}

function drawGrid({ rows }, wire) {
  if (rows.join("").length > MOST_PLACES) return null;
  const lines = rows.map((faces, row) => {
    const cells = [...faces].map((face, column) => {
      const classes = { "#": "filled", H: "coin marked", t: "coin" }[face] ?? "";
      const label = `row ${row + 1}, column ${column + 1}, ${CELL_WORDS[face] ?? face}`;
      return wire(button(classes, label, FACES[face] ?? face), "spot", [row, column]);
    });
    return element("div", { class: "line" }, cells);
  });
  return element("div", { class: "cells" }, lines);
}

const DRAWERS = {
  PilesView: drawPiles,
  StripView: drawStrip,
  GridView: drawGrid,
  GraphView: drawGraph,
};
