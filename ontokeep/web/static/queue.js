// The queue: its groups on the left, and the item in hand on the right.

import { api } from "./api.js";
import { change, tell, undoLast } from "./changes.js";
import { controls } from "./decision.js";
import { bar, fill, h, heading, later, link, number, plural, tag } from "./dom.js";
import { advice, evidence } from "./evidence.js";

const [GROUPS, MEMBERS, MOST_MEMBERS] = [30, 50, 1000];

/** On a reload, the item that was in hand may have been settled just now. The queue then goes on. */
const isInHand = (id) => document.querySelector(".queue")?.dataset.item === id;

export async function queue(wanted) {
  const asked = wanted && (await api(`review/items/${encodeURIComponent(wanted)}`));
  if (asked?.settled && !isInHand(wanted)) {
    return h("div.page", heading(asked.name, "settled"), h("p.card", asked.settled), h("p.row", link("queue", "", "Go to the queue")));
  }
  const side = h("aside", { ariaLabel: "Groups" });
  const detail = h("div.detail", { tabIndex: 0 });
  const decision = controls(decide, () => move(1));
  const root = h("div.queue", side, h("div.work", detail, decision.element));
  const ticked = new Set();
  const offsets = [0];
  let [page, group, item, busy, listing] = [null, null, null, false, MEMBERS];

  /** The first of `near` that is still open comes to hand. The first one's group is shown wherever it now ranks. */
  async function load(...near) {
    const [found, own] = await Promise.all([
      api(`review/groups?limit=${GROUPS}&members=${MEMBERS}&offset=${offsets.at(-1)}`),
      near.length ? api(`review/groups?members=${listing}&of=${encodeURIComponent(near[0])}`).then(({ groups }) => groups[0]) : null,
    ]);
    if (!found.groups.length && offsets.length > 1) {
      offsets.pop();
      return load(...near);
    }
    page = found;
    const place = page.groups.findIndex(({ id }) => id === own?.id);
    if (own) page.groups.splice(Math.max(place, 0), place < 0 ? 0 : 1, own);
    document.querySelector("#actor").placeholder = page.actor;
    const listed = new Map(page.groups.flatMap((one) => one.items).map((one) => [one.id, one]));
    for (const id of ticked) if (!listed.has(id)) ticked.delete(id);
    take(listed.get(near.find((id) => listed.has(id)) ?? own?.items[0].id) ?? page.groups[0]?.items[0]);
  }

  function take(next) {
    item = next;
    if (!item) {
      root.keys = { u: undoLast };
      return fill(root, h("div.page", heading("Queue"), h("p.card.empty", "Nothing is up for review.")));
    }
    const own = page.groups.find((one) => one.items.includes(item));
    if (own.title !== group?.title) ticked.clear();
    if (!ticked.size && item.id !== root.dataset.item) decision.clear();
    [group, root.dataset.item] = [own, item.id];
    if (root.isConnected && location.hash.startsWith("#queue")) history.replaceState(null, "", `#queue/${item.id}`);
    fill(detail,
      h("div.heading", h("h1", item.name), tag(item.kind, "accent"), h("span.soft", `${item.id}: ${item.why}`)),
      item.advice && advice(item.advice), later(api(`review/items/${item.id}`), evidence)).scrollTop = 0;
    draw();
  }

  function draw() {
    const turn = (text, step) => h("button", { onclick: () => turnPage(step) }, text);
    fill(side,
      h("p.soft.total", `${plural(page.open_items, "item")} in ${plural(page.open_groups, "group")}`),
      page.groups.map((one) => h(one === group ? "section.group.open" : "section.group",
        h("button.title", { onclick: () => take(one.items[0]) },
          h("b", one.size === 1 && one.kind !== "merge" ? one.items[0].name : one.title),
          one.edges > 0 && tag(plural(one.edges, "edge"), "accent"),
          h("span.soft", one.size > 1 ? `${number(one.size)} × ${one.kind}` : one.kind)),
        one === group && members())),
      h("p.pager",
        offsets.length > 1 && turn("Previous", -1),
        page.next !== null && turn("Next", 1)),
      h("p.soft.keys", [["j k", "move"], ["n", "next group"], ["x", "tick"], ["g", "tick all"], ["u", "undo"]]
        .map(([key, what]) => h("span", h("kbd", key), ` ${what}`))));
    side.querySelector(".current").scrollIntoView({ block: "nearest" });
    // The ticked items are decided only while one of them is in hand.
    const together = ticked.has(item.id) && ticked.size > 1;
    decision.choose(together ? group.items.filter(({ id }) => ticked.has(id)) : [item], together ? `the ${ticked.size} ticked` : "this one");
  }

  function members() {
    const box = (checked, onchange, ariaLabel) => h("input", { type: "checkbox", checked, onchange, ariaLabel });
    const all = group.size > group.items.length ? `These ${group.items.length} of ${number(group.size)}` : "The whole group";
    return h("ul",
      group.items.length > 1 && h("li", h("label.soft", box(ticked.size === group.items.length, tickAll, "Tick all"), all)),
      group.items.map((one) => h(one === item ? "li.current" : "li",
        box(ticked.has(one.id), () => tick(one), `Tick ${one.name}`),
        h("button", { onclick: () => take(one), title: one.name }, one.name),
        one.advice && tag(one.advice.verdict),
        "score" in one ? bar(0, one.score) : one.things > 0 && h("span.soft", plural(one.things, "thing")))),
      group.size > group.items.length && group.items.length < MOST_MEMBERS && h("li", h("button.accent", { onclick: more }, "Show more")));
  }

  function more() {
    listing = Math.min(2 * group.items.length, MOST_MEMBERS);
    load(item.id).catch(failed);
  }

  function tick(one) {
    if (ticked.delete(one.id)) return draw();
    ticked.add(one.id);
    take(one);
  }

  function tickAll() {
    if (ticked.size === group.items.length) ticked.clear();
    else group.items.forEach((one) => ticked.add(one.id));
    draw();
  }

  function move(step, among = page.groups.flatMap((one) => one.items), from = item) {
    if (busy) return;
    const next = among[among.indexOf(from) + step];
    if (next) take(next);
    else if (step > 0 && page.next !== null) turnPage(1);
  }

  function turnPage(step) {
    if (step > 0) offsets.push(page.next);
    else offsets.pop();
    load().catch(failed);
  }

  async function decide(answer) {
    if (busy) return;
    busy = true;
    root.ariaBusy = "true";
    const ids = page.groups.flatMap((one) => one.items.map(({ id }) => id));
    const outcome = await change("review/answers", { answers: [answer] }, answer.items[0]);
    const settled = !outcome.status && (await api(`review/items/${answer.items[0]}`).catch(() => ({}))).settled;
    if (settled) tell("warn", [`The reply was lost, but the answer stands: ${settled}`]);
    if (settled || !(outcome instanceof Error)) decision.clear();
    if (settled || !(outcome instanceof Error) || outcome.status === 409) await load(...ids.slice(ids.indexOf(item.id))).catch(failed);
    busy = false;
    root.ariaBusy = "false";
  }

  const failed = (error) => tell("fail", [error.message]);
  root.keys = {
    ...decision.keys, u: undoLast,
    j: () => move(1), k: () => move(-1), x: () => tick(item), g: tickAll,
    n: () => move(1, page.groups.map((one) => one.items[0]), group.items[0]),
  };
  await load(...(wanted ? [wanted] : []));
  return root;
}
