// Questions to the server.

import { chosenGame } from "./address.js";

const token = new URLSearchParams(location.search).get("token");
const url = (name) => `/api/${name}?token=${encodeURIComponent(token)}`;
const tab = crypto.randomUUID();
const latest = new Map();
const faultListeners = [];

export async function get(name) {
  const response = await fetch(url(name));
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

// Gives a record, which may have an `error`, or a table's `cells`. It gives null if a later
// question of the same name, or another game, has made the answer stale.
export async function ask(name, details = {}) {
  if (name === "describe") latest.clear();
  const ticket = {};
  latest.set(name, ticket);
  const reply = await replyTo(name, { tab, game: chosenGame(), ...details });
  if (latest.get(name) !== ticket || reply.stale) return null;
  if (reply.line) for (const listener of faultListeners) listener(reply);
  return reply;
}

export const forget = (name) => latest.delete(name);

// The listener gets each error that names a line of the rule file.
export const onFault = (listener) => faultListeners.push(listener);

async function replyTo(name, body) {
  try {
    const response = await fetch(url(name), { method: "POST", body: JSON.stringify(body) });
    if (!response.ok) return { error: await response.text() };
    if (response.headers.get("content-type").includes("json")) return await response.json();
    return { cells: new Int32Array(await response.arrayBuffer()) };
  } catch {
    return { error: "the server does not answer" };
  }
}

addEventListener("pagehide", () => navigator.sendBeacon(url("leave"), JSON.stringify({ tab })));
addEventListener("pageshow", (event) => event.persisted && location.reload());
