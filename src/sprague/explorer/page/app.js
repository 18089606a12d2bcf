// Keeps the four parts in step with the address and with the rule file.

import { chosenGame, field, go, onArrival } from "./address.js";
import { showCatalogue } from "./catalogue.js";
import { byId, setStatus } from "./dom.js";
import { updateGuess } from "./guess.js";
import { updateLaw } from "./law.js";
import { updatePlay } from "./play.js";
import { showFault, showRule, showSource } from "./rule.js";
import { ask, get } from "./server.js";
import { redrawTable, updateTable } from "./table.js";

const MILLISECONDS_BETWEEN_LOOKS = 400;
const STATUSES = ["table-status", "law-status", "play-status"];

let opening = await get("opening");
// The key of the game that was asked for last, and its description once that has come.
let key = null;
let game = null;

async function update() {
  const theme = field("theme");
  if (theme) document.documentElement.dataset.theme = theme;
  const isCatalogue = field("catalogue") || !(opening.hasGame || field("game"));
  byId("catalogue").hidden = !isCatalogue;
  byId("game").hidden = isCatalogue;
  byId("own-game").hidden = !(opening.hasGame && (isCatalogue || field("game")));
  byId("own-game").textContent = `Back to ${opening.source.name ?? "your game"}`;
  if (isCatalogue) return setTitle("");
  const wanted = JSON.stringify([chosenGame(), opening.version]);
  if (wanted !== key) await open(wanted);
  else updateParts();
}

async function open(wanted) {
  [key, game] = [wanted, null];
  updateParts();
  showSource(field("game") ? null : opening.source);
  for (const id of STATUSES) setStatus(id, "Reading the rule…");
  const reply = await ask("describe");
  if (!reply) return;
  for (const id of STATUSES) setStatus(id, reply.error ? "See the error under Rule." : "");
  if (reply.error) return showFault(reply);
  game = { ...reply, key };
  showRule(game);
  updateParts();
}

function updateParts() {
  setTitle(game ? game.name + (game.misere ? " (misère)" : "") : "");
  for (const updatePart of [updateTable, updatePlay, updateLaw, updateGuess]) updatePart(game);
}

function setTitle(name) {
  byId("title").textContent = name;
  document.title = name ? `${name} · Sprague` : "Sprague";
}

async function watch() {
  try {
    if ((await get("version")).version !== opening.version) {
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
