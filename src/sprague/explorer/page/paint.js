// Draws the table. Each kind of mark has its own shape, so that none needs colour vision.

// The stops of cividis, whose lightness rises evenly.
const STOPS = [
  [0, 34, 78],
  [61, 77, 110],
  [124, 123, 120],
  [188, 175, 111],
  [254, 232, 56],
];
const SHADES = 256;
const ORANGE = "#ff8a1e";
const MOST_MARKS = 20000;
const SCALE_FOR_NUMBERS = 17;

// As the canvas holds a pixel, on a little-endian machine.
const packed = ([red, green, blue]) => ((255 << 24) | (blue << 16) | (green << 8) | red) >>> 0;

function shade(share) {
  const place = Math.min(share * (STOPS.length - 1), STOPS.length - 1.001);
  const [low, high] = STOPS.slice(Math.floor(place));
  return low.map((own, channel) => Math.round(own + (high[channel] - own) * (place % 1)));
}

const RAMP = Uint32Array.from({ length: SHADES }, (_, index) =>
  packed(shade(index / (SHADES - 1))),
);
const LOSS = packed([255, 255, 255]);
const MISFIT = packed([255, 80, 20]);
const pixels = document.createElement("canvas");

function outlined(pen, colour, width) {
  for (const [own, thickness] of [
    ["black", width + 2],
    [colour, width],
  ]) {
    pen.strokeStyle = own;
    pen.lineWidth = thickness;
    pen.stroke();
  }
}

export const MARKS = {
  loss(pen, x, y, size) {
    pen.beginPath();
    pen.arc(x, y, Math.max(size * 0.4, 1.6), 0, 2 * Math.PI);
    pen.fillStyle = "white";
    pen.fill();
  },
  option(pen, x, y, size) {
    const half = Math.max(size * 0.5 - 2.5, 1);
    pen.beginPath();
    pen.rect(x - half, y - half, 2 * half, 2 * half);
    outlined(pen, "white", 1.2);
  },
  winning(pen, x, y, size) {
    const half = Math.max(size * 0.62, 6);
    pen.beginPath();
    for (const [dx, dy] of [
      [0, -1],
      [1, 0],
      [0, 1],
      [-1, 0],
    ])
      pen.lineTo(x + dx * half, y + dy * half);
    pen.closePath();
    outlined(pen, ORANGE, 2.5);
  },
  misfit(pen, x, y, size) {
    const half = Math.max(size * 0.36, 2);
    pen.beginPath();
    for (const sign of [1, -1]) {
      pen.moveTo(x - half, y - sign * half);
      pen.lineTo(x + half, y + sign * half);
    }
    outlined(pen, "#ff6a3d", size > 12 ? 2 : 1);
  },
  selected(pen, x, y, size) {
    const half = Math.max(size * 0.5, 5);
    pen.beginPath();
    pen.rect(x - half, y - half, 2 * half, 2 * half);
    outlined(pen, ORANGE, 3);
  },
  cursor(pen, x, y, size) {
    const half = Math.max(size * 0.5, 4);
    pen.beginPath();
    pen.rect(x - half, y - half, 2 * half, 2 * half);
    outlined(pen, "white", 2);
  },
  line(pen, x, y, size) {
    pen.beginPath();
    pen.moveTo(x - size / 2, y + size / 3);
    pen.lineTo(x + size / 2, y - size / 3);
    outlined(pen, ORANGE, 1.5);
  },
};

// A sample for the legend: a mark, or the colours from one share of the ramp to another.
export function swatch(mark, [from, to] = [0.25, 0.25]) {
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [from === to ? 40 : 140, 40];
  const pen = canvas.getContext("2d");
  for (let x = 0; x < canvas.width; x++) {
    pen.fillStyle = `rgb(${shade(from + ((to - from) * x) / canvas.width)})`;
    pen.fillRect(x, 0, 1, 40);
  }
  pen.scale(2, 2);
  MARKS[mark]?.(pen, 10, 10, 15);
  return canvas;
}

// `scene` has the table, the misfits, the law's lines and the marked cells. Returns the top value.
export function paint(canvas, grid, scene) {
  const ratio = devicePixelRatio;
  [canvas.width, canvas.height] = [grid.width * ratio, grid.height * ratio];
  const pen = canvas.getContext("2d");
  pen.scale(ratio, ratio);
  pen.textBaseline = "middle";
  paintAxes(pen, grid, scene.names, getComputedStyle(canvas).color);
  pen.beginPath();
  pen.rect(grid.left, grid.top, grid.width, grid.bottom - grid.top);
  pen.clip();
  const seen = scene.table && survey(grid, scene);
  if (!seen) return 0;
  paintCells(pen, grid, seen);
  paintLines(pen, grid, scene);
  const markAll = (mark, places) => {
    if (places.length > MOST_MARKS) return;
    for (const [x, y] of places) MARKS[mark](pen, ...grid.pixelOf(x + 0.5, y + 0.5), grid.scale);
  };
  markAll("loss", seen.losses);
  if (grid.scale >= SCALE_FOR_NUMBERS) paintNumbers(pen, grid, seen, scene.hasValues);
  markAll("misfit", seen.misfits);
  for (const [mark, cells] of Object.entries(scene.marks)) {
    markAll(
      mark,
      cells.map((cell) => grid.placeOf(cell)),
    );
  }
  return seen.top;
}

