// Draws a graph: in layers if it has a direction or a ground, and else on a circle.

import { shape } from "./dom.js";

const MOST_VERTICES = 150;
const MOST_EDGES = 600;
const GAP = 72;
const RADIUS = 16;

// The places of named vertices in the current match, which stay as others go.
let remembered = { match: undefined, places: new Map() };

function inLayers({ vertices, edges, marked, is_directed: isDirected }) {
  const neighbours = vertices.map(() => []);
  for (const [from, to] of edges) {
    neighbours[from].push(to);
    if (!isDirected) neighbours[to].push(from);
  }
  const targets = new Set(edges.map(([, to]) => to));
  const roots = isDirected ? [...vertices.keys()].filter((vertex) => !targets.has(vertex)) : marked;
  const depths = new Map();
  for (const starts of [roots, ...[...vertices.keys()].map((vertex) => [vertex])]) {
    const waiting = starts.filter((vertex) => !depths.has(vertex));
    for (const vertex of waiting) depths.set(vertex, 0);
    for (const vertex of waiting) {
      for (const next of neighbours[vertex].filter((own) => !depths.has(own))) {
        if (depths.has(next)) continue;
        depths.set(next, depths.get(vertex) + 1);
        waiting.push(next);
      }
    }
  }
  const layers = Map.groupBy(depths.keys(), (vertex) => depths.get(vertex));
  return vertices.map((_, vertex) => {
    const layer = layers.get(depths.get(vertex));
    const across = (layer.indexOf(vertex) - (layer.length - 1) / 2) * GAP;
    // Moves run to the right, and a picture grows up from its ground.
    return isDirected
      ? [depths.get(vertex) * GAP * 1.6, across]
      : [across, -depths.get(vertex) * GAP];
  });
}

function onCircle({ vertices }) {
  const radius = Math.max((vertices.length * GAP) / (2 * Math.PI), GAP);
  return vertices.map((_, vertex) => {
    const angle = (2 * Math.PI * vertex) / vertices.length;
    return [radius * Math.sin(angle), -radius * Math.cos(angle)];
  });
}

function placesOf(view, match) {
  const { vertices, marked } = view;
  const isKnown =
    remembered.match === match && vertices.every((name) => name && remembered.places.has(name));
  if (isKnown) return vertices.map((name) => remembered.places.get(name));
  const places = marked.length ? inLayers(view) : onCircle(view);
  remembered = { match, places: new Map(vertices.map((name, vertex) => [name, places[vertex]])) };
  return places;
}

// A curve, so that it passes a vertex in line with its ends, and twins lie apart.
function edgePath([x, y], [otherX, otherY], bend) {
  if (x === otherX && y === otherY)
    return `M${x - 9} ${y - 13} c-22 ${-36 - 60 * bend} 40 ${-36 - 60 * bend} 19 -2`;
  const control = [(x + otherX) / 2 + bend * (otherY - y), (y + otherY) / 2 - bend * (otherX - x)];
  const rim = ([a, b], gap) => {
    const share = gap / Math.hypot(control[0] - a, control[1] - b);
    return `${a + (control[0] - a) * share} ${b + (control[1] - b) * share}`;
  };
  return `M${rim([x, y], RADIUS)} Q${control.join(" ")} ${rim([otherX, otherY], RADIUS + 1)}`;
}

function label(name, x, y) {
  if (name.length <= 3) return shape("text", { x, y, class: "inside" }, name);
  return shape("text", { x, y: y + RADIUS + 10 }, name.length > 10 ? `${name.slice(0, 9)}…` : name);
}

function pressable(words, classes, ...children) {
  const press = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    event.currentTarget.dispatchEvent(new MouseEvent("click"));
  };
  const attributes = { role: "button", class: classes, "aria-label": words, onkeydown: press };
  return shape("g", attributes, shape("title", {}, words), children);
}

export function drawGraph(view, wire, match) {
  const { vertices, edges, marked, is_directed: isDirected } = view;
  if (!vertices.length || vertices.length > MOST_VERTICES || edges.length > MOST_EDGES) return null;
  const places = placesOf(view, match);
  const name = (vertex) => vertices[vertex] || `vertex ${vertex}`;
  const twins = new Map();
  const lines = edges.map(([from, to], index) => {
    const earlier = twins.get(`${from} ${to}`) ?? 0;
    twins.set(`${from} ${to}`, earlier + 1);
    const d = edgePath(places[from], places[to], (isDirected ? 0.22 : 0.1) + 0.25 * earlier);
    const paths = [
      shape("path", { class: "edge", d, "marker-end": isDirected && "url(#arrow)" }),
      shape("path", { class: "reach", d }),
    ];
    return wire(pressable(`edge from ${name(from)} to ${name(to)}`, "", ...paths), "edge", index);
  });
  const nodes = places.map(([x, y], vertex) => {
    const children = [shape("circle", { cx: x, cy: y, r: RADIUS }), label(vertices[vertex], x, y)];
    return wire(
      pressable(name(vertex), marked.includes(vertex) ? "marked" : "", ...children),
      "spot",
      vertex,
    );
  });
  const [xs, ys] = [0, 1].map((axis) =>
    [...remembered.places.values(), ...places].map((place) => place[axis]),
  );
  const [left, top] = [Math.min(...xs) - GAP / 1.4, Math.min(...ys) - GAP / 1.4];
  const [width, height] = [Math.max(...xs) + GAP / 1.4 - left, Math.max(...ys) + GAP / 1.4 - top];
  const arrow = {
    id: "arrow",
    viewBox: "0 0 10 10",
    refX: 9,
    refY: 5,
    markerWidth: 5,
    markerHeight: 5,
    orient: "auto",
  };
  const marker = shape("marker", arrow, shape("path", { d: "M0 0 L10 5 L0 10 z" }));
  const picture = shape(
    "svg",
    { viewBox: `${left} ${top} ${width} ${height}` },
    marker,
    lines,
    nodes,
  );
  picture.style.maxWidth = `${width / 10}rem`;
  return picture;
}
