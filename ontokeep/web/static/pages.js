// The taxonomy, the quarantine and the runs.

import { api, change, decided, effects, reload } from "./api.js";
import { bar, h, heading, list, number, pager, plural, table, tag } from "./dom.js";

const PAGE = 100;
const MOST_OPEN = 300;

export async function taxonomy() {
  const { ontology: { types = [], relations = [], version }, counts } = await api("store/taxonomy");
  const own = new Map(Object.entries(counts));
  const under = Map.groupBy(types.flatMap((type) => (type.parents?.length ? type.parents : ["Thing"]).map((parent) => [parent, type])), ([parent]) => parent);
  const children = (name) => (under.get(name) ?? []).map(([, type]) => type);
  const totals = new Map();
  const total = (name) => {
    if (!totals.has(name)) {
      const family = new Set([name]);
      for (const member of family) children(member).forEach((child) => family.add(child.name));
      totals.set(name, [...family].reduce((sum, member) => sum + (own.get(member) ?? 0), 0));
    }
    return totals.get(name);
  };

  // A branch is built when it is first opened, so a large ontology costs only what is looked at.
  function branch(type, open) {
    const below = children(type.name).sort((a, b) => total(b.name) - total(a.name) || a.name.localeCompare(b.name));
    const count = own.get(type.name) ?? 0;
    const line = [
      h("span.name", h(total(type.name) ? "b" : "span", type.name), notes(type)),
      h("span.soft", count > 0 && count < total(type.name) && `${number(count)} itself`),
      h("span.count", number(total(type.name))),
      bar(0, total(type.name) / (total("Thing") || 1)),
    ];
    if (!below.length) return h("div.type", line);
    const details = h("details", { open }, h("summary.type", line));
    const build = () => details.children.length === 1 &&
      details.append(h("div.branch", below.map((child) => branch(child, types.length < MOST_OPEN && total(child.name) > 0))));
    details.ontoggle = build;
    if (open) build();
    return details;
  }

  const ends = (relation) => (relation.endpoints ?? []).map((pair) => pair.join(" → ")).join(", ") || "any ends";
  return h("div.page",
    heading("Taxonomy", `version ${version}: ${plural(types.length, "type")}, ${plural(relations.length, "relation")}. A count includes subtypes.`),
    h("div.card", branch({ name: "Thing" }, true)),
    h("h2", "Relations"),
    table(["Relation", "Ends"], relations.map((one) => [[h("code", one.name), notes(one)], ends(one)])));
}

function notes({ origin, deprecated, single_valued: single, aliases = [], properties = [] }) {
  return [
    origin === "promoted" && tag("promoted", "accent"), deprecated && tag("deprecated", "warn"), single && tag("single-valued"),
    aliases.length > 0 && h("span.soft", ` also ${aliases.join(", ")}`),
    properties.length > 0 && h("span.soft", ` has ${properties.map(({ name }) => name).join(", ")}`),
  ];
}

export async function quarantine(from) {
  const offset = Number(from) || 0;
  const { groups, next } = await api(`store/quarantine?limit=${PAGE}&offset=${offset}`);
  const rows = groups.map((group) => [
    number(group.records),
    [h("b", group.name), h("p", tag(group.reason))],
    [group.why, h("p.soft.clipped", group.examples.slice(0, 3).join(" · "))],
    group.rejected ? tag("rejected", "fail") : group.item && h("a.short", { href: `#queue/${group.item}` }, `Review ${group.item}`),
  ]);
  return h("div.page",
    heading("Quarantine", "what waits and why, the largest causes first"),
    groups.length ? table(["Records", "Waiting for", "Why", ""], rows) : h("p.card.empty", "Nothing waits."),
    pager("quarantine", offset, PAGE, next));
}

export async function runs(from) {
  const offset = Number(from) || 0;
  const found = await api(`store/runs?limit=${PAGE}&offset=${offset}`);
  return h("div.page",
    heading("Runs", "the newest first"),
    found.runs.map((one, at) => run(one, at === 0)),
    pager("runs", offset, PAGE, found.next));
}

function run(one, open) {
  const { checks, status } = one.health;
  const read = Object.entries(one.records).filter(([, count]) => count).map(([what, count]) => `${number(count)} ${what}`);
  const typed = one.edges_typed === null ? "" : `, ${Math.round(100 * one.edges_typed)}% typed`;
  const edges = one.edges_in === null ? [] : [`${Math.round(100 * one.edges_in)}% of edges went in${typed}`];
  const failed = checks.filter((check) => check.status !== "pass");
  const canUndo = ["review", "merge", "split"].includes(one.kind) && one.status === "published" && one.decisions.length > 0;
  return h("details.card.run", { open },
    h("summary",
      h("b", `Run ${one.run}`), tag(one.kind), tag(one.status === "blocked" ? "blocked" : status, status),
      h("span.name", one.reason || one.files.map(([file]) => file).slice(0, 2).join(", ") || decided(one, 1).join(" ")),
      h("span.soft", `${one.actor} · ${new Date(one.at).toLocaleString()}`)),
    h("p", [...read, ...edges, ...effects(one)].map((text) => tag(text))),
    one.decisions.length > 0 && [h("h4", "Decisions"), list(decided(one, 12))],
    h("h4", `Health: ${checks.length - failed.length} of ${plural(checks.length, "check")} pass`),
    list([
      ...failed.map((check) => [tag(check.code, check.status), ` ${check.message}. `, h("span.soft", check.remedy)]),
      ...one.warnings.map((warning) => [tag("warning", "warn"), ` ${warning}`]),
    ]),
    canUndo && h("p", h("button", { onclick: () => change(`review/runs/${one.run}/undo`, {}).then(reload) }, "Undo this run")));
}
