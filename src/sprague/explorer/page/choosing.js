// The places that were clicked, and the moves that the server says they may mean.

export const placeKey = (...names) => names.flat().join("/");

export class Chooser {
  #nodes = new Map();
  #clicks = Promise.resolve();
  #isDone = false;

  // `match` has `moves`, `meantBy(places)`, `play(move)` and `changed()`.
  constructor(match) {
    this.match = match;
    // Once there is one: { places, moves, hasAllMoves }, the move that touches least first.
    this.choice = null;
  }

  register(key, node) {
    this.#nodes.set(key, node);
  }

  // Clicks wait for each other, as each may depend on the answer to the one before.
  click(key) {
    this.#clicks = this.#clicks.then(() => this.#isDone || this.#obey(key));
  }

  async #obey(key) {
    const { places = [], moves = [] } = this.choice ?? {};
    if (key === places.at(-1) && moves.length) return this.#play(moves[0]);
    const choice = await this.match.meantBy([...places, key]);
    if (choice?.moves.length === 1 && choice.hasAllMoves) return this.#play(choice.moves[0]);
    this.choose(choice);
  }

  async #play(move) {
    this.#isDone = await this.match.play(move);
  }

  choose(choice) {
    this.choice = choice;
    this.preview(null);
    this.match.changed();
  }

  hover(key) {
    const fits = (move) => (this.choice ? move.places.includes(key) : move.lead === key);
    this.preview((this.choice ?? this.match).moves.find(fits));
  }

  // Shows what this move would touch; or else the proposed one.
  preview(move) {
    const touched = new Set((move ?? this.choice?.moves[0])?.places);
    for (const [key, node] of this.#nodes) {
      node.classList.toggle("touched", touched.has(key));
      node.classList.toggle("chosen", Boolean(this.choice?.places.includes(key)));
    }
  }
}
