// The ontology: its tree of types, and its relations.

import { api } from "./api.js";
import { bar, h, heading, link, number, plural, some, table, tag } from "./dom.js";

const MOST_OPEN = 300;

export async function namesOf(kind) {
  const { types = [], relations = [] } = (await api("store/taxonomy")).ontology;
  const properties = [...types, ...relations].flatMap((one) => one.properties ?? []);
  return [...new Set({ type: [{ name: "Thing" }, ...types], relation: relations, property: properties }[kind].map(({ name }) => name))];
}

export async function taxonomy() {
  const { ontology: { types = [], relations = [], version }, by_types: sets, facts } = await api("store/taxonomy");
  const parents = new Map(types.map((type) => [type.name, type.parents?.length ? type.parents : ["Thing"]]));
  const under = Map.groupBy(types.flatMap((type) => parents.get(type.name).map((parent) => [parent, type])), ([parent]) => parent);
  const totals = new Map();
  for (const [own, count] of sets) {
    const family = new Set(["Thing", ...own]); // an entity counts once, however many of its types lie under one
    for (const name of family) parents.get(name)?.forEach((parent) => family.add(parent));
    for (const name of family) totals.set(name, (totals.get(name) ?? 0) + count);
  }
  const total = (name) => totals.get(name) ?? 0;

  // A branch is built when it is first opened, so a large ontology costs only what is looked at.
  function branch(type, open) {
    const below = (under.get(type.name) ?? []).map(([, one]) => one).sort((a, b) => total(b.name) - total(a.name) || a.name.localeCompare(b.name));
    const children = h("div.branch");
    const toggle = h("button.toggle", { ariaLabel: `Subtypes of ${type.name}`, onclick: () => unfold(children.hidden) });
    const unfold = (shown) => {
      if (shown && !children.firstChild) children.append(...below.map((child) => branch(child, types.length < MOST_OPEN && total(child.name) > 0)));
      [children.hidden, toggle.ariaExpanded] = [!shown, shown];
    };
    unfold(open);
    return h("div",
      h("div.type", below.length ? toggle : h("span.toggle"), h("span.name", link("element", type.name), notes(type)),
        h("span.count", number(total(type.name))), bar(0, total(type.name) / (total("Thing") || 1))),
      children);
  }

  const used = (relation) => (Object.hasOwn(facts, relation.name) ? facts[relation.name] : 0);
  return h("div.page",
    heading("Ontology", `version ${version}: ${plural(types.length, "type")}, ${plural(relations.length, "relation")}. A count includes subtypes.`),
    h("div.card", branch({ name: "Thing" }, true)),
    h("h2", "Relations"),
    table(["Relation", "Ends", "Facts"], relations.toSorted((a, b) => used(b) - used(a))
      .map((one) => [[h("code", link("element", one.name)), notes(one)], ends(one), number(used(one))])));
}

export const ends = (relation) => some((relation.endpoints ?? []).map((pair) => pair.join(" → ")), 4) || "any ends";

function notes({ origin, deprecated, single_valued: single, aliases = [], properties = [] }) {
  return [
    origin === "promoted" && tag("promoted", "accent"), deprecated && tag("deprecated", "warn"), single && tag("single-valued"),
    aliases.length > 0 && h("span.soft", ` also ${some(aliases)}`),
    properties.length > 0 && h("span.soft", ` has ${some(properties.map(({ name }) => name), 6)}`),
  ];
}
