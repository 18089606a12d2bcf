// The table: its controls, its legend, and the cell that is pointed at or selected.

import { drift, field, go, numberField, wholeFields } from "./address.js";
import { Cells } from "./cells.js";
import { byId, counted, element, setStatus, show } from "./dom.js";
import { clamp, Grid } from "./grid.js";
import { paint, swatch } from "./paint.js";
import { selectedMarks, updateSelection } from "./selection.js";
import { updateSmall } from "./small.js";
import { steer, steerWrap, zoomStep } from "./steering.js";

const MOST_WRAP = 4096;
const HOME = { x: null, y: null, zoom: null };
const OUTCOMES = ["the mover loses", "the mover wins", "a draw"];

const canvas = byId("canvas");
const grid = new Grid();
const listeners = [];
let game = null;
let key = null;
let cells = null;
let cursor = null;
let isPaintDue = false;
// What the law and the guess add to the picture.
let overlay = { lines: [], isProved: false, misfits: null };

export function pileCount(described) {
  const wanted = numberField("piles", described.piles);
  return described.pileCounts.includes(wanted) ? wanted : described.piles;
}

// The table that is in the page now, with its slice; or null.
export const shownTable = () => cells?.table && { ...cells.table, slice: cells.slice };

// The listener is called whenever that table is replaced.
export const onNewTable = (listener) => listeners.push(listener);

export function setOverlay(changes) {
  overlay = { ...overlay, ...changes };
  redrawTable();
}

export function updateTable(described) {
  game = described;
  const count = game ? pileCount(game) : 0;
  for (const id of ["map", "map-notes", "table-controls"]) byId(id).hidden = !count;
  updateSmall(count ? null : game);
  const given = wholeFields("slice");
  const slice = Array.from({ length: Math.max(count - 2, 0) }, (_, index) => given[index] ?? 0);
  const wanted = count ? JSON.stringify([game.key, count, slice]) : null;
  if (wanted !== key) {
    cells?.close();
    [key, cursor] = [wanted, null];
    cells = count ? new Cells(slice, game.lastPlace, onCells) : null;
    overlay = { lines: [], isProved: false, misfits: null };
    if (count) showControls(count, slice);
  }
  if (!count) return updateSelection(null);
  measure();
  readView(count);
  updateSelection(game, slice, redrawTable);
  refresh();
}

let announced = null;

function onCells() {
  setStatus("table-status", cells.status, cells.hasFailed);
  if (cells.table !== announced) {
    announced = cells.table;
    overlay.misfits = null;
    for (const listener of listeners) listener();
  }
  redrawTable();
}

function measure() {
  const text = Number.parseFloat(getComputedStyle(canvas).fontSize);
  Object.assign(grid, { width: canvas.clientWidth, height: canvas.clientHeight });
  Object.assign(grid, { left: Math.round(text * 4.2), margin: Math.round(text * 1.6) });
}

function readView(count) {
  const usual = Math.round(grid.margin * 1.1);
  const fitting = grid.width - grid.left > 21 * usual ? 20 : 10;
  grid.wrap = count === 1 ? clamp(Math.round(numberField("wrap", fitting)), 1, MOST_WRAP) : 0;
  const widest = grid.wrap ? (grid.width - grid.left) / (grid.wrap + 1) : usual;
  grid.zoomTo(numberField("zoom", Math.min(usual, widest)), 0, 0);
  grid.moveTo(numberField("x", 0), numberField("y", 0));
  // A link to a cell gives no view.
  const selected = wholeFields("cell");
  if (field("y") === null && selected.length === Math.min(count, 2)) grid.reveal(selected);
  byId("wrap").value = grid.wrap;
}

function showControls(count, slice) {
  const options = game.pileCounts.map((each) =>
    element("option", { selected: each === count }, each),
  );
  show("piles", options);
  byId("piles-label").hidden = options.length < 2;
  byId("wrap-label").hidden = count > 1;
  const names = game.pileNames[count].slice(2);
  if (byId("slices").children.length !== names.length) {
    const input = () => element("input", { type: "number", min: 0, onchange: changeSlice });
    show(
      "slices",
      names.map((name) => element("label", {}, `${name} =`, input())),
    );
  }
  byId("slices")
    .querySelectorAll("input")
    .forEach((input, index) => (input.value = slice[index]));
}

