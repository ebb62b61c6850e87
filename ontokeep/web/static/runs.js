// The runs, and one run with all its decisions.

import { act, just } from "./act.js";
import { api, get } from "./api.js";
import { decided, effects } from "./changes.js";
import { decisions } from "./decisions.js";
import { h, heading, link, list, number, paged, percent, plural, prose, table, tag } from "./dom.js";

const PAGE = 25;
const BY_PEOPLE = ["review", "merge", "split", "choose", "edit"];

const verdict = (one) => [
  tag(one.status === "blocked" ? "blocked" : one.health.status, one.health.status),
  one.undone_in && tag(`undone in run ${one.undone_in}`, "warn"),
];
const subject = (one) => decided(one, 1).join(" ");
const about = (one) => one.target || one.files.map(([file]) => file).slice(0, 2).join(", ") || subject(one) || one.reason;
const signed = (one) => `${one.actor} · ${new Date(one.at).toLocaleString()}`;

export function runs() {
  return h("div.page", heading("Runs", "the newest first; a run's gate judges only what that run changed"), paged(PAGE, async (offset) => {
    const found = await get("store/runs", { limit: PAGE, offset });
    const rows = found.runs.map((one) => [link("run", one.run, `Run ${one.run}`), [tag(one.kind), about(one)], verdict(one), signed(one)]);
    return { content: table(["Run", "Did", "Gate", "By"], rows), more: found.next !== null };
  }));
}

export async function run(id) {
  const path = `store/runs/${encodeURIComponent(id)}`;
  const [one, { kinds, kind }] = await Promise.all([api(path), get(`${path}/decisions`, { limit: 1 })]);
  const { nodes, edges, ...fates } = one.records;
  const counts = [
    nodes > 0 && plural(nodes, "node"), edges > 0 && plural(edges, "edge"),
    ...Object.entries(fates).map(([fate, count]) => count > 0 && `${number(count)} ${fate}`),
    one.edges_in !== null && `${percent(one.edges_in)} of edges linked`, one.edges_typed !== null && `${percent(one.edges_typed)} typed`,
    ...effects(one),
  ].filter(Boolean);
  const chosen = h("select", { ariaLabel: "Kind of decision", onchange: () => pages.turn(0) },
    Object.entries(kinds).map(([value, count]) => h("option", { value, selected: value === kind }, `${value} (${number(count)})`)));
  const pages = kind && paged(PAGE, async (offset) => {
    const found = await get(`${path}/decisions`, { kind: chosen.value, limit: PAGE, offset });
    return { content: decisions(found.decisions), total: found.kinds[found.kind] };
  });
  const canUndo = BY_PEOPLE.includes(one.kind) && one.status === "published" && kind && !one.undone_in;
  return h("div.page",
    heading(`Run ${one.run}`, [tag(one.kind), verdict(one), ` ${signed(one)}`]),
    h("div.card", h("p", about(one)), one.reason && h("p.soft", one.reason), h("p", counts.map((text) => tag(text))),
      list(one.warnings.map((warning) => [tag("warning", "warn"), " ", prose(warning)])), checks(one.health),
      canUndo && h("p.row", act("Undo this run", `Undo run ${one.run}`, just(`review/runs/${one.run}/undo`)))),
    kind && [h("h2", plural(Object.values(kinds).reduce((a, b) => a + b), "decision")), h("p.row", chosen), pages]);
}

export function checks(health) {
  const failed = health.checks.filter((check) => check.status !== "pass");
  return [
    h("p.soft", `${health.checks.length - failed.length} of ${plural(health.checks.length, "check")} pass.`),
    failed.map((check) => h("details",
      h("summary", tag(check.code, check.status), " ", prose(check.problem || check.message)),
      list(check.offenders), h("p.soft", prose(check.remedy)))),
  ];
}
