// The controls that decide some items, and the effect that accepting them would have.

import { api, decided, effects } from "./api.js";
import { fill, h, plural, tag } from "./dom.js";

const canFollow = (item) => item.advice && item.advice.verdict !== "unsure";

const PAUSE = 150;

/** `decide` is given an answer, and the preview that it must wait for. */
export function controls(decide, skip) {
  const known = (id) => h("datalist", { id });
  const [parents, aliases] = [known("parents"), known("aliases")];
  const field = (label, key, options) => {
    const input = h("input", { oninput: options ? () => changed(input) : null });
    if (options) input.setAttribute("list", options.id);
    return [input, h("label", h("span.soft", label, h("kbd", key)), input, options)];
  };
  const [parent, parentLabel] = field("Parent", "p", parents);
  const [alias, aliasLabel] = field("Alias of", "l", aliases);
  const [reason, reasonLabel] = field("Why", "w");
  const inverse = h("input", { type: "checkbox", onchange: () => preview() });
  const inverseLabel = h("label.tick", inverse, "ends swapped");
  const effect = h("p.effect", { ariaLive: "polite" });
  const buttons = h("div.buttons");
  let [items, timer, asked, running, ontology] = [[], 0, 0, Promise.resolve(), null];

  function answer(verdict) {
    const chosen = verdict === "follow" ? items.filter(canFollow) : items;
    const options = { parent: parent.value.trim() || null, alias: alias.value.trim() || null, inverse: inverse.checked };
    return { items: chosen.map((item) => item.id), verdict, reason: reason.value, ...(verdict === "accept" && options) };
  }

  async function give(verdict) {
    const given = answer(verdict);
    if (!given.items.length) return;
    const turn = ++asked;
    await decide(given, running);
    if (turn === asked) preview();
  }

  function changed(input) {
    (input === parent ? alias : parent).value = "";
    preview();
  }

  // A preview is a dry run, which takes the store's lock. So one goes at a time, and only the newest goes at all.
  function preview() {
    const turn = ++asked;
    clearTimeout(timer);
    fill(effect, h("span.soft", "Working out what accepting would do…"));
    const ask = async () => {
      if (turn !== asked || !effect.isConnected) return;
      const shown = await api("review/answers", { answers: [answer("accept")], dry_run: true }).then(
        (run) => [h("b", "Accepting would "), `${decided(run).join("; ") || "change nothing"} `,
          effects(run).map((text) => tag(text, "accent")), run.warnings.map((text) => tag(text, "warn"))],
        (error) => h("span.fail", error.message));
      if (turn === asked) fill(effect, shown);
    };
    timer = setTimeout(() => (running = running.then(ask)), PAUSE);
  }

  async function suggest() {
    ontology ??= (await api("store/taxonomy")).ontology;
    const types = ontology.types ?? [];
    const owners = [...types, ...(ontology.relations ?? [])];
    const elements = { type: types, relation: ontology.relations ?? [], property: owners.flatMap((one) => one.properties ?? []) };
    const options = (named) => [...new Set(named.map(({ name }) => name))].map((value) => h("option", { value }));
    fill(parents, options([{ name: "Thing" }, ...types]));
    fill(aliases, options([...(elements[items[0].kind] ?? []), ...(items.length > 1 ? items : [])]));
  }

  function choose(chosen) {
    items = chosen;
    const all = (...kinds) => items.every((item) => kinds.includes(item.kind));
    parentLabel.hidden = !all("type");
    aliasLabel.hidden = !all("type", "relation", "property");
    inverseLabel.hidden = !all("relation");
    const many = items.length > 1 ? ` ${plural(items.length, "item")}` : "";
    const button = (tone, text, key, onclick) => h(`button.${tone}`, { onclick }, text, h("kbd", key));
    fill(buttons,
      button("primary", `Accept${many}`, "a", () => give("accept")),
      button("danger", `Reject${many}`, "r", () => give("reject")),
      items.some(canFollow) && button("plain", "Follow advice", "f", () => give("follow")),
      button("plain", "Skip", "s", skip));
    preview();
  }

  function clear() {
    parent.value = alias.value = reason.value = "";
    inverse.checked = false;
    ontology = null;
  }

  parent.onfocus = alias.onfocus = () => suggest().catch(() => {}); // names can still be typed
  return {
    element: h("section.decision", effect, h("div.row", buttons, parentLabel, aliasLabel, inverseLabel, reasonLabel)),
    choose,
    clear,
    keys: {
      a: () => give("accept"), r: () => give("reject"), f: () => give("follow"), s: skip,
      p: () => parent.focus(), l: () => alias.focus(), w: () => reason.focus(),
    },
  };
}
