// Makes runs, previews them, and tells the reviewer what came of them.

import { api } from "./api.js";
import { fill, h, list, plural, prose, tag } from "./dom.js";

const notice = document.querySelector("#notice");
const undoable = [];
const [PAUSE, WHEN_BUSY] = [150, 2000];
let previewing = Promise.resolve();

export function effects({ changes }) {
  return [
    [changes.records_replayed, "record leaves the quarantine", "records leave the quarantine"],
    [changes.entities_added, "entity added", "entities added"],
    [changes.entities_merged, "entity merged away", "entities merged away"],
    [changes.entities_lost, "entity removed", "entities removed"],
    [changes.facts_added, "fact added", "facts added"],
    [changes.facts_lost, "fact closed or removed", "facts closed or removed"],
    [changes.facts_untyped, "fact becomes a plain link", "facts become plain links"],
  ].filter(([count]) => count).map((words) => plural(...words));
}

export function decided(run, most = 3) {
  const subjects = run.decisions.map(({ kind, subject }) => `${kind} ${subject}`);
  return subjects.length > most ? [...subjects.slice(0, most), `and ${subjects.length - most} more`] : subjects;
}

export function tell(tone, lines, ...buttons) {
  const close = h("button", { onclick: dismiss, ariaLabel: "Dismiss" }, "×");
  fill(notice, h("div", lines.map((line) => h("div", prose(line)))), buttons, close);
  Object.assign(notice, { hidden: false, className: tone });
}

export const dismiss = () => (notice.hidden = true);
export const reload = () => dispatchEvent(new Event("reload"));

/** Makes a run and reports it. Resolves to the run, or to the error that it has shown. */
export async function change(path, body, item) {
  await previewing;
  try {
    const run = await api(path, body);
    const canUndo = run.kind !== "undo" && run.decisions.length > 0;
    if (canUndo) undoable.push({ run: run.run, item });
    const summary = `Run ${run.run}: ${[...decided(run), ...effects(run)].join("; ") || "nothing changed"}`;
    tell(run.warnings.length ? "warn" : "pass", [summary, ...run.warnings], canUndo && h("button", { onclick: undoLast }, "Undo"));
    return run;
  } catch (error) {
    const cause = error.status === 503 ? "The store was busy, so nothing was recorded. Try again." : error.message;
    tell("fail", [cause, !error.status && "Your change may have been recorded all the same: see Runs."].filter(Boolean));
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

/**
 * An element that shows what a request would do. `show` resolves to the dry run, unless it failed or a newer one came.
 * A dry run takes the store's lock, so one goes at a time, and only the newest goes at all.
 */
export function preview(lead) {
  const element = h("div.effect", { ariaLive: "polite", tabIndex: 0 });
  let asked = 0;

  function show(path, body, wait = PAUSE) {
    const turn = ++asked;
    if (wait === PAUSE) fill(element, h("span.soft", path ? "Working out what this would do…" : ""));
    const ask = async () => {
      if (!path || turn !== asked || !element.isConnected) return null;
      const run = await api(path, { ...body, dry_run: true }).catch((error) => error);
      if (turn !== asked) return null;
      fill(element, run instanceof Error ? h("span.fail", prose(run.message)) : described(lead, run));
      return run;
    };
    return new Promise((resolve) => setTimeout(resolve, wait))
      .then(() => (previewing = previewing.then(ask)))
      .then((run) => (run?.status === 503 ? show(path, body, WHEN_BUSY) : run instanceof Error ? null : run));
  }

  return { element, show };
}

function described(lead, run) {
  const all = decided(run, Infinity);
  return [
    run.warnings.map((text) => h("p.warn", prose(text))),
    h("b", `${lead} `), all.length > 1 ? `make ${plural(all.length, "decision")} ` : `${all[0] ?? "change nothing"} `,
    effects(run).map((text) => tag(text, "accent")),
    all.length > 1 && list(all),
  ];
}
