// What waits, why, and the remedy.

import { act, just, named } from "./act.js";
import { get } from "./api.js";
import { h, heading, link, list, paged, plural, prose, tag, text } from "./dom.js";
import { namesOf } from "./taxonomy.js";

const PAGE = 30;
const WAITING = { record: "record", label: "type label", property: "value", relation: "plain link" };
const sentence = (text) => `${text.charAt(0).toUpperCase()}${text.slice(1)}. `;

export function quarantine() {
  return h("div.page", heading("Quarantine", "what waits and why, the largest causes first"), paged(PAGE, async (offset) => {
    const { groups, next } = await get("store/quarantine", { limit: PAGE, offset });
    return { content: groups.length ? groups.map(row) : h("p.card.empty", "Nothing waits."), more: next !== null };
  }));
}

function row(group) {
  return h("section.card.run",
    h("h2", group.name || group.reason.replace("-", " "), " ", tag(plural(group.records, WAITING[group.part])), group.rejected && tag("rejected", "fail")),
    h("p", prose([group.cause, group.why].filter(Boolean).map(sentence).join("") + group.remedy)),
    h("p.soft.clipped", group.examples.slice(0, 3).join(" | ")),
    h("p.row", remedies(group)));
}

function remedies({ name, reason, part, key, item, rejected }) {
  if (rejected) return link("element", name, "See the rejection, or undo it");
  const kind = { "unknown-type": "type", "ambiguous-type": "type", "unknown-relation": "relation" }[reason] ?? (reason === "debris" && part === "label" && "type");
  const path = `review/candidates/${key}/admit`;
  const placed = named("Parent (optional)", () => namesOf("type"), (parent) => [path, { parent }], { optional: true });
  const alias = (known, inverse) => ["review/ontology/alias", { name: known, to: name, inverse }];
  return [
    key && act(reason.startsWith("unknown") ? "Add…" : "Allow…", `Admit ${name}`, reason === "unknown-type" ? placed : just(path)),
    kind && act("It means…", `Say what ${name} means`, named(`Known ${kind}`, () => namesOf(kind), alias, { swappable: kind === "relation" })),
    item && link("queue", item, `Review ${item}`),
  ];
}

export async function record(id) {
  const one = await get("store/record", { id });
  return h("div.page",
    heading(one.record.name ?? id, ["a record of ", link("run", one.arrived_in_run, `run ${one.arrived_in_run}`)]),
    h("div.card", one.waits.map((why) => h("p", `It waits: ${why.split(": ").slice(1).join(": ")}.`)),
      one.entity ? link("entity", one.entity, "See its entity") : link("quarantine", "", "See the remedy in the quarantine")),
    h("h2", "As it arrived"),
    h("div.card", list(Object.entries(one.record).map(([key, value]) => [h("span.soft", `${key}: `), text(value)]))));
}
