// A match. The address holds its start and a record of each move, and the server replays them.

import { field, fieldsNamed, go, linkTo } from "./address.js";
import { drawBoards } from "./boards.js";
import { Chooser } from "./choosing.js";
import { badge, byId, element, fill, onSubmit, sentence, setStatus, show } from "./dom.js";
import { steerAmong } from "./focus.js";
import { ask, forget } from "./server.js";

const [YOU, SPRAGUE] = ["You", "Sprague"];
const REPLY = "!";
const MILLISECONDS_BEFORE_A_REPLY = 500;

let key = null;
let match = null;
let chooser = null;
let replyTimer = 0;
// Whether a move is on its way, during which the person makes none.
let isMoving = false;
// What to say when the next position is shown.
let notice = null;

const spragueReplies = () => field("replies") !== "0";
const details = () => ({ start: field("from"), moves: fieldsNamed("move") });
const person = () => (spragueReplies() ? YOU : `Player ${(match.history.length % 2) + 1}`);
const isReplyDue = () => spragueReplies() && !match.isOver && match.history.at(-1)?.mover === YOU;
const paragraph = (text, kind) => element("p", { class: kind }, text);

export function playLink(position, text, params = {}) {
  const named = Object.entries(params).map(([name, value]) => [`p.${name}`, value]);
  const changes = { from: position, move: null, ...Object.fromEntries(named) };
  const follow = (event) => {
    event.preventDefault();
    go(changes);
    byId("turn").focus();
    byId("play").scrollIntoView({ block: "nearest" });
  };
  return element("a", { href: linkTo(changes), onclick: follow }, text);
}

export async function updatePlay(game) {
  byId("start").placeholder = game?.start ?? "a position, such as 3 5, {2, 3} or 'abc'";
  fill("start", field("from") ?? "", JSON.stringify([field("game"), field("from")]));
  const wanted = game && JSON.stringify([game.key, field("like"), game.start, details(), spragueReplies()]);
  if (wanted === key) return;
  [key, match, isMoving] = [wanted, null, false];
  clearTimeout(replyTimer);
  for (const name of ["play", "point"]) forget(name);
  show("advice");
  byId("replies").checked = spragueReplies();
  byId("undo").disabled = !details().moves.length;
  if (!game) return clear();
  const reply = await thinking("play", details());
  if (!reply) return;
  if (reply.isOutdated) {
    notice = "The rule no longer allows the moves so far, so this is a new match.";
    return go({ move: null }, { replace: true });
  }
  setStatus("play-status", reply.error && sentence(reply.error), Boolean(reply.error));
  if (reply.error) return clear();
  match = reply;
  showMatch();
  if (!isReplyDue()) return;
  isMoving = true;
  replyTimer = setTimeout(makeMove, MILLISECONDS_BEFORE_A_REPLY, SPRAGUE, REPLY, true);
}

// Null if the match has changed meanwhile.
async function thinking(question, fields) {
  const asked = key;
  const slow = setTimeout(() => key === asked && setStatus("play-status", "Thinking…"), 200);
  const reply = await ask(question, fields);
  clearTimeout(slow);
  if (!reply || key !== asked) return null;
  setStatus("play-status");
  return reply;
}

// Shows an error as advice, and gives null for it.
async function advised(question, fields) {
  const reply = await thinking(question, { ...details(), ...fields });
  if (reply?.error) show("advice", paragraph(`${sentence(reply.error)}.`, "error"));
  return reply?.error || reply?.isOutdated ? null : reply;
}

function clear() {
  for (const id of ["turn", "review", "boards", "moves", "history"]) show(id);
  for (const id of ["hint", "why", "pass"]) byId(id).disabled = true;
}

// Whether the rules allowed it. A reply joins the move before it, so that Back takes both back.
async function makeMove(mover, how, isReply = false) {
  if (!match || (isMoving && !isReply)) return false;
  const asked = key;
  isMoving = true;
  const reply = await advised("play", { mover, how });
  if (key === asked) isMoving = false;
  if (reply) go({ move: reply.records }, { replace: isReply });
  return Boolean(reply);
}

const play = (move) => Boolean(match) && makeMove(person(), move.how);

async function meantBy(places) {
  show("advice");
  return match && !isMoving ? advised("point", { places }) : null;
}

