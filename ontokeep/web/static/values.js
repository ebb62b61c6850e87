// A property's rival values, and the page of those that contradict a master.

import { act, just } from "./act.js";
import { api } from "./api.js";
import { h, heading, link, list, period, some, table, tag } from "./dom.js";

const text = (value) => (typeof value === "string" ? value : JSON.stringify(value));

/** With `undecided`, the value that is shown can be chosen too, which settles the matter. */
export function values({ entity, name, shown, rivals }, undecided = false) {
  return list(rivals.map((one) => {
    const isShown = text(one.value) === text(shown);
    const choose = just(`review/entities/${entity}/choose`, { property: name, value: one.json });
    return [
      h(isShown ? "b" : "span", text(one.value)), one.master && tag("master", "accent"),
      h("span.soft", ` ${period(one)} (${some(one.sources, 2)}) `),
      rivals.length > 1 && (undecided || !isShown) && act("Choose", `Show ${text(one.value)} as the ${name}`, choose),
    ];
  }));
}

export async function conflicts() {
  const found = await api("store/conflicts");
  const rows = found.map((one) => [link("entity", one.entity, one.of), one.name, values(one, true)]);
  return h("div.page",
    heading("Conflicts with master data", "the master's value is shown until you choose"),
    rows.length ? table(["Entity", "Property", "Values"], rows) : h("p.card.empty", "No source contradicts a master."));
}
