// An entity: its spellings and sources, its facts in time, and the decisions that made it one.

import { api, change, reload } from "./api.js";
import { bar, entityLink, h, heading, list, plural, table, tag } from "./dom.js";

const MOST = 300;
const some = (names, most = 3) => names.slice(0, most).join(", ") + (names.length > most ? ` and ${names.length - most} more` : "");
const shown = (value) => (typeof value === "string" ? value : JSON.stringify(value));
const period = ({ valid_from: from, valid_to: to }) => [from && `from ${from}`, to && `until ${to}`].filter(Boolean).join(" ");

export async function entity(name) {
  const found = await api(`store/entities?name=${encodeURIComponent(name)}`);
  if (found.length > 1) {
    const rows = found.map((one) => [entityLink(one.id, one.name), one.types.join(", "), one.mentions.length]);
    return h("div.page", heading(name, plural(found.length, "entity", "entities")), table(["Name", "Types", "Mentions"], rows));
  }
  const [one] = found;
  const values = Object.entries(one.properties).map(([key, value]) => {
    const others = (one.values?.[key] ?? []).filter((other) => shown(other.value) !== shown(value));
    return [key, shown(value), list(others.map((other) => `${shown(other.value)} ${period(other)} (${some(other.sources)})`))];
  });
  return h("div.page",
    heading(one.name, [one.types.map((type) => tag(type, "accent")), ` ${one.id}, as known after run ${one.run}`]),
    h("h2", "Spellings and sources"), mentions(one),
    values.length > 0 && [h("h2", "Properties"), table(["Property", "Value", "Also"], values)],
    h("h2", "Timeline"), one.facts.length ? timeline(one) : h("p.soft", "It is in no fact."),
    one.decisions.length > 0 && [h("h2", "Decisions"), decisions(one)]);
}

/** With one spelling, it is the sources that can be split off. */
function mentions(one) {
  const [key, other] = one.spellings.length > 1 ? ["name", "source"] : ["source", "name"];
  const groups = [...Map.groupBy(one.mentions, (mention) => mention[key])].slice(0, MOST);
  const chosen = new Set();
  const reason = h("input", { placeholder: "Why", ariaLabel: "Why" });
  const split = h("button.danger", { disabled: true }, "Split off the ticked");
  split.onclick = async () => {
    const outcome = await change(`review/entities/${one.id}/split`, { mentions: [...chosen], reason: reason.value });
    if (!(outcome instanceof Error)) reload();
  };
  const tick = (value) => () => {
    if (!chosen.delete(value)) chosen.add(value);
    split.disabled = !chosen.size || chosen.size === groups.length;
  };
  const rows = groups.map(([value, own]) => [
    h("label.tick", groups.length > 1 && h("input", { type: "checkbox", onchange: tick(value) }), value),
    own.length,
    h("span.soft", some([...new Set(own.map((mention) => mention[other]))])),
  ]);
  const columns = key === "name" ? ["Spelling", "Mentions", "Sources"] : ["Source", "Mentions", "Spelling"];
  return [table(columns, rows), groups.length > 1 && h("p.row", split, reason)];
}

function timeline(one) {
  const start = (fact) => Date.parse(fact.valid_from ?? fact.valid_to) || Number.MAX_SAFE_INTEGER;
  const facts = one.facts.toSorted((a, b) => start(a) - start(b)).slice(0, MOST);
  const moments = facts.flatMap((fact) => [fact.valid_from, fact.valid_to]).map(Date.parse).filter(Number.isFinite);
  const [first, last] = [Math.min(...moments), Math.max(...moments)];
  const at = (date, open) => (Number.isFinite(Date.parse(date)) ? 0.08 + (0.8 * (Date.parse(date) - first)) / (last - first || 1) : open);
  const rows = facts.map((fact) => [
    [h("code", fact.type), fact.from === one.id ? [" → ", entityLink(fact.to, fact.to_name)] : [" ← ", entityLink(fact.from, fact.from_name)],
      fact.disputed && tag("disputed", "warn"), fact.context.length > 0 && h("p.soft.clipped", fact.context[0])],
    period(fact) ? [period(fact), bar(at(fact.valid_from, 0), at(fact.valid_to, 1), fact.valid_to ? "soft" : "accent")] : h("span.soft", "undated"),
    h("span.soft", some(fact.sources, 2)),
  ]);
  return [table(["Fact", "True", "Sources"], rows), one.facts.length > MOST && h("p.soft", `The first ${MOST} of ${one.facts.length}.`)];
}

function decisions(one) {
  const undo = (id) => h("button", { onclick: () => change(`review/decisions/${id}/undo`, {}).then(reload) }, "Undo");
  return table(["Decision", "By", "Why", ""], one.decisions.slice(-MOST).map((made) => [
    [h("code", made.id), ` ${made.decision} ${made.subject}`],
    `${made.actor || made.by}, run ${made.run}`,
    made.reason,
    made.ended_in_run ? tag(`ended in run ${made.ended_in_run}`) : undo(made.id),
  ]));
}
