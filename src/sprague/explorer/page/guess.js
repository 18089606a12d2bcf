// The user's guess: where it fails in the table, and then its proof or refutation.

import { field, go, linkTo } from "./address.js";
import { argumentNode } from "./arguments.js";
import { badge, byId, counted, element, fill, list, onSubmit, setStatus, show } from "./dom.js";
import { writtenOut } from "./law.js";
import { playLink } from "./play.js";
import { ask, forget } from "./server.js";
import { onSmallPositions } from "./small.js";
import { cellChanges, onNewTable, setOverlay, shownTable } from "./table.js";

const MILLISECONDS_OF_PAUSE = 300;
// What the server predicts at a cell of which the guess says nothing.
const SILENT = -2;
const EXAMPLES = ["len(position) % 2 == 0", "n % 3 == 0", "a == b", "a ^ b ^ c == 0"];

let key = null;
let typing = 0;
// Whether the address holds a guess that is still being typed, which the next key replaces.
let isDraft = false;

export function updateGuess(game) {
  const guess = field("guess") ?? "";
  const wanted = game && JSON.stringify([game.scopeKey, guess]);
  if (wanted === key) return;
  key = wanted;
  const typed = byId("guess").value;
  fill("guess", typed.trim() === guess ? typed : guess, JSON.stringify([field("game"), guess]));
  for (const name of ["predict", "prove"]) forget(name);
  setStatus("misfits");
  show("verdict");
  setOverlay({ misfits: null });
  if (!game?.scope) return;
  const example = EXAMPLES[Math.min(game.scope.names.length, 3)];
  byId("guess").placeholder = `who loses, or the value: ${example}`;
  if (!guess) return;
  findMisfits();
  prove(writtenOut(guess));
}

async function findMisfits() {
  const table = shownTable();
  if (!table || !field("guess")) return;
  const reply = await ask("predict", {
    guess: writtenOut(field("guess")),
    shape: table.shape,
    slice: table.slice,
  });
  // The proof says what is wrong with a guess that cannot be read.
  if (!reply || reply.error || shownTable()?.cells !== table.cells) return;
  const [givesValues] = reply.cells;
  const misfits = new Uint8Array(table.cells.length);
  let [failed, legal] = [0, 0];
  table.cells.forEach((value, index) => {
    if (value < 0 || reply.cells[index + 1] === SILENT) return;
    misfits[index] = reply.cells[index + 1] !== (givesValues ? value : Number(value === 0));
    failed += misfits[index];
    legal += 1;
  });
  setOverlay({ misfits: failed ? misfits : null });
  if (legal) report(failed, legal);
}

function report(failed, all) {
  const where = `${counted(all)} positions in the table`;
  setStatus(
    "misfits",
    failed ? `It fails at ${counted(failed)} of the ${where}.` : `It fits all ${where}.`,
    failed > 0,
  );
}

async function prove(guess) {
  show("verdict", element("p", { class: "quiet" }, "Proving…"));
  const reply = await ask("prove", { guess });
  if (!reply) return;
  if (reply.error) return show("verdict", element("p", { class: "error" }, reply.error));
  show(
    "verdict",
    element("p", {}, badge(reply.status), element("code", {}, reply.claim)),
    list([...reply.details, ...(reply.move ? [`The move: ${reply.move}`] : [])]),
    reply.counterexample && element("p", {}, "Counterexample: ", counterexampleLink(reply)),
    reply.hasArgument && argumentNode("Why it holds", guess, false),
    reply.hasArgument && argumentNode("Lean", guess, true),
  );
}

function counterexampleLink({ counterexample, cell }) {
  if (!cell) return playLink(counterexample, counterexample);
  const changes = cellChanges(cell);
  const follow = (event) => {
    event.preventDefault();
    go(changes);
    byId("canvas").focus();
  };
  return element("a", { href: linkTo(changes), onclick: follow }, counterexample);
}

function submit(isFinal) {
  clearTimeout(typing);
  go({ guess: byId("guess").value.trim() || null }, { replace: isDraft });
  isDraft = !isFinal;
}

onNewTable(findMisfits);
onSmallPositions((positions) => {
  const failed = positions.filter((position) => position.fails).length;
  if (failed) report(failed, positions.length);
});
onSubmit("guess-form", () => submit(true));
byId("guess").addEventListener("blur", () => (isDraft = false));
byId("guess").addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(submit, MILLISECONDS_OF_PAUSE, false);
});
