// A field that finds entities, and what waits, as one types.

import { get } from "./api.js";
import { fill, h, plural, prose, tag } from "./dom.js";

const [PAUSE, LONGER_PAUSE] = [120, 300];
let made = 0;

/** `choose` is given a hit. Names come at once; `deep` adds what only a pass over every record finds. */
export function finder(label, choose, deep = false) {
  const listbox = h("ul.hits", { id: `hits-${++made}`, role: "listbox", ariaLabel: "Results", hidden: true });
  const state = h("p.hits.soft", { role: "status", hidden: true });
  const input = h("input", { type: "search", role: "combobox", ariaLabel: label, placeholder: label, ariaExpanded: "false", autocomplete: "off" });
  let [hits, current, asked, answered] = [[], 0, 0, Promise.resolve()];
  input.setAttribute("aria-controls", listbox.id);

  function draw(note = "") {
    fill(listbox, hits.map((hit, at) =>
      h("li", { id: `${listbox.id}-${at}`, role: "option", ariaSelected: at === current, onmousedown: (event) => event.preventDefault(), onclick: () => take(hit) },
        h("b", hit.name), tag(hit.type, hit.type === "waiting" ? "warn" : "plain"),
        hit.mentions > 1 && h("span.soft", plural(hit.mentions, "mention")), hit.text && h("p.soft.clipped", hit.text))));
    listbox.hidden = !hits.length;
    input.ariaExpanded = hits.length > 0;
    input.setAttribute("aria-activedescendant", listbox.children[current]?.id ?? "");
    listbox.children[current]?.scrollIntoView({ block: "nearest" });
    fill(state, prose(note)).hidden = hits.length > 0 || !note;
  }

  function close() {
    [hits, asked] = [[], asked + 1];
    draw();
  }

  function take(hit) {
    close();
    choose(hit, input);
  }

  async function ask(turn, text, deeply) {
    await new Promise((resolve) => setTimeout(resolve, deeply ? LONGER_PAUSE : PAUSE));
    const found = turn === asked && (await get("store/find", { text, deep: deeply }).catch((error) => error));
    if (turn !== asked) return;
    if (found instanceof Error) return draw(found.message);
    if (!deeply) [hits, current] = [[], 0];
    hits.push(...found.filter(({ id }) => !hits.some((hit) => hit.id === id)));
    draw(deep && !deeply ? "Looking in descriptions…" : text && "Nothing found.");
  }

  input.oninput = () => {
    const [turn, text] = [++asked, input.value.trim()];
    answered = ask(turn, text, false);
    if (deep) answered.then(() => ask(turn, text, true));
  };
  input.onblur = close;
  input.onkeydown = async (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step || event.key === "Enter") event.preventDefault();
    if (step && hits.length) {
      current = (current + step + hits.length) % hits.length;
      draw();
    }
    if (event.key === "Enter") await answered.then(() => hits[current] && take(hits[current]));
  };
  return h("div.finder", input, listbox, state);
}
