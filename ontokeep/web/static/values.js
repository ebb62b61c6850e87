// A property's rival values.

import { act, just } from "./act.js";
import { h, list, period, some, tag, text } from "./dom.js";

export function values({ entity, name, shown, rivals }) {
  return list(rivals.map((one) => {
    const isShown = text(one.value) === text(shown);
    const choose = just(`review/entities/${entity}/choose`, { property: name, value: one.json });
    return [
      h(isShown ? "b" : "span", text(one.value)), one.master && tag("master", "accent"),
      h("span.soft", ` ${period(one)} (${some(one.sources, 2)}) `),
      rivals.length > 1 && !isShown && act("Choose", `Show ${text(one.value)} as the ${name}`, choose),
    ];
  }));
}
