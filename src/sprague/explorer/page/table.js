// The table: its controls, its legend, and the cell that is pointed at or selected.

import { drift, field, go, numberField, wholeFields } from "./address.js";
import { Cells, UNSOLVED } from "./cells.js";
import { byId, counted, element, onSubmit, setStatus, show } from "./dom.js";
import { clamp, Grid, MOST_CELLS } from "./grid.js";
import { paint, swatch } from "./paint.js";
import { selectedMarks, updateSelection } from "./selection.js";
import { ask } from "./server.js";
import { updateSmall } from "./small.js";
import { steer, steerWrap, zoomStep } from "./steering.js";

const MOST_WRAP = 4096;
const HOME = { x: null, y: null, zoom: null };
const CELLS_AROUND = 64;
const BLANKS = { [-1]: "not a legal position", [UNSOLVED]: "not solved" };
const OUTCOMES = ["the mover loses", "the mover wins", "a draw"];

const canvas = byId("canvas");
const grid = new Grid();
const listeners = [];
let game = null;
let key = null;
let cells = null;
// Where the keys are, the cell that the readout is about, and the selected one as text.
let cursor = null;
let pointed = null;
let selected = null;
let isPaintDue = false;
// What the law and the guess add to the picture.
let overlay = { lines: [], isProved: false, misfits: null };

// The changes to the address that select this cell, and bring it into view.
export function cellChanges(cell) {
  const [shown, slice] = [cell.slice(0, 2), cell.slice(2)];
  return { cell: shown.join(","), slice: slice.join(",") || null, x: null, y: null };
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
  const count = game?.scope?.names.length ?? 0;
  for (const id of ["map", "map-notes", "table-controls"]) byId(id).hidden = !count;
  showScopes();
  const given = wholeFields("slice");
  const slice = Array.from({ length: Math.max(count - 2, 0) }, (_, index) => given[index] ?? "0");
  const wanted = count ? JSON.stringify([game.scopeKey, slice]) : null;
  if (wanted !== key) {
    cells?.close();
    [key, cursor, pointed, selected] = [wanted, null, null, null];
    cells = count ? new Cells(slice, game.scope.last, onCells) : null;
    overlay = { lines: [], isProved: false, misfits: null };
    if (count) showControls(count, slice);
  }
  updateSmall(game?.scope && !count ? game : null);
  if (game && !game.scope) setStatus("table-status", "Type a position under Play.");
  if (!count) return updateSelection(null);
  measure();
  readView(count);
  const cell = wholeFields("cell");
  updateSelection(game, cell.length === Math.min(count, 2) ? cell : [], slice, redrawTable);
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
  const cell = wholeFields("cell").map(Number);
  if (cell.length === Math.min(count, 2) && isWithinReach(cell)) {
    // A link to a cell gives no view.
    if (field("y") === null) grid.reveal(cell);
    if (field("y") === null || String(cell) !== selected) cursor = pointed = cell;
  }
  selected = String(cell);
  byId("wrap").value = grid.wrap;
}

// A cell beyond the largest table is still solved, but the view stays.
function isWithinReach(cell) {
  return cell.reduce((product, place) => product * (place + CELLS_AROUND), 1) <= MOST_CELLS;
}

function showScopes() {
  const scopes = game?.scopes ?? [];
  // Numbers of piles come in their order, before the others.
  const rank = (scope) => Number(scope.key) || (scope.key === "part" ? 0 : Infinity);
  const options = scopes
    .toSorted((a, b) => rank(a) - rank(b) || 0)
    .map((own) => element("option", { value: own.key, selected: own === game.scope }, own.title));
  show("piles", options);
  byId("piles-label").hidden = options.length < 2;
}

function showControls(count, slice) {
  byId("goto").placeholder = game.scope.names.join(" ");
  byId("wrap-label").hidden = count > 1;
  const names = game.scope.names.slice(2);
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
  const marks = { cursor: pointed ? [pointed] : [], ...selectedMarks() };
  const { names } = game.scope;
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
  const value = pointed ? cells.valueAt(pointed) : undefined;
  let text = "";
  if (value !== undefined) {
    const piles = [...pointed, ...cells.slice].map((pile, index) => `${names[index]} = ${pile}`);
    const outcome = OUTCOMES[game.hasValues ? Math.min(value, 1) : value];
    const meaning = game.hasValues ? `value ${value}, ${outcome}` : outcome;
    text = `${piles.join(", ")}: ${BLANKS[value] ?? meaning}`;
  }
  if (byId("readout").textContent !== text) byId("readout").textContent = text;
}

function point(cell) {
  if (String(cell) === String(pointed)) return;
  pointed = cell;
  redrawTable();
}

function step(cell) {
  cursor = cell;
  point(cell);
}

async function goTo() {
  const reply = await ask("locate", { text: byId("goto").value });
  if (reply?.error) show("selection", element("p", { class: "error" }, reply.error));
  if (!reply?.cell) return;
  go(cellChanges(reply.cell));
  canvas.focus();
}

function select(cell) {
  if (cell) step(cell);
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

steer(canvas, grid, { moved, point, step, select, cursor: () => cursor });
steerWrap(byId("wrap-handle"), canvas, grid, rewrap);
byId("wrap").addEventListener("change", (event) => go({ wrap: event.target.value, ...HOME }));
byId("zoom-home").addEventListener("click", () => {
  cursor = pointed = null;
  go({ ...HOME, cell: null });
});
onSubmit("goto-form", goTo);
byId("piles").addEventListener("change", (event) => {
  go({ piles: event.target.value, cell: null, slice: null, guess: null, ...HOME });
});
for (const [id, direction] of [
  ["zoom-in", 1],
  ["zoom-out", -1],
]) {
  byId(id).addEventListener("click", () => {
    zoomStep(grid, direction, cursor);
    moved();
  });
}
new ResizeObserver(() => {
  if (!cells || !canvas.clientWidth) return;
  measure();
  refresh();
}).observe(canvas);