function changeSlice() {
  go({
    slice: [...byId("slices").querySelectorAll("input")].map((input) => input.value).join(","),
  });
}

function refresh() {
  cells.cover(grid.shapeNeeded);
  redrawTable();
}

function moved() {
  const rounded = (number) => Number(number.toFixed(2));
  drift({ x: rounded(grid.x), y: rounded(grid.y), zoom: rounded(grid.scale) });
  refresh();
}

export function redrawTable() {
  if (isPaintDue) return;
  isPaintDue = true;
  requestAnimationFrame(() => {
    isPaintDue = false;
    if (cells) draw();
  });
}

function draw() {
  const marks = { cursor: cursor ? [cursor] : [], ...selectedMarks() };
  const names = game.pileNames[pileCount(game)];
  const scene = { ...overlay, table: cells.table, hasValues: game.hasValues, names, marks };
  const top = paint(canvas, grid, scene);
  const [edge] = grid.pixelOf(grid.wrap, 0);
  byId("wrap-handle").hidden = !grid.wrap || edge > grid.width;
  byId("wrap-handle").style.left = `${edge}px`;
  canvas.dataset.shape = cells.table?.shape ?? "";
  showLegend(top, marks);
  showReadout(names);
}

let legendKey = null;

function showLegend(top, marks) {
  const entries = [
    ["loss", OUTCOMES[0], [0, 0]],
    game.hasValues
      ? [null, `values up to ${counted(top)}`, [0, 1]]
      : [null, OUTCOMES[1], [0.5, 0.5]],
    game.hasDraws && [null, OUTCOMES[2], [1, 1]],
    overlay.lines.length && ["line", "the law's lines"],
    marks.option.length && ["option", "an option"],
    marks.winning.length && ["winning", "a winning move"],
    overlay.misfits && ["misfit", "your guess fails"],
  ].filter(Boolean);
  if (legendKey === String(entries)) return;
  legendKey = String(entries);
  show(
    "legend",
    entries.map(([mark, text, shares]) => element("li", {}, swatch(mark, shares), text)),
  );
}

function showReadout(names) {
  const value = cursor ? cells.valueAt(cursor) : undefined;
  let text = "";
  if (value !== undefined) {
    const piles = [...cursor, ...cells.slice].map((pile, index) => `${names[index]} = ${pile}`);
    const outcome = OUTCOMES[game.hasValues ? Math.min(value, 1) : value];
    const meaning = game.hasValues ? `value ${value}, ${outcome}` : outcome;
    text = `${piles.join(", ")}: ${value < 0 ? "not a legal position" : meaning}`;
  }
  if (byId("readout").textContent !== text) byId("readout").textContent = text;
}

function point(cell) {
  if (String(cell) === String(cursor)) return;
  cursor = cell;
  redrawTable();
}

function select(cell) {
  cursor = cell ?? cursor;
  moved();
  go({ cell: cell && cell.join(",") });
}

// The heap at the corner stays there.
function rewrap(width) {
  const first = grid.y * grid.wrap;
  grid.wrap = clamp(width || 1, 1, MOST_WRAP);
  grid.moveTo(grid.x, first / grid.wrap);
  byId("wrap").value = grid.wrap;
  drift({ wrap: grid.wrap });
  moved();
}

steer(canvas, grid, { moved, point, select, cursor: () => cursor });
steerWrap(byId("wrap-handle"), canvas, grid, rewrap);
byId("wrap").addEventListener("change", (event) => go({ wrap: event.target.value, ...HOME }));
byId("zoom-home").addEventListener("click", () => go({ ...HOME, cell: null }));
byId("piles").addEventListener("change", (event) => {
  go({ piles: event.target.value, cell: null, slice: null, guess: null, ...HOME });
});
for (const [id, direction] of [
  ["zoom-in", 1],
  ["zoom-out", -1],
]) {
  byId(id).addEventListener("click", () => {
    zoomStep(grid, direction);
    moved();
  });
}
new ResizeObserver(() => {
  if (!cells || !canvas.clientWidth) return;
  measure();
  refresh();
}).observe(canvas);