// The values in view, row by row, with -1 where there is none.
function survey(grid, { table, misfits, hasValues }) {
  const [left, farRight, first, farEnd] = grid.window;
  const [size, height] = table.shape;
  const right = grid.wrap ? farRight : Math.min(farRight, size);
  const end = Math.min(farEnd, grid.wrap ? Math.ceil(size / grid.wrap) : height);
  const [columns, rows] = [right - left, end - first];
  if (columns <= 0 || rows <= 0) return null;
  const values = new Int32Array(columns * rows);
  const fails = new Uint8Array(values.length);
  const [losses, failures] = [[], []];
  let top = hasValues ? 1 : 2;
  for (let row = first, at = 0; row < end; row++) {
    for (let column = left; column < right; column++, at++) {
      const index = grid.wrap ? row * grid.wrap + column : column * height + row;
      const value = (values[at] = index < table.cells.length ? table.cells[index] : -1);
      if (value > top) top = value;
      if (value === 0 && losses.length <= MOST_MARKS) losses.push([column, row]);
      if (!misfits?.[index]) continue;
      fails[at] = 1;
      if (failures.length <= MOST_MARKS) failures.push([column, row]);
    }
  }
  return { left, first, columns, rows, values, fails, top, losses, misfits: failures };
}

function paintCells(
  pen,
  grid,
  { left, first, columns, rows, values, fails, top, losses, misfits },
) {
  const image = new ImageData(columns, rows);
  const colours = new Uint32Array(image.data.buffer);
  // Where there are too many for a mark each, the cell itself takes the mark's colour.
  const loss = losses.length > MOST_MARKS ? LOSS : RAMP[0];
  const tintsMisfits = misfits.length > MOST_MARKS;
  const factor = (SHADES - 1) / top;
  for (let at = 0; at < values.length; at++) {
    if (tintsMisfits && fails[at]) colours[at] = MISFIT;
    else if (values[at] >= 0) colours[at] = values[at] ? RAMP[(values[at] * factor) | 0] : loss;
  }
  [pixels.width, pixels.height] = [columns, rows];
  pixels.getContext("2d").putImageData(image, 0, 0);
  pen.save();
  pen.imageSmoothingEnabled = false;
  pen.translate(...grid.pixelOf(left, first));
  pen.scale(grid.scale, grid.wrap ? grid.scale : -grid.scale);
  pen.drawImage(pixels, 0, 0);
  pen.restore();
}

function paintNumbers(pen, grid, { left, first, columns, values, top }, hasValues) {
  const digits = hasValues ? String(top).length : 1;
  const size = Math.min(grid.scale * 0.52, (grid.scale * 1.45) / digits);
  if (size < 8) return;
  pen.font = `${size}px system-ui, sans-serif`;
  pen.textAlign = "center";
  values.forEach((value, at) => {
    if (value < 0 || (value === 1 && !hasValues)) return;
    const place = [left + (at % columns) + 0.5, first + Math.floor(at / columns) + 0.5];
    pen.fillStyle = value === 0 || value / top >= 0.5 ? "black" : "white";
    pen.fillText(hasValues ? value : "PND"[value], ...grid.pixelOf(...place));
  });
}

function paintLines(pen, grid, { lines, isProved }) {
  pen.setLineDash(isProved ? [] : [8, 6]);
  for (const line of lines) {
    pen.beginPath();
    for (const [x, y] of line) pen.lineTo(...grid.pixelOf(x + 0.5, y + 0.5));
    outlined(pen, ORANGE, 1.5);
  }
  pen.setLineDash([]);
}

// Every first, second, fifth, tenth and so on, as the labels have room.
function* ticks(first, end, leastGap) {
  const power = 10 ** Math.floor(Math.log10(Math.max(leastGap, 1)));
  const step = [1, 2, 5, 10].find((factor) => factor * power >= leastGap) * power;
  for (let tick = Math.ceil(first / step) * step; tick < end; tick += step) yield tick;
}

function paintAxes(pen, grid, names, colour) {
  const [left, right, first, end] = grid.window;
  const size = Math.round(grid.margin / 2);
  const level = grid.wrap ? grid.margin / 2 : grid.bottom + grid.margin / 2;
  pen.fillStyle = colour;
  pen.font = `${size}px system-ui, sans-serif`;
  pen.textAlign = "center";
  for (const column of ticks(left, right, (size * (String(right).length * 0.7 + 1)) / grid.scale)) {
    const [x] = grid.pixelOf(column + 0.5, 0);
    if (x > grid.left) pen.fillText(grid.wrap ? `+${column}` : column, x, level);
  }
  pen.textAlign = "right";
  for (const row of ticks(first, end, (size * 1.7) / grid.scale)) {
    const [, y] = grid.pixelOf(0, row + 0.5);
    if (y > grid.top + size / 2 && y < grid.bottom)
      pen.fillText(row * (grid.wrap || 1), grid.left - 6, y);
  }
  pen.font = `italic ${size}px system-ui, sans-serif`;
  pen.fillText(grid.wrap ? `${names[0]}  ` : `${names[1]}↑ ${names[0]}→`, grid.left - 6, level);
}
