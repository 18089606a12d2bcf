// Text to read or copy: exports, and the argument and the Lean proof of a proved formula.

import { element, folded, sentence } from "./dom.js";
import { ask } from "./server.js";

// The server takes one such question at a time.
let asking = Promise.resolve();

function copyable(source) {
  const copy = async ({ target }) => {
    await navigator.clipboard.writeText(source);
    target.textContent = "Copied";
  };
  const button = element("button", { type: "button", onclick: copy }, "Copy");
  return [element("pre", { tabindex: 0 }, source), button];
}

export const exportNode = (title, source) => folded(title, copyable(source));

// It is worked out when it is first opened.
export function argumentNode(title, formula, isForLean) {
  const node = folded(title, element("p", { class: "quiet" }, "Working it out…"));
  const fillIn = async () => {
    const reply = node.isConnected && (await ask("argument", { formula, lean: isForLean }));
    if (!reply) return;
    node.lastChild.remove();
    node.append(
      ...(reply.error ? [element("p", {}, `${sentence(reply.error)}.`)] : copyable(reply.text)),
    );
  };
  node.classList.toggle("argument", !isForLean);
  node.addEventListener("toggle", () => (asking = asking.then(fillIn)), { once: true });
  return node;
}
