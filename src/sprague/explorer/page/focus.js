// A group of buttons is one stop for Tab, and the arrows move within it as it looks.

const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function centreOf(node) {
  const { x, y, width, height } = node.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

// Left and Right follow the order, so that they reach all. Up and Down go to the nearest row.
function neighbour(nodes, from, [across, down]) {
  if (across) return nodes[nodes.indexOf(from) + across];
  const [x, y] = centreOf(from);
  const beyond = nodes
    .map((node) => [node, ...centreOf(node)])
    .filter(([, , otherY]) => (otherY - y) * down > 4);
  const distance = ([, otherX, otherY]) => Math.abs(otherX - x) + 1000 * Math.abs(otherY - y);
  return beyond.toSorted((a, b) => distance(a) - distance(b))[0]?.[0];
}

export function steerAmong(container, selector) {
  container.addEventListener("keydown", (event) => {
    if (!(event.key in DIRECTIONS)) return;
    event.preventDefault();
    const nodes = [...container.querySelectorAll(selector)];
    neighbour(nodes, event.target, DIRECTIONS[event.key])?.focus();
  });
}
