// Moving about the table with a pointer, with fingers or with keys.

import { clamp } from "./grid.js";

const PIXELS_OF_A_CLICK = 4;
const ZOOM_STEP = 1.4;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

// The cursor, if there is one, keeps its place on the screen.
export function zoomStep(grid, direction, cursor) {
  if (cursor) grid.reveal(cursor);
  const corner = [grid.left, grid.wrap ? grid.top : grid.bottom];
  grid.zoomTo(grid.scale * ZOOM_STEP ** direction, ...(cursor ? grid.centreOf(cursor) : corner));
  if (cursor) grid.reveal(cursor);
}

// `table` has `moved()`, `point(cell)`, `step(cell)`, `select(cell)` and `cursor()`.
export function steer(canvas, grid, table) {
  steerByPointers(canvas, grid, table);
  const onWheel = (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    grid.zoomTo(
      grid.scale * Math.exp(-clamp(pixels, -200, 200) / 400),
      event.offsetX,
      event.offsetY,
    );
    table.moved();
  };
  canvas.addEventListener("wheel", onWheel, { passive: false });
  canvas.addEventListener("keydown", (event) => {
    if (!(event.altKey || event.ctrlKey || event.metaKey) && obeys(event, grid, table)) {
      event.preventDefault();
    }
  });
}

function steerByPointers(canvas, grid, table) {
  const pointers = new Map();
  let travel = 0;
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
    travel = pointers.size > 1 ? Infinity : 0;
  });
  canvas.addEventListener("pointermove", ({ pointerId, offsetX: x, offsetY: y }) => {
    const before = pointers.get(pointerId);
    if (!before) return table.point(grid.cellAt(x, y));
    const other = [...pointers].find(([id]) => id !== pointerId)?.[1];
    const distance = ([a, b]) => Math.hypot(a - other[0], b - other[1]) || 1;
    if (other) grid.zoomTo((grid.scale * distance([x, y])) / distance(before), ...other);
    else grid.panBy(x - before[0], y - before[1]);
    travel += Math.hypot(x - before[0], y - before[1]);
    pointers.set(pointerId, [x, y]);
    table.moved();
  });
  canvas.addEventListener("pointerup", (event) => {
    const isClick = pointers.delete(event.pointerId) && travel <= PIXELS_OF_A_CLICK;
    if (isClick) table.select(grid.cellAt(event.offsetX, event.offsetY));
  });
  canvas.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
}

function obeys({ key, shiftKey }, grid, table) {
  const cursor =
    table.cursor() ?? grid.cellAt(grid.left + 1, grid.wrap ? grid.top + 1 : grid.bottom - 1);
  if (key in ARROWS && shiftKey) {
    grid.panBy((-ARROWS[key][0] * grid.width) / 4, (-ARROWS[key][1] * grid.height) / 4);
  } else if (key in ARROWS) {
    const [across, down] = ARROWS[key];
    const next = grid.wrap
      ? [cursor[0] + across + down * grid.wrap]
      : [cursor[0] + across, cursor[1] - down];
    const cell = next.every((pile) => pile >= 0) ? next : cursor;
    grid.reveal(cell);
    table.step(cell);
  } else if (key === "+" || key === "=" || key === "-") {
    zoomStep(grid, key === "-" ? -1 : 1, table.cursor());
  } else if (key === "Enter" || key === " " || key === "Escape") {
    table.select(key === "Escape" ? null : cursor);
  } else {
    return false;
  }
  table.moved();
  return true;
}

// `rewrap` gets the column under the handle as it is dragged.
export function steerWrap(handle, canvas, grid, rewrap) {
  handle.addEventListener("pointerdown", (event) => handle.setPointerCapture(event.pointerId));
  handle.addEventListener("pointermove", (event) => {
    if (!handle.hasPointerCapture(event.pointerId)) return;
    const x = event.clientX - canvas.getBoundingClientRect().left - handle.offsetWidth / 2;
    rewrap(Math.round(grid.pointAt(x, 0)[0]));
  });
}
