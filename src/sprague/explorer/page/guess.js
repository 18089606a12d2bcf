// The user's guess: where it fails in the table, and then its proof or refutation.

import { field, go, linkTo } from "./address.js";
import { badge, byId, counted, element, fill, list, onSubmit, setStatus, show } from "./dom.js";
import { MOST_CELLS } from "./grid.js";
import { playLink } from "./play.js";
import { ask, forget } from "./server.js";
import { onSmallPositions } from "./small.js";
import { onNewTable, pileCount, setOverlay, shownTable } from "./table.js";

const MILLISECONDS_OF_PAUSE = 300;
const EXAMPLES = ["len(position) % 2 == 0", "n % 3 == 0", "a == b", "a ^ b ^ c == 0"];

let game = null;
let key = null;
let typing = 0;
// Whether the address holds a guess that is still being typed, which the next key replaces.
let isDraft = false;

export function updateGuess(described) {
  game = described;
  const guess = field("guess") ?? "";
  const wanted = game && JSON.stringify([game.key, pileCount(game), guess]);
  if (wanted === key) return;
  key = wanted;
  const typed = byId("guess").value;
  fill("guess", typed.trim() === guess ? typed : guess, JSON.stringify([field("game"), guess]));
  for (const name of ["predict", "prove"]) forget(name);
  setStatus("misfits");
  show("verdict");
  setOverlay({ misfits: null });
  if (!game) return;
  byId("guess").placeholder = `who loses, or the value: ${EXAMPLES[Math.min(pileCount(game), 3)]}`;
  if (!guess) return;
  findMisfits();
  prove(guess);
}

async function findMisfits() {
  const table = shownTable();
  if (!table || !field("guess")) return;
  const reply = await ask("predict", {
    guess: field("guess"),
    shape: table.shape,
    slice: table.slice,
  });
  // The proof says what is wrong with a guess that cannot be read.
  if (!reply || reply.error || shownTable()?.cells !== table.cells) return;
  const [givesValues] = reply.cells;
  const misfits = new Uint8Array(table.cells.length);
  let [failed, legal] = [0, 0];
  table.cells.forEach((value, index) => {
    if (value < 0) return;
    misfits[index] = reply.cells[index + 1] !== (givesValues ? value : Number(value === 0));
    failed += misfits[index];
    legal += 1;
  });
  setOverlay({ misfits: failed ? misfits : null });
  report(failed, legal);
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
  const reply = await ask("prove", { guess, piles: pileCount(game) });
  if (!reply) return;
  if (reply.error) return show("verdict", element("p", { class: "error" }, reply.error));
  show(
    "verdict",
    element("p", {}, badge(reply.status), element("code", {}, reply.claim)),
    list([...reply.details, ...(reply.move ? [`The move: ${reply.move}`] : [])]),
    reply.counterexample && element("p", {}, "Counterexample: ", counterexampleLink(reply)),
  );
}

function counterexampleLink({ counterexample, cell }) {
  const cells = cell?.reduce((product, pile) => product * (Number(pile) + 64), 1);
  if (cell?.length !== pileCount(game) || cells > MOST_CELLS / 4) {
    return playLink(counterexample, counterexample);
  }
  const changes = {
    cell: cell.slice(0, 2).join(","),
    slice: cell.slice(2).join(",") || null,
    x: null,
    y: null,
  };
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