function turnText() {
  const { history, position, isOver, lastMoverWon } = match;
  if (!isOver) {
    const player = spragueReplies() ? "Your move" : `${person()} moves`;
    const isDrawnOnly = match.parts.some(({ view }) => view?.is_written_out);
    return `${isReplyDue() ? "Sprague moves" : player}${isDrawnOnly ? "" : ` from ${position}`}`;
  }
  if (!history.length) {
    return `There is no move from ${position}, so the mover ${lastMoverWon ? "loses" : "wins"}.`;
  }
  return `${history.at(-1).mover} made the last move, and ${lastMoverWon ? "won" : "lost"}.`;
}

function showMatch() {
  const focused = document.activeElement;
  const group = ["boards", "moves"].map(byId).find((own) => own.contains(focused));
  show("turn", turnText());
  showReview(match.review);
  show("advice", notice && paragraph(notice));
  notice = null;
  chooser = new Chooser({ moves: match.moves, meantBy, play, changed: showMoves });
  drawBoards(byId("boards"), match.parts, chooser, field("from"));
  showMoves();
  show(
    "history",
    match.history.map(({ mover, text }) => element("li", {}, `${mover}: ${text}`)),
  );
  byId("history").scrollTop = byId("history").scrollHeight;
  for (const id of ["hint", "pass"]) byId(id).disabled = match.isOver;
  byId("why").disabled = false;
  if (!group) return;
  const same = group.querySelector(`[data-key="${focused.dataset.key}"]`);
  (same ?? group.querySelector("[tabindex='0']") ?? byId("turn")).focus({ preventScroll: true });
}

function showReview(lines) {
  show(
    "review",
    lines.map((line) => paragraph(line)),
  );
}

function showMoves() {
  if (!match) return;
  const { moves, hasAllMoves, hasNextPage } = chooser.choice ?? match;
  const item = (attributes, text) =>
    element("li", {}, element("button", { type: "button", tabindex: -1, ...attributes }, text));
  const items = moves.map((move, rank) => {
    const preview = () => chooser.preview(move);
    const attributes = {
      class: chooser.choice && !rank && "proposed",
      tabindex: rank ? -1 : 0,
      onclick: () => play(move),
      onpointerenter: preview,
      onfocus: preview,
      onpointerleave: () => chooser.preview(null),
    };
    return item(attributes, move.text);
  });
  const more = hasNextPage
    ? item({ onclick: listMore }, "More moves…")
    : !hasAllMoves && element("li", { class: "quiet" }, "There are more: click on, or type one.");
  show("moves", items, more);
  show("moves-heading", chooser.choice ? "Click again for the first of these, or choose" : "Moves");
}

async function listMore() {
  const [count, pages] = [match.moves.length, (match.pages ?? 1) + 1];
  const reply = !isMoving && (await advised("play", { pages }));
  if (!reply) return;
  match = { ...reply, pages };
  showMoves();
  byId("moves").querySelectorAll("button")[count]?.focus();
}

async function advise(advice) {
  const reply = match && !isMoving && (await advised("play", { advice }));
  if (!reply) return;
  if (reply.why) {
    const { verdict, value, reason, basis } = reply.why;
    const valued = value === null ? "" : ` The value is ${value}.`;
    showReview(reply.review);
    return show("advice", element("p", {}, badge(basis), `${verdict}${valued} ${reason}`));
  }
  const { hint } = reply;
  show("advice", paragraph(hint ? `Hint: ${hint.text}.` : "Every move loses against best play."));
  chooser.preview(hint);
}

async function playTypedMove() {
  const how = byId("move").value.trim();
  if (how && (await play({ how }))) byId("move").value = "";
}

// Back to before the last move of a person.
function undo() {
  const { moves } = details();
  const own = moves.findLastIndex((record) => !record.startsWith(`${SPRAGUE}:`));
  go({ move: moves.slice(0, spragueReplies() ? Math.max(own, 0) : -1) });
}

onSubmit("start-form", () => {
  const typed = byId("start").value.trim() || null;
  go({ from: typed, like: typed, move: null, piles: null });
});
onSubmit("move-form", playTypedMove);
byId("hint").addEventListener("click", () => advise("hint"));
byId("why").addEventListener("click", () => advise("why"));
byId("undo").addEventListener("click", undo);
byId("pass").addEventListener("click", () => makeMove(SPRAGUE, REPLY));
byId("replies").addEventListener("change", (event) =>
  go({ replies: event.target.checked ? null : 0 }),
);
byId("boards").addEventListener("keydown", ({ key }) => key === "Escape" && chooser.choose(null));
steerAmong(byId("boards"), ".place");
steerAmong(byId("moves"), "button");
