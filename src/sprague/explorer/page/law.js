// The law that Sprague finds, and its lines in the table.

import { go } from "./address.js";
import { argumentNode, exportNode } from "./arguments.js";
import { badge, element, folded, list, sentence, setStatus, show } from "./dom.js";
import { ask, forget } from "./server.js";
import { onNewTable, setOverlay, shownTable } from "./table.js";

const LANGUAGES = { python: "Python", cpp: "C++", latex: "LaTeX" };
// The first picture gets the processor to itself for so long.
const MILLISECONDS_OF_DELAY = 300;

let key = null;
let found = null;

const paragraph = (...children) => element("p", {}, ...children);
const formulaNode = (text) => element("p", { class: "formula", tabindex: 0 }, text);

// A law is displayed without its automata, and its formula has them.
export const writtenOut = (text) => (text === found?.law ? found.formula : text);

export async function updateLaw(game) {
  const wanted = game?.scopeKey;
  if (wanted === key) return;
  [key, found] = [wanted, null];
  forget("law");
  show("found");
  if (!game) return;
  setStatus("law-status", game.scope ? "Searching…" : "It waits for a position.");
  if (!game.scope) return;
  await new Promise((resolve) => setTimeout(resolve, MILLISECONDS_OF_DELAY));
  const reply = key === wanted && (await ask("law"));
  if (!reply) return;
  setStatus("law-status");
  if (reply.error) return show("found", paragraph(`No law was found: ${reply.error}.`));
  found = reply.law && reply;
  const about = reply.about ?? game.scope.about;
  const body = reply.theorem ? theoremNodes(reply) : found ? lawNodes(found) : noLaw(reply);
  show("found", about && paragraph(about), body, periodNode(reply.period));
  updateLines();
}

function noLaw({ tested, withheld }) {
  if (!tested) return paragraph("Sprague has no formula for these positions.");
  if (withheld) return paragraph(`No law was found. A formula fits ${tested}, but ${withheld}.`);
  return paragraph(`No law was found. No formula fits ${tested}.`);
}

function theoremNodes({ theorem, reason }) {
  return [formulaNode(theorem), paragraph(badge("proved"), `By a known theorem, ${reason}.`)];
}

function lawNodes({ law, formula, basis, tested, reason, obligations, howToWin, exports }) {
  const isProved = basis === "proved";
  const standing = isProved
    ? "It holds at every size."
    : `It fits ${tested}. Not proved: ${reason}`;
  return [
    formulaNode(law),
    paragraph(badge(basis), standing),
    isProved && argumentNode("Why it holds", formula, false),
    isProved && folded("What the proof checked", list(obligations)),
    element("h3", {}, "How to win"),
    paragraph(howToWin[0]),
    howToWin.length > 1 && folded("The strategy", ...howToWin.slice(1).map((own) => paragraph(own))),
    element("h3", {}, "Exports"),
    ...Object.entries(exports).map(([language, source]) => exportNode(LANGUAGES[language], source)),
    isProved && argumentNode("Lean", formula, true),
  ];
}

function periodNode(period) {
  if (!period) return null;
  const wrap = () => go({ wrap: period.length, x: null, y: null, zoom: null });
  const button = element("button", { type: "button", onclick: wrap }, `Wrap at ${period.length}`);
  return paragraph(`${sentence(period.text)}. `, button);
}

async function updateLines() {
  const table = shownTable();
  if (!found || table?.shape.length !== 2) return;
  const { shape, slice } = table;
  const reply = await ask("lines", { shape, slice, formula: found.formula });
  if (reply?.lines && found && String(shownTable()?.slice) === String(slice)) {
    setOverlay({ lines: reply.lines, isProved: found.basis === "proved" });
  }
}

onNewTable(updateLines);
