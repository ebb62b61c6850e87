// One item's evidence: two entities side by side, or a candidate beside its records.

import { bar, entityLink, h, list, number, plural, tag } from "./dom.js";

const quote = ({ name, source, context }) =>
  h("blockquote", context && h("p.clipped", { title: context }, context), h("cite", h("b", name), ` in ${source}`));
const part = (title, content) => content && [h("h4", title), content];
const figure = (count, what) => h("div", h("b", number(count)), h("span.soft", what));

function side(entity) {
  return h("section.card",
    h("h3", entityLink(entity.id, entity.name), " ", entity.types.map((type) => tag(type))),
    h("p.soft", `${plural(entity.mentions, "mention")}, ${plural(entity.fact_count, "fact")}`),
    part("Spellings", entity.spellings.length > 1 && h("p", entity.spellings.join(" · "))),
    entity.quotes.map(quote),
    part("Properties", list(entity.values)),
    part("Facts", list(entity.facts)));
}

function signals(item) {
  const most = 2 * Math.max(...item.signals.map(({ weight }) => Math.abs(weight)), 0.01);
  return h("section.card.wide", h("h4", "For and against"), h("div.signals", item.signals.map((one) => [
    h("span", one.signal),
    h("span.soft", [one.left, one.right].filter(Boolean).join(" / ")),
    one.weight < 0 ? bar(0.5 + one.weight / most, 0.5, "fail") : bar(0.5, 0.5 + one.weight / most, "pass"),
    h("code", one.weight.toFixed(2)),
  ])));
}

function candidate(item) {
  const counts = [["things", "thing"], ["sources", "source"], ["edges", "edge"]].filter(([key]) => key in item);
  return [
    h("section.card",
      h("div.figures", counts.map(([key, one]) => figure(item[key], item[key] === 1 ? one : key))),
      part("Spellings", item.spellings && h("p", item.spellings.join(" · "))),
      part(item.mapping ? "Elements" : "Examples", list(item.examples))),
    item.quotes.length > 0 && h("section.card", h("h4", "In the sources"), item.quotes.slice(0, 5).map(quote)),
  ];
}

export function advice({ verdict, target, reason, model }) {
  const where = target ? ` ${verdict === "alias" ? "of" : "under"} ${target}` : "";
  return h("p.advice", h("b", verdict === "unsure" ? `${model} is unsure.` : `${model} advises: ${verdict}${where}.`), ` ${reason}`);
}

export function evidence(item) {
  if (item.settled) return h("p.card", item.settled);
  return h("div.sides", item.sides ? [item.sides.map(side), item.signals.length > 0 && signals(item)] : candidate(item));
}
