// The controls that decide some items, and the effect that accepting them would have.

import { act, just } from "./act.js";
import { preview } from "./changes.js";
import { fill, h } from "./dom.js";
import { namesOf } from "./taxonomy.js";

const canFollow = (item) => item.advice && item.advice.verdict !== "unsure";

/** The second click of a slow double click must not decide an item that nobody has seen. */
const TIME_TO_SEE = 1200;

export function controls(decide, skip) {
  const field = (label, key, known) => {
    const options = known && h("datalist", { id: `known-${key}` });
    const input = h("input", { oninput: known ? () => changed(input) : null });
    if (known) input.setAttribute("list", options.id);
    if (known) input.onfocus = () => known().then((names) => fill(options, names.map((value) => h("option", { value }))), () => {});
    return [input, h("label.field", h("span.soft", label, h("kbd", key)), input, options)];
  };
  const [parent, parentLabel] = field("Parent", "p", () => namesOf("type"));
  const [alias, aliasLabel] = field("Alias of", "l", async () => [...(await namesOf(items[0].kind)), ...items.slice(items.length > 1 ? 0 : 1).map(({ name }) => name)]);
  const [reason, reasonLabel] = field("Why", "w");
  const inverse = h("input", { type: "checkbox", onchange: () => foresee() });
  const inverseLabel = h("label.tick", inverse, "ends swapped");
  const effect = preview("Accepting would");
  const [buttons, anyway] = [h("div.buttons"), h("span")];
  let [items, readyAt] = [[], 0];

  function answer(verdict) {
    const chosen = verdict === "follow" ? items.filter(canFollow) : items;
    const options = { parent: parent.value.trim() || null, alias: alias.value.trim() || null, inverse: inverse.checked };
    return { items: chosen.map((item) => item.id), verdict, reason: reason.value, ...(verdict === "accept" && options) };
  }

  async function give(verdict, byPointer = false) {
    const given = answer(verdict);
    if (!given.items.length || (byPointer && Date.now() < readyAt)) return;
    readyAt = Infinity;
    effect.show();
    await decide(given);
    readyAt = byPointer ? Date.now() + TIME_TO_SEE : 0;
    for (const button of byPointer ? buttons.children : []) button.animate({ opacity: [0.3, 0.3, 1] }, TIME_TO_SEE);
    foresee();
  }

  function changed(input) {
    (input === parent ? alias : parent).value = "";
    foresee();
  }

  /** A merge that an earlier answer forbids can still be made, by a person who says so of both entities. */
  async function foresee() {
    const [{ entities, names }] = items;
    fill(anyway);
    const run = await effect.show("review/answers", { answers: [answer("accept")] });
    if (run && !run.decisions.length && items.length === 1 && entities) {
      fill(anyway, act("Merge anyway…", `Merge ${names.join(" and ")}`, just(`review/entities/${entities[0]}/merge`, { to: entities[1] })));
    }
  }

  /** `what` says on each button which items it decides. */
  function choose(chosen, what) {
    items = chosen;
    const all = (...kinds) => items.every((item) => kinds.includes(item.kind));
    parentLabel.hidden = !all("type");
    aliasLabel.hidden = !all("type", "relation", "property");
    inverseLabel.hidden = !all("relation");
    const button = (tone, text, key, onclick) => h(`button.${tone}`, { onclick, ariaKeyShortcuts: key }, text, h("kbd", { ariaHidden: "true" }, key));
    const giving = (verdict) => (event) => give(verdict, event.detail > 0);
    fill(buttons,
      button("primary", `Accept ${what}`, "a", giving("accept")),
      button("danger", `Reject ${what}`, "r", giving("reject")),
      items.some(canFollow) && button("plain", "Follow advice", "f", giving("follow")),
      button("plain", "Skip", "s", skip));
    foresee();
  }

  function clear() {
    parent.value = alias.value = reason.value = "";
    inverse.checked = false;
  }

  return {
    element: h("section.decision", effect.element, h("div.row", buttons, anyway, parentLabel, aliasLabel, inverseLabel, reasonLabel)),
    choose,
    clear,
    keys: {
      a: () => give("accept"), r: () => give("reject"), f: () => give("follow"), s: skip,
      p: () => parent.focus(), l: () => alias.focus(), w: () => reason.focus(),
    },
  };
}
