// One item's evidence: two entities side by side, or a candidate beside its records.

import { bar, figure, h, link, list, number, plural, tag, text } from "./dom.js";

const quote = ({ name, source, context }) =>
  h("blockquote", context && h("p.clipped", { title: context }, context), h("cite", h("b", name), ` in ${source}`));
const part = (title, content) => content && [h("p.label", title), content];

function side(entity) {
  return h("section.card",
    h("h2", link("entity", entity.id, entity.name), " ", entity.types.map((type) => tag(type))),
    h("p.soft", `${plural(entity.mentions, "mention")}, ${plural(entity.fact_count, "fact")}`),
    part("Spellings", entity.spellings.length > 1 && h("p", entity.spellings.join(" · "))),
    entity.quotes.map(quote),
    part("Properties", list(entity.values)),
    part("Facts", list(entity.facts)));
}

export function signals(weighed) {
  const most = 2 * Math.max(...weighed.map(({ weight }) => Math.abs(weight)), 0.01);
  return h("div.signals", weighed.map((one) => [
    h("span", one.signal),
    h("span.soft", [one.left, one.right].filter(Boolean).join(" / ")),
    one.weight < 0 ? bar(0.5 + one.weight / most, 0.5, "fail") : bar(0.5, 0.5 + one.weight / most, "pass"),
    h("code", one.weight.toFixed(2)),
  ]));
}

const balance = (weighed) => weighed.length > 0 && h("section.card.wide", part("For and against", signals(weighed)));

function mapping({ mapping: one }) {
  const element = (end) => h("section.card", h("h2", one[`${end}_label`] || one[`${end}_id`], " ", tag(one.kind)), h("p", h("code", one[`${end}_id`])));
  const meaning = { "skos:broadMatch": "a kind of", "skos:narrowMatch": "broader than" }[one.predicate_id] ?? "the same as";
  return [
    h("p.wide", `Is the first ${meaning} the second? `, one.conflict && h("span.fail", one.conflict)),
    element("subject"), element("object"),
    balance(one.evidence.map(({ signal, value, weight }) => ({ signal, left: value.toFixed(2), weight }))),
  ];
}

function conflict(item) {
  const value = (title, { value: said, source }) => h("section.card", part(title, [h("h2", text(said)), h("p.soft", source)]));
  return [value("The master says; rejecting keeps this", item.master), value("Another source says; accepting shows this", item.other),
    h("p.wide", link("entity", item.entity, "See the entity"))];
}

const linking = (item) => [h("section.card", part("This mention waits; accepting links it to the entity", item.quotes.map(quote))), side(item.known)];

function candidate(item) {
  const counts = [["things", "thing"], ["sources", "source"], ["edges", "edge"]].filter(([key]) => key in item);
  return [
    h("section.card",
      h("div.figures", counts.map(([key, one]) => figure(number(item[key]), item[key] === 1 ? one : key))),
      part("Spellings", item.spellings && h("p", item.spellings.join(" · "))),
      part("Examples", list(item.examples))),
    item.quotes.length > 0 && h("section.card", h("p.label", "In the sources"), item.quotes.slice(0, 5).map(quote)),
  ];
}

export function advice({ verdict, target, reason, model }) {
  const where = target ? ` ${verdict === "accept" ? "under" : "of"} ${target}` : "";
  return h("p.advice", h("b", verdict === "unsure" ? `${model} is unsure.` : `${model} advises: ${verdict}${where}.`), ` ${reason}`);
}

export function evidence(item) {
  if (item.settled) return h("p.card", item.settled);
  return h("div.sides", item.sides ? [item.sides.map(side), balance(item.signals)] : ({ mapping, conflict, link: linking }[item.kind] ?? candidate)(item));
}
