// For a game whose positions are no piles: small positions, by value.

import { field } from "./address.js";
import { byId, element, setStatus, show } from "./dom.js";
import { playLink } from "./play.js";
import { ask } from "./server.js";

const OUTCOMES = { P: "The mover loses", N: "The mover wins", D: "A draw" };

const listeners = [];
let key = null;
let start = null;
let gameKey = null;

// The listener gets the listed positions, each of which says whether the guess fails there.
export const onSmallPositions = (listener) => listeners.push(listener);

export async function updateSmall(game) {
  byId("small").hidden = !game;
  // A click on a listed position starts play there, and must not replace the list.
  if (game?.key !== gameKey || !start) [gameKey, start] = [game?.key, game?.start ?? field("from")];
  const wanted = game && JSON.stringify([game.key, start, field("guess")]);
  if (wanted === key) return;
  key = wanted;
  if (!game) return show("small");
  setStatus("table-status", "Computing…");
  const reply = await ask("small", { start: game.start ? null : start, guess: field("guess") });
  if (!reply) return;
  setStatus("table-status", reply.error ?? "Small positions, by value", Boolean(reply.error));
  const positions = reply.positions ?? [];
  const rank = (position) => position.value ?? "PND".indexOf(position.outcome);
  const groups = Map.groupBy(
    positions.toSorted((a, b) => rank(a) - rank(b)),
    heading,
  );
  show(
    "small",
    [...groups].flatMap(([title, own]) => [element("h3", {}, title), ...own.map(link)]),
  );
  for (const listener of listeners) listener(positions);
}

function heading({ value, outcome }) {
  if (value === null) return OUTCOMES[outcome];
  return value ? `Value ${value}` : "Value 0: the mover loses";
}

function link({ text, fails }) {
  const node = playLink(text, fails ? `✕ ${text}` : text);
  node.classList.toggle("fails", fails);
  return node;
}
