// The selected cell: who wins there, and which cells its moves reach.

import { element, show } from "./dom.js";
import { playLink } from "./play.js";
import { ask, forget } from "./server.js";

const NO_MARKS = { option: [], winning: [], selected: [] };

let key = null;
let marks = NO_MARKS;

export const selectedMarks = () => marks;

export async function updateSelection(game, cell, slice, redraw) {
  const wanted = game && cell.length ? JSON.stringify([game.scopeKey, cell, slice]) : null;
  if (wanted === key) return;
  const selected = wanted ? [cell.map(Number)] : [];
  [key, marks] = [wanted, { ...NO_MARKS, selected }];
  forget("cell");
  show("selection", wanted && element("p", { class: "quiet" }, "Finding its moves…"));
  const reply = wanted && (await ask("cell", { index: [...cell, ...slice] }));
  if (!reply) return;
  if (reply.error) return show("selection", element("p", { class: "error" }, reply.error));
  const isShown = (piles) => String(piles.slice(cell.length)) === String(slice);
  const shown = (all) => all.filter(isShown).map((piles) => piles.slice(0, cell.length));
  marks = { option: shown(reply.options), winning: shown(reply.winning), selected };
  const value = reply.value === null ? "" : ` Its value is ${reply.value}.`;
  const more = reply.winningCount > reply.winningMoves.length ? "; and more" : "";
  const remarks = [
    !reply.hasAllOptions && "Only the first options are marked.",
    marks.option.length < reply.options.length && "Some options lie in other slices.",
  ];
  show(
    "selection",
    element(
      "p",
      {},
      element("strong", {}, reply.position),
      `: ${reply.verdict}${value} `,
      playLink(reply.position, "Play from here", reply.params),
    ),
    reply.winningMoves.map((move, index, all) =>
      element("p", {}, `◇ ${move}${index === all.length - 1 ? more : ""}`),
    ),
    element("p", { class: "quiet" }, remarks.filter(Boolean).join(" ")),
  );
  redraw();
}
