// The rule: its file, its faults, its parameters and the convention of play.

import { chosenGame, field, go } from "./address.js";
import { byId, element, onSubmit, show } from "./dom.js";
import { onFault } from "./server.js";

// Moves that were made under one rule may be illegal under another.
const NEW_MATCH = { move: null };

export function showSource(source) {
  const lines = source?.text?.replace(/\n$/, "").split("\n") ?? [];
  show(
    "source",
    lines.map((line) => element("li", {}, line || " ")),
  );
  byId("source").hidden = !lines.length;
  byId("rule-name").textContent = source?.name
    ? `${source.name} · saving it refreshes this page`
    : "";
  show("rules");
}

function showFault({ error, line } = {}) {
  byId("rule-error").textContent = error ?? "";
  byId("rule-error").hidden = !error;
  for (const item of byId("source").querySelectorAll(".failing")) item.classList.remove("failing");
  const item = line && byId("source").children[line - 1];
  if (!item) return;
  item.classList.add("failing");
  byId("source").scrollTop = item.offsetTop - byId("source").clientHeight / 2;
}

// Without a game there is an error, which the controls in the address may have caused.
export function showRule(game) {
  const { misere, params } = chosenGame();
  show("rules", game && [game.rules, ...game.notes].filter(Boolean).join(" "));
  byId("misere").checked = Boolean(game?.misere ?? misere);
  // A file may hold many rules.
  const first = [...byId("source").children].find((item) =>
    item.textContent.startsWith(`def ${game?.name}(`),
  );
  if (first && byId("rule-error").hidden) byId("source").scrollTop = first.offsetTop - 40;
  const typed = Object.entries(params).map(([name, text]) => ({ name, text, isAdjustable: true }));
  const controls = (game?.parameters ?? typed).map(({ name, text, isAdjustable }) =>
    control(name, `p.${name}`, text, isAdjustable),
  );
  const focused = document.activeElement.name;
  const isAdjustable = controls.some((label) => !label.lastChild.disabled);
  show("parameters", controls, isAdjustable && element("button", {}, "Apply"));
  if (focused) byId("parameters").elements[focused]?.focus();
}

function control(label, name, value, isAdjustable) {
  const input = element("input", { name, value, disabled: !isAdjustable, autocomplete: "off" });
  return element("label", {}, label, input);
}

onFault(showFault);

onSubmit("parameters", () => {
  const inputs = [...byId("parameters").querySelectorAll("input")];
  const changed = inputs.filter((input) => input.value !== input.defaultValue || field(input.name));
  go({ ...Object.fromEntries(changed.map((input) => [input.name, input.value])), ...NEW_MATCH });
});

byId("misere").addEventListener("change", (event) => {
  go({ misere: Number(event.target.checked), ...NEW_MATCH });
});
