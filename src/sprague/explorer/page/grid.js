// Where a table's cells lie on the canvas. A row of heaps wraps and runs down; two piles run up.

const LEAST_SCALE = 0.4;
const MOST_SCALE = 96;
export const MOST_CELLS = 2 ** 24;

export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

export class Grid {
  // `x` and `y` are the column and the row at the corner. `scale` is the pixels of a cell.
  x = 0;
  y = 0;
  scale = 24;
  // The number of heaps in a row, or 0 for two piles.
  wrap = 0;
  width = 0;
  height = 0;
  // The room for the labels.
  left = 52;
  margin = 24;

  get top() {
    return this.wrap ? this.margin : 0;
  }

  get bottom() {
    return this.wrap ? this.height : this.height - this.margin;
  }

  get columnsShown() {
    return (this.width - this.left) / this.scale;
  }

  get rowsShown() {
    return (this.bottom - this.top) / this.scale;
  }

  // The columns and the rows in view, each from its first to just past its last.
  get window() {
    const right = Math.ceil(this.x + this.columnsShown);
    const end = Math.ceil(this.y + this.rowsShown);
    return [Math.floor(this.x), Math.min(right, this.wrap || right), Math.floor(this.y), end];
  }

  // The sides of a table that covers the view.
  get shapeNeeded() {
    const [, right, , end] = this.window;
    return this.wrap ? [end * this.wrap] : [right, end];
  }

  pixelOf(column, row) {
    const distance = (row - this.y) * this.scale;
    const vertical = this.wrap ? this.top + distance : this.bottom - distance;
    return [this.left + (column - this.x) * this.scale, vertical];
  }

  centreOf(cell) {
    const [column, row] = this.placeOf(cell);
    return this.pixelOf(column + 0.5, row + 0.5);
  }

  pointAt(horizontal, vertical) {
    const distance = this.wrap ? vertical - this.top : this.bottom - vertical;
    return [this.x + (horizontal - this.left) / this.scale, this.y + distance / this.scale];
  }

  cellAt(horizontal, vertical) {
    if (horizontal < this.left || vertical < this.top || vertical > this.bottom) return null;
    const [column, row] = this.pointAt(horizontal, vertical).map(Math.floor);
    if (!this.wrap) return [column, row];
    return column < this.wrap ? [row * this.wrap + column] : null;
  }

  placeOf(cell) {
    return this.wrap ? [cell[0] % this.wrap, Math.floor(cell[0] / this.wrap)] : cell;
  }

  moveTo(x, y) {
    const lastColumn = this.wrap ? Math.max(this.wrap + 2 - this.columnsShown, 0) : MOST_CELLS;
    this.x = clamp(x, 0, lastColumn);
    this.y = clamp(y, 0, MOST_CELLS);
  }

  panBy(horizontal, vertical) {
    const down = this.wrap ? vertical : -vertical;
    this.moveTo(this.x - horizontal / this.scale, this.y - down / this.scale);
  }

  zoomTo(scale, horizontal, vertical) {
    const before = this.pointAt(horizontal, vertical);
    this.scale = clamp(scale, LEAST_SCALE, MOST_SCALE);
    const after = this.pointAt(horizontal, vertical);
    this.moveTo(this.x + before[0] - after[0], this.y + before[1] - after[1]);
  }

  reveal(cell) {
    const [column, row] = this.placeOf(cell);
    const isNear = (place, start, shown) => place > start - 2 && place < start + shown + 1;
    const nearest = (place, start, shown) =>
      isNear(place, start, shown) ? clamp(start, place + 1 - shown, place) : place - shown / 2;
    this.moveTo(nearest(column, this.x, this.columnsShown), nearest(row, this.y, this.rowsShown));
  }
}
