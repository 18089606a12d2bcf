// The table's values, fetched as the view needs them. The page keeps them, so a pan asks nothing.

import { MOST_CELLS } from "./grid.js";
import { ask, forget } from "./server.js";

export const UNSOLVED = -3;
const GAPS = "Some blank cells are not solved. Click one for its value, or the cause.";
const FIRST_SIDES = { 1: 1024, 2: 64 };
// A step is this many times larger at most, so that a slow table shows as it grows.
const GROWTH = { 1: 8, 2: 3 };

const size = (shape) => shape.reduce((product, side) => product * side, 1);

export class Cells {
  // Once there is one: { shape, cells }, with the last side running fastest.
  table = null;
  // What is being done, or why the table ends short of the view.
  status = "";
  hasFailed = false;
  #needed = [];
  #isBusy = false;
  #isClosed = false;
  // The size from which the server refuses, and its reason.
  #ceiling = Infinity;
  #refusal = null;
  #hasGaps = false;

  // `last` is the last cell, if there is one.
  constructor(slice, last, onChange) {
    Object.assign(this, { slice, last, onChange });
  }

  close() {
    this.#isClosed = true;
    forget("table");
  }

  valueAt(cell) {
    if (!this.table?.shape.every((side, axis) => cell[axis] < side)) return undefined;
    return this.table.cells[cell.length === 1 ? cell[0] : cell[0] * this.table.shape[1] + cell[1]];
  }

  async cover(needed) {
    this.#needed = needed.map((side) => Math.min(side, this.#longestSide));
    if (this.#isBusy) return;
    this.#isBusy = true;
    for (let shape; (shape = this.#nextShape()); ) {
      this.#report("Computing…", false);
      const reply = await ask("table", { shape, slice: this.slice });
      if (!reply || this.#isClosed) return;
      if (reply.error) [this.#ceiling, this.#refusal] = [size(shape), reply.error];
      else this.table = { shape, cells: reply.cells };
      this.#hasGaps = Boolean(this.table?.cells.includes(UNSOLVED));
    }
    this.#isBusy = false;
    if (this.#isCovered) this.#report(this.#hasGaps ? GAPS : "", false);
    else this.#report(this.#refusal ?? "The table ends here. Go to takes any larger cell.", true);
  }

  #report(status, hasFailed) {
    Object.assign(this, { status, hasFailed });
    this.onChange();
  }

  get #longestSide() {
    return (this.last ?? Infinity) + 1;
  }

  get #isCovered() {
    return this.#needed.every((side, axis) => side <= this.table?.shape[axis]);
  }

  #nextShape() {
    if (this.#isCovered) return null;
    const known = this.table?.shape ?? this.#needed.map(() => 0);
    const count = known.length;
    const stepped = (spare, keepsAll) =>
      this.#needed.map((side, axis) => {
        const wanted = keepsAll && side <= known[axis] ? known[axis] : Math.ceil(side * spare);
        const most = Math.max(known[axis] * GROWTH[count], FIRST_SIDES[count]);
        return Math.min(wanted, most, this.#longestSide);
      });
    // After a refusal, only a much smaller table is worth the wait.
    const most = Math.min(MOST_CELLS, this.#ceiling / 2);
    // Where there is no room for both, what the view has left gives way to what it needs.
    const shapes = [stepped(1.5, true), stepped(1.5, false), stepped(1, false)];
    return shapes.find((each) => size(each) <= most);
  }
}
