// For positions that no table holds: small ones with their values, simplest first.

import { field, go } from "./address.js";
import { byId, element, setStatus, show } from "./dom.js";
import { steerAmong } from "./focus.js";
import { playLink } from "./play.js";
import { ask, forget } from "./server.js";

const OUTCOMES = { P: "loses", N: "wins", D: "draws" };

const listeners = [];
let key = null;
let positions = [];

// The listener gets the listed positions, each of which says whether the guess fails there.
export const onSmallPositions = (listener) => listeners.push(listener);

export async function updateSmall(game) {
  for (const id of ["small", "grouped-label"]) byId(id).hidden = !game;
  const wanted = game && JSON.stringify([game.scopeKey, field("guess")]);
  if (wanted === key) return draw();
  if (!wanted || JSON.parse(key)?.[0] !== game.scopeKey) positions = [];
  key = wanted;
  forget("small");
  draw();
  if (!game) return;
  setStatus("table-status", "Computing…");
  const reply = await ask("small", { guess: field("guess") });
  if (!reply) return;
  positions = reply.positions ?? [];
  const status = positions.length ? "Small positions, simplest first" : "None could be solved";
  setStatus("table-status", reply.error ?? status, !positions.length);
  draw();
  for (const listener of listeners) listener(positions);
}

let drawn = [];

// A list that is drawn again would lose the focus.
function draw() {
  const isGrouped = (byId("grouped").checked = field("grouped") === "1");
  if (drawn[0] === positions && drawn[1] === isGrouped) return;
  drawn = [positions, isGrouped];
  const rank = (position) => position.value ?? "PND".indexOf(position.outcome);
  const ranked = positions.toSorted((a, b) => rank(a) - rank(b));
  const groups = isGrouped ? [...Map.groupBy(ranked, heading)] : [[null, positions]];
  show(
    "small",
    groups.flatMap(([title, own]) => [
      title && element("h3", {}, title),
      element("ul", {}, own.map(entry)),
    ]),
  );
  byId("small").querySelector("a")?.setAttribute("tabindex", 0);
}

function heading({ value, outcome }) {
  if (value === null) return `The mover ${OUTCOMES[outcome]}`;
  return value ? `Value ${value}` : "Value 0: the mover loses";
}

function entry(position) {
  const { text, value, outcome, fails } = position;
  const link = playLink(text, fails ? `✕ ${text}` : text);
  link.tabIndex = -1;
  const label = element("strong", { title: heading(position) }, value ?? OUTCOMES[outcome]);
  return element("li", { class: `${fails ? "fails" : ""} ${outcome}` }, link, label);
}

steerAmong(byId("small"), "a");
byId("grouped").addEventListener("change", (event) =>
  go({ grouped: event.target.checked ? 1 : null }),
);
