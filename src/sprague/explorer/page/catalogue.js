// The games that have names.

import { byId, element, onSubmit, show } from "./dom.js";

export const linkToGame = (spec) => `#${new URLSearchParams({ game: spec })}`;

function card({ spec, name, rules }) {
  const link = element("a", { href: linkToGame(spec) }, element("strong", {}, name), rules);
  return element("li", {}, link);
}

export function showCatalogue(families) {
  const blocks = families.map(({ title, games }) => [
    element("h2", {}, title),
    element("ul", {}, games.map(card)),
  ]);
  show("families", blocks.flat());
}

onSubmit("spec-form", () => location.assign(linkToGame(byId("spec").value.trim())));
