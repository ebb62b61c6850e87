// Shows the page that the address names, and hands it the keys.

import { undoLast } from "./api.js";
import { fill, h } from "./dom.js";
import { entity } from "./entity.js";
import { quarantine, runs, taxonomy } from "./pages.js";
import { queue } from "./queue.js";

const PAGES = new Map(Object.entries({ queue, taxonomy, quarantine, runs, entity }));
const main = document.querySelector("main");
const actor = document.querySelector("#actor");
let latest = 0;

async function show() {
  if (!location.hash) history.replaceState(null, "", "#queue");
  const turn = ++latest;
  const [name, argument = ""] = location.hash.slice(1).split("/");
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  main.ariaBusy = "true";
  let page;
  try {
    page = await (PAGES.get(name) ?? queue)(decodeURIComponent(argument));
  } catch (error) {
    page = h("div.page", h("p.card.empty", error.message));
  }
  if (turn === latest) fill(main, page).ariaBusy = "false";
}

actor.value = localStorage.getItem("actor") ?? "";
actor.addEventListener("input", () => localStorage.setItem("actor", actor.value));

document.querySelector("#search").addEventListener("submit", (event) => {
  event.preventDefault();
  location.hash = `#entity/${encodeURIComponent(event.target.querySelector("input").value.trim())}`;
  document.activeElement.blur();
});

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  if (event.target.matches("input:not([type=checkbox])")) {
    if (event.key === "Escape" || (event.key === "Enter" && !event.target.form)) event.target.blur();
    return;
  }
  const own = main.ariaBusy === "false" && main.firstChild.keys;
  const keys = { u: undoLast, "/": () => document.querySelector("#search input").focus(), ...own };
  if (!Object.hasOwn(keys, event.key)) return;
  event.preventDefault();
  // A key that is held down moves, but never decides what nobody has seen.
  if (!event.repeat || ["j", "k"].includes(event.key)) keys[event.key]();
});

addEventListener("hashchange", show);
show();
