// Decisions, each with its evidence and its undo.

import { act, just } from "./act.js";
import { h, link, list, prose, table } from "./dom.js";
import { signals } from "./evidence.js";

export function decisions(made) {
  return table(["Decision", "By", "Stands"], made.map((one) => [
    h("details", h("summary", h("b", one.decision), ` ${one.subject} `, h("span.soft", prose(one.reason))), evidence(one.evidence)),
    [one.actor || one.by, ", ", link("run", one.run, `run ${one.run}`)],
    one.ended_in_run
      ? link("run", one.ended_in_run, `ended in run ${one.ended_in_run}`)
      : act("Undo", `Undo ${one.id}: ${one.decision} ${one.subject}`, just(`review/decisions/${one.id}/undo`)),
  ]));
}

function evidence({ signals: weighed = [], ...rest }) {
  const text = (value) => (Array.isArray(value) ? value.map(text).join(" | ") : value instanceof Object ? JSON.stringify(value) : `${value}`);
  const said = Object.entries(rest).filter(([, value]) => value !== null && text(value));
  const lines = list(said.map(([key, value]) => [h("span.soft", `${key.replaceAll("_", " ")}: `), text(value)]));
  return [lines, weighed.length > 0 && signals(weighed), !lines && !weighed.length && h("p.soft", "It rests on its reason alone.")];
}
