// The view lives in the address, after the #. Every change goes through here, so Back undoes it.

const listeners = [];
let fields = new URLSearchParams(location.hash.slice(1));
let pending = 0;

export const field = (name) => fields.get(name);
export const fieldsNamed = (name) => fields.getAll(name);

export function numberField(name, otherwise) {
  const number = Number.parseFloat(fields.get(name));
  return Number.isFinite(number) ? number : otherwise;
}

// As text, since a number may be too large for JavaScript.
export function wholeFields(name) {
  return (fields.get(name)?.split(",") ?? []).map((text) => (/^\d+$/.test(text) ? text : "0"));
}

// A change to null removes a field, and one to a list repeats it.
export function linkTo(changes) {
  const changed = new URLSearchParams(fields);
  for (const [name, value] of Object.entries(changes)) {
    changed.delete(name);
    for (const each of [value ?? []].flat()) changed.append(name, each);
  }
  return `#${changed}`;
}

export function go(changes, { replace = false } = {}) {
  flush();
  const link = linkTo(changes);
  if (link !== `#${fields}`) history[replace ? "replaceState" : "pushState"](null, "", link);
  arrive();
}

// For a drag, which is no step for Back. Browsers limit how often the address may change.
export function drift(changes) {
  fields = new URLSearchParams(linkTo(changes).slice(1));
  clearTimeout(pending);
  pending = setTimeout(flush, 150);
}

function flush() {
  if (pending) history.replaceState(null, "", `#${fields}`);
  clearTimeout(pending);
  pending = 0;
}

function arrive() {
  clearTimeout(pending);
  pending = 0;
  fields = new URLSearchParams(location.hash.slice(1));
  for (const listener of listeners) listener();
}

export const onArrival = (listener) => listeners.push(listener);

// The game as the server takes it.
export function chosenGame() {
  const params = [...fields].filter(([name]) => name.startsWith("p."));
  return {
    spec: field("game"),
    misere: field("misere") === null ? null : field("misere") === "1",
    params: Object.fromEntries(params.map(([name, value]) => [name.slice(2), value])),
  };
}

addEventListener("popstate", arrive);
