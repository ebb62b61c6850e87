// Shows the page that the address names, and hands it the keys.

import { dismiss } from "./changes.js";
import { fill, h, prose } from "./dom.js";
import { element } from "./element.js";
import { entity } from "./entity.js";
import { finder } from "./find.js";
import { overview } from "./overview.js";
import { quarantine, record } from "./quarantine.js";
import { queue } from "./queue.js";
import { run, runs } from "./runs.js";
import { taxonomy } from "./taxonomy.js";

const PAGES = new Map(Object.entries({ overview, queue, taxonomy, element, quarantine, record, runs, run, entity }));
const main = document.querySelector("main");
const actor = document.querySelector("#actor");
let latest = 0;

/** What was shown before can no longer be acted on. A reload keeps it in sight, with the notice and the place on the page. */
async function show(isReload) {
  const turn = ++latest;
  const [name, argument = ""] = (location.hash.slice(1) || "overview").split("/");
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  if (!isReload) {
    dismiss();
    document.querySelector("dialog[open]:not(#sign-in)")?.close();
    fill(main, h("p.page.soft", "Loading…"));
  }
  Object.assign(main, { ariaBusy: "true", inert: true });
  let page;
  try {
    page = await (PAGES.get(name) ?? overview)(decodeURIComponent(argument));
  } catch (error) {
    page = h("div.page", h("h1", "This cannot be shown"), h("p.card.empty", prose(error.message)));
  }
  if (turn !== latest) return;
  const place = isReload ? main.scrollTop : 0;
  Object.assign(fill(main, page), { ariaBusy: "false", inert: false, scrollTop: place });
  document.title = `${name === "queue" ? "Queue" : page.querySelector("h1").textContent} · Ontokeep`;
}

actor.value = localStorage.getItem("actor") ?? "";
actor.addEventListener("input", () => localStorage.setItem("actor", actor.value));

// The field keeps the focus, so that typing on can never reach the keys that decide.
document.querySelector("#search").append(finder("Find anything", (hit, input) => {
  location.hash = `#${hit.type === "waiting" ? "record" : "entity"}/${hit.id}`;
  input.select();
}, true));

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  if (event.target.matches("input:not([type=checkbox]), select")) {
    if (event.key === "Escape" || (event.key === "Enter" && event.target.type === "text")) event.target.blur();
    return;
  }
  const keys = { "/": () => document.querySelector("#search input").focus(), ...(main.ariaBusy === "false" && main.firstChild.keys) };
  if (!Object.hasOwn(keys, event.key)) return;
  event.preventDefault();
  // A key that is held down moves, but never decides what nobody has seen.
  if (!event.repeat || ["j", "k"].includes(event.key)) keys[event.key]();
});

addEventListener("hashchange", () => show(false));
addEventListener("reload", () => show(true));
show(false);
