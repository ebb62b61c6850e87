// An entity: what is said of it, who its neighbours are, and the ways to correct it.

import { act, named } from "./act.js";
import { get } from "./api.js";
import { decisions } from "./decisions.js";
import { h, heading, link, plural, some, table } from "./dom.js";
import { facts } from "./facts.js";
import { finder } from "./find.js";
import { neighbourhood } from "./neighbourhood.js";
import { namesOf } from "./taxonomy.js";
import { values } from "./values.js";

const [FIRST_DESCRIPTIONS, OPENING] = [3, 280];

function quote(text) {
  const cut = text.length > 2 * OPENING ? text.lastIndexOf(" ", OPENING) + 1 || OPENING : 0;
  return h("blockquote", cut ? h("details", h("summary", text.slice(0, cut), "…"), text.slice(cut)) : text);
}

export async function entity(name) {
  const one = await get("store/entity", { name });
  const path = (what) => `review/entities/${one.id}/${what}`;
  const quotes = one.descriptions.map(quote);
  const rest = quotes.slice(FIRST_DESCRIPTIONS);
  return h("div.page",
    heading(one.name, [(one.types.length ? one.types : ["Thing"]).map((type) => [link("element", type), " · "]), `${one.id} · ${plural(one.mentions, "mention")}`]),
    h("p.row",
      act("Merge…", `Merge ${one.name} with another`, merging(path("merge"))),
      one.mentions > 1 && act("Split…", `Split something off ${one.name}`, splitting(one, path("split"))),
      act("Retype…", `Give ${one.name} another type`, named("New type", () => namesOf("type"), (to) => [path("retype"), { to }]))),
    quotes.length > 0 && [h("h2", "Descriptions"), h("div.card", quotes.slice(0, FIRST_DESCRIPTIONS),
      rest.length > 0 && h("details", h("summary", `${rest.length} more`), rest))],
    h("h2", "Mentions"),
    table(["Spelling", "Mentions", "Sources"], one.spellings.map((own) => [own.name, own.mentions, some(own.sources)])),
    one.values.length > 0 && [h("h2", "Properties"), table(["Property", "Values"], one.values.map((own) => [own.name, values(own)]))],
    one.neighbours.length > 0 && [h("h2", "Closest neighbours"), neighbourhood(one)],
    h("h2", "Facts"), one.relations.length ? facts(one) : h("p.soft", "It is in no fact."),
    one.decisions.length > 0 && [h("h2", "Decisions"), decisions(one.decisions)]);
}

const merging = (path) => (edited) => {
  let to = null;
  const fields = finder("The other entity", (hit, input) => {
    [to, input.value] = [hit.id, hit.name];
    edited();
  });
  fields.addEventListener("input", () => {
    to = null;
    edited();
  });
  return { fields, request: () => to && [path, { to }] };
};

/** With one spelling, it is the sources that can be split off. */
const splitting = (one, path) => (edited) => {
  const parts = one.spellings.length > 1 ? one.spellings.map(({ name, mentions }) => [name, mentions]) : one.sources;
  const boxes = parts.map(([value]) => h("input", { type: "checkbox", value, onchange: edited }));
  const mentions = () => boxes.filter((box) => box.checked).map((box) => box.value);
  return {
    fields: parts.map(([name, count], at) => h("label.tick", boxes[at], name, h("span.soft", plural(count, "mention")))),
    request: () => mentions().length > 0 && [path, { mentions: mentions() }],
  };
};
