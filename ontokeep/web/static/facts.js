// An entity's facts, filtered and a page at a time.

import { get } from "./api.js";
import { bar, h, link, number, paged, period, some, table, tag } from "./dom.js";

const PAGE = 15;

export function facts(one) {
  const again = () => pages.turn(0);
  const relation = h("select", { ariaLabel: "Relation", onchange: again },
    h("option", { value: "" }, "Every relation"),
    one.relations.map(([value, count]) => h("option", { value }, `${value} (${number(count)})`)));
  const text = h("input", { type: "search", ariaLabel: "Filter by the other end", placeholder: "Filter by the other end", oninput: again });
  const pages = paged(PAGE, async (offset) => {
    const found = await get("store/facts", { name: one.id, relation: relation.value, text: text.value, offset, limit: PAGE });
    return { total: found.total, content: factTable(found.facts, one.id) };
  });
  return [h("p.row", relation, text), pages];
}

/** Without an entity, both ends are named. */
export function factTable(shown, entity) {
  const moments = shown.flatMap((fact) => [fact.valid_from, fact.valid_to]).map(Date.parse).filter(Number.isFinite);
  const [first, last] = [Math.min(...moments), Math.max(...moments)];
  const at = (date, open) => (Number.isFinite(Date.parse(date)) ? 0.08 + (0.8 * (Date.parse(date) - first)) / (last - first || 1) : open);
  const end = (fact, side) => fact[side] !== entity && link("entity", fact[side], fact[`${side}_name`]);
  const window = (fact) => period(fact) && [period(fact), bar(at(fact.valid_from, 0), at(fact.valid_to, 1), fact.valid_to ? "soft" : "accent")];
  return table(["Fact", ...(moments.length ? ["True"] : []), ...(entity ? ["Sources"] : [])], shown.map((fact) => [
    [end(fact, "from"), fact.from !== entity && " → ", h("code", link("element", fact.type)), fact.to !== entity && " → ", end(fact, "to"),
      fact.properties.phrase && tag(fact.properties.phrase), fact.disputed && tag("disputed", "warn"),
      fact.context.length > 0 && h("p.soft.clipped", fact.context[0])],
    ...(moments.length ? [window(fact)] : []),
    ...(entity ? [h("span.soft", some(fact.sources, 2))] : []),
  ]));
}
