// From clicks on a board to a move. It knows only which places each move touches.

// The key of a place in a part. A token in a pile also has the amount that is taken down to it.
export function placeKey(part, kind, place, amount = "") {
  return `${part}/${kind}/${place}/${amount}`;
}

function keysOf({ part, touches }, view) {
  if (view?.kind === "PilesView") {
    const takes = touches.filter(([effect]) => effect === "take");
    return takes.map(([, place, amount]) => placeKey(part, "token", place, amount));
  }
  return touches.map(([effect, place]) =>
    placeKey(part, effect === "cut" ? "edge" : "spot", place),
  );
}

export class Chooser {
  // The keys that were clicked, and the moves that fit them, those that touch least first.
  #clicked = [];
  #nodes = new Map();
  #leads = new Map();
  #touching = new Map();

  constructor({ moves, parts }, play, onNarrowed) {
    Object.assign(this, { play, onNarrowed });
    this.keys = moves.map((move) => keysOf(move, parts[move.part]?.view));
    this.candidates = moves.map((_, index) => index);
    const file = (map, key, index) => map.get(key)?.push(index) ?? map.set(key, [index]);
    this.keys.forEach((keys, index) => {
      if (keys.length) file(this.#leads, keys[0], index);
      for (const key of keys) file(this.#touching, key, index);
    });
    // A bite of Chomp is known by its first square, and a turn of coins by its head. Either half
    // of a domino may be clicked first, and so may either of two piles.
    const isUnique = [...this.#leads.values()].every((led) => led.length === 1);
    this.leadsCount = isUnique || moves.some(({ touches }) => touches[0]?.[0] === "turn");
  }

  get isNarrowed() {
    return this.#clicked.length > 0;
  }

  isLive(key) {
    return this.#touching.has(key);
  }

  register(key, node) {
    this.#nodes.set(key, node);
  }

  #after(key) {
    const bySize = (indices) =>
      indices.toSorted((a, b) => this.keys[a].length - this.keys[b].length);
    const narrowed = this.isNarrowed
      ? this.candidates.filter((own) => this.keys[own].includes(key))
      : [];
    if (narrowed.length) return [[...this.#clicked, key], narrowed];
    const fresh = (this.leadsCount && this.#leads.get(key)) || this.#touching.get(key) || [];
    return [[key], bySize(fresh)];
  }

  click(key) {
    if (key === this.#clicked.at(-1)) return this.play(this.candidates[0]);
    const [clicked, candidates] = this.#after(key);
    if (candidates.length === 1) return this.play(candidates[0]);
    if (!candidates.length) return this.reset();
    [this.#clicked, this.candidates] = [clicked, candidates];
    this.preview(null);
    this.onNarrowed();
  }

  reset() {
    [this.#clicked, this.candidates] = [[], this.keys.map((_, index) => index)];
    this.preview(null);
    this.onNarrowed();
  }

  hover(key) {
    this.preview(key && this.#after(key)[1][0]);
  }

  // Shows what this move would touch; or else the proposed one.
  preview(index) {
    const keys = this.keys[index ?? (this.isNarrowed ? this.candidates[0] : -1)] ?? [];
    const touched = new Set(keys.flatMap(withTokensAbove));
    for (const [key, node] of this.#nodes) {
      node.classList.toggle("touched", touched.has(key));
      node.classList.toggle("chosen", this.#clicked.includes(key));
    }
  }
}

export const MOST_TOKENS = 60;

function withTokensAbove(key) {
  const [part, kind, place, amount] = key.split("/");
  if (kind !== "token") return [key];
  const count = Math.min(Number(amount), MOST_TOKENS);
  return Array.from({ length: count }, (_, above) => placeKey(part, kind, place, above + 1));
}
