// A match. The address holds its start and its moves, and the server replays them.

import { field, fieldsNamed, go, linkTo } from "./address.js";
import { drawBoards } from "./boards.js";
import { Chooser } from "./choosing.js";
import { badge, byId, element, fill, onSubmit, setStatus, show } from "./dom.js";
import { ask } from "./server.js";

const REPLY = "!";
const MILLISECONDS_BEFORE_A_REPLY = 500;
const MOST_LISTED = 200;

let key = null;
let match = null;
let chooser = null;
let replyTimer = 0;

const movesMade = () => fieldsNamed("move");
const spragueReplies = () => field("replies") !== "0";
const details = (moves = movesMade()) => ({ start: field("from"), moves });
const isReplyDue = () =>
  spragueReplies() && !match.isOver && ![undefined, REPLY].includes(movesMade().at(-1));

export function playLink(position, text) {
  const changes = { from: position, move: null };
  const follow = (event) => {
    event.preventDefault();
    go(changes);
    byId("turn").focus();
    byId("play").scrollIntoView({ block: "nearest" });
  };
  return element("a", { href: linkTo(changes), onclick: follow }, text);
}

export async function updatePlay(game) {
  const wanted = game && JSON.stringify([game.key, details(), spragueReplies()]);
  if (wanted === key) return;
  [key, match] = [wanted, null];
  clearTimeout(replyTimer);
  show("advice");
  byId("replies").checked = spragueReplies();
  byId("undo").disabled = !movesMade().length;
  fill("start", field("from") ?? game?.start ?? "", JSON.stringify([field("game"), field("from")]));
  if (!game) return clear();
  const slow = setTimeout(setStatus, 200, "play-status", "Thinking…");
  const reply = await ask("play", details());
  clearTimeout(slow);
  if (!reply || key !== wanted) return;
  setStatus("play-status", reply.error, Boolean(reply.error));
  if (reply.error) return clear();
  match = reply;
  showMatch();
  if (isReplyDue()) replyTimer = setTimeout(move, MILLISECONDS_BEFORE_A_REPLY, REPLY, true);
}

function clear() {
  for (const id of ["turn", "boards", "moves", "history"]) show(id);
  for (const id of ["hint", "why", "pass"]) byId(id).disabled = true;
}

// A reply joins the move before it, so that Back takes both back.
function move(text, replace = false) {
  if (match && (text === REPLY || !isReplyDue())) go({ move: [...movesMade(), text] }, { replace });
}

function moverOf(index) {
  if (movesMade()[index] === REPLY) return "Sprague";
  return spragueReplies() ? "You" : `Player ${(index % 2) + 1}`;
}

function turnText() {
  const count = movesMade().length;
  if (!match.isOver) {
    const player = spragueReplies() ? "Your move" : `Player ${(count % 2) + 1} moves`;
    return `${isReplyDue() ? "Sprague moves" : player} from ${match.position}`;
  }
  if (!count)
    return `There is no move from ${match.position}, so the mover ${match.lastMoverWon ? "loses" : "wins"}.`;
  return `${moverOf(count - 1)} made the last move, and ${match.lastMoverWon ? "won" : "lost"}.`;
}

function showMatch() {
  const hadFocus = ["boards", "moves"].some((id) => byId(id).contains(document.activeElement));
  show("turn", turnText());
  chooser = new Chooser(match, (index) => move(`#${index + 1}`), showMoves);
  drawBoards(byId("boards"), match.parts, chooser, field("from"));
  showMoves();
  const entries = match.history.map(({ text, isMistake }, index) => {
    const remark = isMistake && element("span", { class: "error" }, " (a better move existed)");
    return element("li", {}, `${moverOf(index)}: ${text}`, remark);
  });
  show("history", entries);
  byId("history").scrollTop = byId("history").scrollHeight;
  for (const id of ["hint", "pass"]) byId(id).disabled = match.isOver;
  byId("why").disabled = false;
  if (hadFocus)
    (byId("play").querySelector(".place[tabindex='0'], #moves button") ?? byId("turn")).focus({
      preventScroll: true,
    });
}

function showMoves() {
  const { candidates, isNarrowed } = chooser;
  const items = candidates.slice(0, MOST_LISTED).map((index, rank) => {
    const preview = () => chooser.preview(index);
    const button = element(
      "button",
      {
        type: "button",
        class: isNarrowed && !rank && "proposed",
        tabindex: rank ? -1 : 0,
        onclick: () => move(`#${index + 1}`),
        onpointerenter: preview,
        onfocus: preview,
        onpointerleave: () => chooser.preview(null),
      },
      match.moves[index].text,
    );
    return element("li", {}, button);
  });
  const hasMore = !match.hasAllMoves || candidates.length > MOST_LISTED;
  show("moves", items, hasMore && element("li", { class: "quiet" }, "There are more: type one."));
  show("moves-heading", isNarrowed ? "Click again for the first of these, or choose" : "Moves");
}

async function advise(advice) {
  const asked = key;
  if (!match || isReplyDue()) return;
  const reply = await ask("play", { ...details(), advice });
  if (!reply || key !== asked) return;
  if (reply.error) return show("advice", element("p", { class: "error" }, reply.error));
  if (reply.why) {
    const { verdict, value, reason, basis } = reply.why;
    const valued = value === null ? "" : ` The value is ${value}.`;
    return show("advice", element("p", {}, badge(basis), `${verdict}${valued} ${reason}`));
  }
  const { text, move: index } = reply.hint;
  show("advice", element("p", {}, text ? `Hint: ${text}.` : "Every move loses against best play."));
  chooser.preview(index);
}

// A move that the rules refuse must not get into the address.
async function tryTypedMove() {
  const [text, asked] = [byId("move").value.trim(), key];
  if (!match || !text || isReplyDue()) return;
  const reply = await ask("play", details([...movesMade(), text]));
  if (!reply || key !== asked) return;
  if (reply.error) return show("advice", element("p", { class: "error" }, reply.error));
  byId("move").value = "";
  move(text);
}

function undo() {
  const moves = movesMade();
  const own = spragueReplies() ? moves.findLastIndex((text) => text !== REPLY) : moves.length - 1;
  go({ move: moves.slice(0, Math.max(own, 0)) });
}

onSubmit("start-form", () => go({ from: byId("start").value.trim() || null, move: null }));
onSubmit("move-form", tryTypedMove);
byId("hint").addEventListener("click", () => advise("hint"));
byId("why").addEventListener("click", () => advise("why"));
byId("undo").addEventListener("click", undo);
byId("pass").addEventListener("click", () => move(REPLY));
byId("replies").addEventListener("change", (event) =>
  go({ replies: event.target.checked ? null : 0 }),
);
byId("moves").addEventListener("keydown", (event) => {
  const side = { ArrowDown: "nextSibling", ArrowUp: "previousSibling" }[event.key];
  if (!side) return;
  event.preventDefault();
  event.target.parentNode[side]?.querySelector("button")?.focus();
});
