// Building the page. Children are nodes or strings, so no text is ever read as markup.

export const byId = (id) => document.getElementById(id);

const present = (children) => children.flat().filter((child) => child || child === 0);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...present(children));
  return node;
}

export function element(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

export function shape(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function show(id, ...children) {
  byId(id).replaceChildren(...present(children));
}

export function setStatus(id, text = "", isError = false) {
  byId(id).textContent = text;
  byId(id).classList.toggle("error", isError);
}

// Fills a field from the address. What the user has typed since stays, unless the address changes.
export function fill(id, text, source) {
  const input = byId(id);
  const isTyped = input.value !== (input.dataset.filled ?? "");
  const isAsked = (input.dataset.source ?? source) !== source;
  if (isAsked || !isTyped) input.value = text;
  Object.assign(input.dataset, { filled: text, source });
}

export function onSubmit(id, act) {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    act();
  });
}

export function folded(title, ...children) {
  return element("details", {}, element("summary", {}, title), ...children);
}

export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const badge = (word) => element("span", { class: `badge ${word}` }, sentence(word));
export const list = (items) =>
  element(
    "ul",
    {},
    items.map((item) => element("li", {}, item)),
  );
export const counted = (number) => number.toLocaleString("en");
