// The first page: how the store is, and what to do next.

import { api } from "./api.js";
import { figure, h, heading, later, link, list, number, percent, plural, table, tag } from "./dom.js";
import { checks } from "./runs.js";

export async function overview() {
  const store = await api("store/overview");
  const [last] = store.last;
  const linked = store.trend.findLast((run) => run.in !== null);
  return h("div.page",
    heading("Overview", `after run ${store.run}, ${new Date(store.at).toLocaleString()}`),
    h("div.card.figures",
      figure(number(store.entities), "entities"), figure(number(store.facts), "facts"),
      linked && figure(percent(linked.in), `of run ${linked.run}'s edges linked`),
      store.facts > 0 && figure(percent(store.typed / store.facts), "of facts typed"),
      store.has_questions && later(api("store/retrieval"), ({ raw, governed }) =>
        figure(governed.mean.toFixed(3), `recall; ${raw.mean.toFixed(3)} before governing`))),
    h("h2", "What to do next"), h("div.card", steps(store, last)),
    h("h2", "Health"),
    h("div.card",
      h("p", "A run's gate judges what that run changed. The whole store can warn of older faults while every run passes."),
      last && [h("h3", link("run", last.run, `Run ${last.run}`), " ", tag(last.health.status, last.health.status)), checks(last.health)],
      onRequest("Check the whole store", () => api("store/health"), (health) => [h("h3", "The whole store ", tag(health.status, health.status)), checks(health)])),
    store.trend.length > 1 && [h("h2", "The last ingestions"), trend(store.trend)],
    Object.entries(store.targets).map(([target, run]) => [
      h("h2", "The next clean"),
      h("div.card", h("p", h("code", target)), onRequest("Show the plan", () => api(`store/runs/${run}/plan`, {}), plan)),
    ]));
}

function steps(store, last) {
  const found = [
    last?.status === "blocked" && link("run", last.run, `See why run ${last.run} was blocked`),
    store.open_items > 0 && link("queue", "", `Answer ${plural(store.open_items, "question")}`),
    store.quarantined > 0 && link("quarantine", "", `Free ${plural(store.quarantined, "record that waits", "records that wait")}`),
    store.typed < store.facts && link("quarantine", "", `Give a relation to ${plural(store.facts - store.typed, "plain link")}`),
  ].filter(Boolean);
  return list(found) || "Nothing needs you.";
}

function trend(runs) {
  return h("div.card.trend", runs.map((run) => {
    const said = `Run ${run.run}: ${run.status}${run.in === null ? "" : `, ${percent(run.in)} of edges linked, ${percent(run.typed ?? 0)} typed`}`;
    const column = h(`i.${run.status}`);
    column.style.height = `${8 + 92 * (run.in ?? 1)}%`;
    return h("a", { href: `#run/${run.run}`, title: said, ariaLabel: said }, h("span", column), run.run);
  }), h("p.soft", "The height is the share of the run's new edges that were linked, and the colour is the gate's verdict."));
}

/** For what reads the whole store or a target. */
function onRequest(label, request, show) {
  const button = h("button", { onclick: () => button.replaceWith(later(request(), show)) }, label);
  return h("div.spaced", button);
}

function plan(report) {
  if (report.status === "blocked") return [h("p.fail", "The gate would block it."), checks(report.run.health)];
  const count = (what) => `${number(report[what][0])} → ${number(report[what][1])} ${what}`;
  const rows = [
    ...report.merges.map(({ into, names }) => ["merge", `${names.join(" | ")} → ${into}`]),
    ...report.splits.map((name) => ["split off", name]),
    ...report.retypings.map((one) => [one.applied ? "retype" : "only with --retype", `${one.old} → ${one.new} (${number(one.rows)})`]),
  ];
  return [
    h("p", report.status === "unchanged" ? "It would change nothing." : `${count("nodes")}, ${count("edges")}`),
    rows.length > 0 && table(["Change", "Of"], rows.slice(0, 200)),
  ];
}
