// The table's values, fetched as the view needs them. The page keeps them, so a pan asks nothing.

import { MOST_CELLS } from "./grid.js";
import { ask } from "./server.js";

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
  // The size from which the server refuses.
  #ceiling = Infinity;

  constructor(slice, lastPlace, onChange) {
    Object.assign(this, { slice, lastPlace, onChange });
  }

  close() {
    this.#isClosed = true;
  }

  valueAt(cell) {
    if (!this.table?.shape.every((side, axis) => cell[axis] < side)) return undefined;
    return this.table.cells[cell.length === 1 ? cell[0] : cell[0] * this.table.shape[1] + cell[1]];
  }

  async cover(needed) {
    this.#needed = needed.map((side) => Math.min(side, (this.lastPlace ?? Infinity) + 1));
    if (this.#isBusy) return;
    this.#isBusy = true;
    for (let shape; (shape = this.#nextShape());) {
      [this.status, this.hasFailed] = ["Computing…", false];
      this.onChange();
      const reply = await ask("table", { shape, slice: this.slice });
      if (!reply || this.#isClosed) return;
      [this.status, this.hasFailed] = [reply.error ?? "", Boolean(reply.error)];
      if (reply.error) this.#ceiling = size(shape);
      else this.table = { shape, cells: reply.cells };
      this.onChange();
    }
    this.#isBusy = false;
  }

  #nextShape() {
    const known = this.table?.shape ?? this.#needed.map(() => 0);
    if (this.#needed.every((side, axis) => side <= known[axis])) return null;
    const count = known.length;
    const stepped = (spare) =>
      this.#needed.map((side, axis) => {
        const wanted = side <= known[axis] ? known[axis] : Math.ceil(side * spare);
        const most = Math.max(known[axis] * GROWTH[count], FIRST_SIDES[count]);
        return Math.min(wanted, most, (this.lastPlace ?? Infinity) + 1);
      });
    // After a refusal, only a much smaller table is worth the wait.
    const most = Math.min(MOST_CELLS, this.#ceiling / 2);
    const shape = [stepped(1.5), stepped(1)].find((each) => size(each) <= most);
    if (!shape && !this.hasFailed) {
      [this.status, this.hasFailed] = [
        "The table ends here. Play takes any larger position.",
        true,
      ];
      this.onChange();
    }
    return shape;
  }
}
