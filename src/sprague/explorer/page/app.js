// Keeps the four parts in step with the address and with the rule file.

import { chosenGame, field, go, onArrival } from "./address.js";
import { showCatalogue } from "./catalogue.js";
import { byId, setStatus } from "./dom.js";
import { updateGuess } from "./guess.js";
import { updateLaw } from "./law.js";
import { updatePlay } from "./play.js";
import { showRule, showSource } from "./rule.js";
import { ask, get, setContext, setFault } from "./server.js";
import { redrawTable, updateTable } from "./table.js";

const MILLISECONDS_BETWEEN_LOOKS = 400;
const STATUSES = ["table-status", "law-status", "play-status"];

let opening = await get("opening");
// The keys of the game and of the position that were asked about last, and the reply once it came.
let key = null;
let like = null;
let described = null;

async function update() {
  const theme = field("theme");
  if (theme) document.documentElement.dataset.theme = theme;
  redrawTable();
  const isCatalogue = field("catalogue") || !(opening.hasGame || field("game"));
  byId("catalogue").hidden = !isCatalogue;
  byId("game").hidden = isCatalogue;
  byId("own-game").hidden = !(opening.hasGame && (isCatalogue || field("game")));
  byId("own-game").textContent = `Back to ${opening.source.name ?? "your game"}`;
  if (isCatalogue) return setTitle("");
  const wanted = JSON.stringify([chosenGame(), opening.version]);
  if (wanted !== key || field("like") !== like) await open(wanted);
  else if (described && !described.isStale) updateParts();
}

// Another position of the same game keeps the table and the law, if they are of its kind too.
async function open(wanted) {
  const leaves = wanted !== key;
  [key, like] = [wanted, field("like")];
  if (leaves) {
    described = null;
    updateParts();
    showSource(field("game") ? null : opening.source);
    for (const id of STATUSES) setStatus(id, "Reading the rule…");
  } else if (described) described.isStale = true;
  const reply = await ask("describe", { like, leaves });
  if (!reply) return;
  if (!described || reply.error) {
    for (const id of STATUSES) setStatus(id, reply.error ? "See the error under Rule." : "");
  }
  described = reply.error ? null : reply;
  showRule(described);
  updateParts();
}

// A `scope` is what the table and the law are about. Its key changes whenever they must.
function updateParts() {
  const scopes = described?.scopes ?? [];
  const scope = scopes.find((own) => own.key === field("piles")) ?? scopes[0];
  const restsOn = scope && (Number(scope.key) ? scope.key : [scope, scope.about || described.like]);
  const game = described && { ...described, key, scope, scopeKey: JSON.stringify([key, restsOn]) };
  setContext(game ? { like: game.like, isGiven: game.isGiven, scope: scope?.key } : {});
  setTitle(game ? game.name + (game.misere ? " (misère)" : "") : "");
  for (const updatePart of [updateTable, updatePlay, updateLaw, updateGuess]) updatePart(game);
}

function setTitle(name) {
  byId("title").textContent = name;
  document.title = name ? `${name} · Sprague` : "Sprague";
}

async function watch() {
  try {
    const { version, stall } = await get("version");
    setFault("stall", stall);
    if (version !== opening.version) {
      opening = await get("opening");
      update();
    }
    byId("banner").hidden = true;
  } catch {
    byId("banner").textContent = "The server has stopped. Run sprague explore again.";
    byId("banner").hidden = false;
  }
  setTimeout(watch, MILLISECONDS_BETWEEN_LOOKS);
}

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
systemIsDark.addEventListener("change", redrawTable);
byId("theme").addEventListener("click", () => {
  const current =
    document.documentElement.dataset.theme ?? (systemIsDark.matches ? "dark" : "light");
  go({ theme: current === "dark" ? "light" : "dark" }, { replace: true });
});

showCatalogue(opening.catalogue);
onArrival(update);
update();
watch();
