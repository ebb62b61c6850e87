// Talks to the server, and tells the reviewer what came of it.

import { fill, h, plural } from "./dom.js";

const notice = document.querySelector("#notice");
const signIn = document.querySelector("#sign-in");
const undoable = [];
const GOOD_NEWS_LASTS = 8000;
let fading = 0;

export async function api(path, body) {
  const token = sessionStorage.getItem("token");
  const response = await fetch(`api/${path}`, {
    method: body ? "POST" : "GET",
    body: body && JSON.stringify(body),
    headers: {
      "Content-Type": "application/json",
      "X-Ontokeep-Actor": encodeURIComponent(document.querySelector("#actor").value),
      ...(token && { Authorization: `Bearer ${token}` }),
    },
  }).catch(() => Promise.reject(new Error("The server does not answer. Is `ontokeep serve` still running?")));
  if (response.status === 401) {
    if (!signIn.open) signIn.showModal();
    await new Promise((resolve) => signIn.addEventListener("close", resolve, { once: true }));
    sessionStorage.setItem("token", signIn.querySelector("input").value);
    return api(path, body);
  }
  if (response.ok) return response.json();
  const found = await response.json().catch(() => null);
  const message = found?.error.message ?? `The server failed with status ${response.status}; see its log.`;
  throw Object.assign(new Error(message), { status: response.status });
}

export function effects({ changes }) {
  return [
    [changes.records_replayed, "record leaves the quarantine", "records leave the quarantine"],
    [changes.entities_added, "entity added", "entities added"],
    [changes.entities_merged, "entity merged away", "entities merged away"],
    [changes.entities_lost, "entity removed", "entities removed"],
    [changes.facts_added, "fact added", "facts added"],
    [changes.facts_lost, "fact closed or removed", "facts closed or removed"],
  ].filter(([count]) => count).map((words) => plural(...words));
}

export function decided(run, most = 3) {
  const subjects = run.decisions.map(({ kind, subject }) => `${kind} ${subject}`);
  return subjects.length > most ? [...subjects.slice(0, most), `and ${subjects.length - most} more`] : subjects;
}

export function tell(tone, lines, ...buttons) {
  const close = h("button", { onclick: () => (notice.hidden = true), ariaLabel: "Dismiss" }, "×");
  fill(notice, h("div", lines.map((line) => h("div", line))), buttons, close);
  Object.assign(notice, { hidden: false, className: tone });
  clearTimeout(fading);
  if (tone === "pass") fading = setTimeout(() => (notice.hidden = true), GOOD_NEWS_LASTS);
}

/** Makes a run and reports it. Resolves to the run, or to the error that it has shown. */
export async function change(path, body, item) {
  try {
    const run = await api(path, body);
    const canUndo = run.kind !== "undo" && run.decisions.length > 0;
    if (canUndo) undoable.push({ run: run.run, item });
    const summary = `Run ${run.run}: ${[...decided(run), ...effects(run)].join("; ") || "nothing changed"}`;
    const button = canUndo && h("button", { onclick: undoLast }, "Undo", h("kbd", "u"));
    tell(run.warnings.length ? "warn" : "pass", [summary, ...run.warnings], button);
    return run;
  } catch (error) {
    tell("fail", [error.message]);
    return error;
  }
}

export async function undoLast() {
  const last = undoable.pop();
  if (!last) return tell("warn", ["There is nothing to undo here. Earlier decisions are under Runs."]);
  const outcome = await change(`review/runs/${last.run}/undo`, {});
  if (outcome instanceof Error && !(outcome.status < 500)) undoable.push(last);
  if (last.item && location.hash.startsWith("#queue")) history.replaceState(null, "", `#queue/${last.item}`);
  reload();
}

export const reload = () => dispatchEvent(new Event("hashchange"));
