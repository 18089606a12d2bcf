// Questions to the server.

import { chosenGame } from "./address.js";

const token = new URLSearchParams(location.search).get("token");
const tab = crypto.randomUUID();
const url = (name) => `/api/${name}?${new URLSearchParams({ token, tab })}`;
const latest = new Map();
// By question, the latest error that names a line of the rule file.
const faults = new Map();
let showFault = () => {};
// These go with every question.
let context = {};

export async function get(name) {
  const response = await fetch(url(name));
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

export function setContext(fields) {
  context = fields;
}

// Gives a record, which may have an `error`, or a table's `cells`. It gives null if a later
// question of the same name, or another game, has made the answer stale.
export async function ask(name, details = {}) {
  if (details.leaves) [...latest.keys()].forEach(forget);
  forget(name);
  const ticket = {};
  latest.set(name, ticket);
  const reply = await replyTo(name, { tab, game: chosenGame(), ...context, ...details });
  if (latest.get(name) !== ticket || reply.stale) return null;
  // A law is also sought at positions that the rule may not be meant for.
  if (name === "describe" ? reply.error : reply.line && name !== "law") setFault(name, reply);
  if (reply.fault) setFault(name, reply.fault);
  return reply;
}

export function forget(name) {
  latest.delete(name);
  setFault(name, null);
}

export function setFault(name, fault) {
  if (fault?.error === faults.get(name)?.error) return;
  if (fault) faults.set(name, fault);
  else faults.delete(name);
  showFault([...faults.values()].at(-1));
}

// The listener gets the latest fault that still stands, if there is one.
export const onFault = (listener) => (showFault = listener);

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
