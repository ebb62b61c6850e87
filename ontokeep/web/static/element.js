// A type or a relation: why it stands where it does, its instances, and the ways to change it.

import { act, named } from "./act.js";
import { get } from "./api.js";
import { decisions } from "./decisions.js";
import { h, heading, link, list, paged, prose, table } from "./dom.js";
import { factTable } from "./facts.js";
import { ends, namesOf } from "./taxonomy.js";

const PAGE = 30;
const ORIGINS = { promoted: "It was promoted because it recurred in the data.", builtin: "It is built in." };

export async function element(name) {
  const one = await get("store/element", { name });
  const isElement = ["type", "relation"].includes(one.kind);
  const instances = async (offset) => {
    const found = offset ? (await get("store/element", { name, offset })).instances : one.instances;
    const shown = found.slice(0, PAGE);
    const content = one.kind === "type" ? table(["Entity", "Mentions"], shown.map((own) => [link("entity", own.id, own.name), own.mentions])) : factTable(shown);
    return { content, more: found.length > PAGE };
  };
  return h("div.page",
    heading(one.name, one.kind === "candidate" ? "a name that is not in the ontology" : one.kind),
    isElement && h("p.row", edits(one)),
    h("h2", "About it"), h("div.card", about(one)),
    one.decisions.length > 0 && [h("h2", "Why it stands here"), decisions(one.decisions)],
    isElement && [h("h2", one.kind === "type" ? "Entities of this very type" : "Facts"), one.instances.length ? paged(PAGE, instances) : h("p.soft", "There are none.")]);
}

function about(one) {
  const said = (label, names) => names?.length > 0 && [h("span.soft", `${label} `), [...new Set(names)].join(" | ")];
  return list([
    one.description, one.why ? prose(one.why) : ORIGINS[one.origin] ?? "It was declared in a schema.",
    one.parents?.length > 0 && [h("span.soft", "Under "), one.parents.map((parent) => [link("element", parent), " "])],
    one.kind === "relation" && said("Runs", [ends(one)]),
    said("Also called", one.aliases), said("The other way round", one.inverse_aliases),
    said("Written in the data as", one.decisions.flatMap(({ evidence }) => evidence.spellings ?? [])),
    said("Has", one.properties?.map(({ name }) => name)),
  ].filter(Boolean));
}

function edits({ name, kind }) {
  const edit = (verb, title, label, known, swappable = false) =>
    act(`${verb}…`, title, named(label, known, (to, inverse) => [`review/ontology/${verb.toLowerCase()}`, { name, to, inverse }], { swappable }));
  const [others, none] = [() => namesOf(kind), () => []];
  return [
    kind === "type" && edit("Move", `Move ${name}`, "New parent", others),
    edit("Rename", `Rename ${name}`, "New name", none),
    edit("Merge", `Merge ${name} into another ${kind}`, "Into", others, kind === "relation"),
    edit("Alias", `Give ${name} another name`, "Other name", none, kind === "relation"),
  ];
}
