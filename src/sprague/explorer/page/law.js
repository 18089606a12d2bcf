// The law that Sprague finds, and its lines in the table.

import { field, go } from "./address.js";
import { badge, element, list, sentence, setStatus, show } from "./dom.js";
import { ask, forget } from "./server.js";
import { onNewTable, pileCount, setOverlay, shownTable } from "./table.js";

const LANGUAGES = { python: "Python", cpp: "C++", latex: "LaTeX" };
// The first picture gets the processor to itself for so long.
const MILLISECONDS_OF_DELAY = 300;

let key = null;
let found = null;

export async function updateLaw(game) {
  const start = game && !game.start ? field("from") : null;
  const wanted = game && JSON.stringify([game.key, pileCount(game), start]);
  if (wanted === key) return;
  [key, found] = [wanted, null];
  forget("law");
  show("found");
  if (!game) return;
  setStatus("law-status", "Searching…");
  await new Promise((resolve) => setTimeout(resolve, MILLISECONDS_OF_DELAY));
  const reply = key === wanted && (await ask("law", { piles: pileCount(game), start }));
  if (!reply) return;
  setStatus("law-status");
  if (reply.error) return show("found", element("p", {}, `No law was found: ${reply.error}.`));
  found = reply.law && reply;
  show("found", found ? lawNodes(found) : element("p", {}, noLaw(reply)), periodNode(reply.period));
  updateLines();
}

function noLaw({ tested, withheld }) {
  if (withheld) return `No law was found. A formula fits ${tested}, but ${withheld}.`;
  return `No law was found. The largest table was ${tested}.`;
}

function lawNodes({ law, basis, tested, reason, obligations, howToWin, exports }) {
  const isProved = basis === "proved";
  const standing = isProved
    ? "It holds at every size."
    : `It fits ${tested}. Not proved: ${reason}`;
  return [
    element("p", { class: "formula", tabindex: 0 }, law),
    element("p", {}, badge(basis), standing),
    isProved && folded("What the proof checked", list(obligations)),
    element("h3", {}, "How to win"),
    element("p", {}, howToWin[0]),
    howToWin.length > 1 &&
      folded("The strategy", ...howToWin.slice(1).map((line) => element("p", {}, line))),
    element("h3", {}, "Exports"),
    ...Object.entries(exports).map(([language, source]) => exportNode(LANGUAGES[language], source)),
  ];
}

function folded(title, ...children) {
  return element("details", {}, element("summary", {}, title), children);
}

function exportNode(language, source) {
  const copy = async ({ target }) => {
    await navigator.clipboard.writeText(source);
    target.textContent = "Copied";
  };
  const button = element("button", { type: "button", onclick: copy }, "Copy");
  return folded(language, element("pre", { tabindex: 0 }, source), button);
}

function periodNode(period) {
  if (!period) return null;
  const wrap = () => go({ wrap: period.length, x: null, y: null, zoom: null });
  const button = element("button", { type: "button", onclick: wrap }, `Wrap at ${period.length}`);
  return element("p", {}, `${sentence(period.text)}. `, button);
}

async function updateLines() {
  const table = shownTable();
  if (!found || table?.shape.length !== 2) return;
  const reply = await ask("lines", { shape: table.shape, slice: table.slice });
  if (reply?.lines && found && String(shownTable()?.slice) === String(table.slice)) {
    setOverlay({ lines: reply.lines, isProved: found.basis === "proved" });
  }
}

onNewTable(updateLines);
