// A drawing of an entity among those with which it shares the most facts.

import { h, plural } from "./dom.js";

const [WIDTH, ROW, REACH, LONGEST] = [720, 32, 130, 26];
const short = (name) => (name.length > LONGEST ? `${name.slice(0, LONGEST - 1)}…` : name);

function svg(name, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.append(...children);
  return element;
}

/** The neighbours stand in two columns, so that no two names overlap. */
export function neighbourhood({ name, neighbours }) {
  const rows = Math.ceil(neighbours.length / 2);
  const [height, middle] = [ROW * (rows + 1), WIDTH / 2];
  const spokes = neighbours.toSorted((a, b) => b.facts - a.facts).map((one, at) => {
    const side = at % 2 ? -1 : 1;
    const [x, y] = [middle + side * REACH, ROW * (Math.floor(at / 2) + 1)];
    return svg("a", { href: `#entity/${one.id}` },
      svg("title", {}, `${one.name} (${one.type}), ${plural(one.facts, "fact")}`),
      svg("line", { x1: middle, y1: height / 2, x2: x, y2: y, "stroke-width": Math.min(one.facts, 5) }),
      svg("circle", { cx: x, cy: y, r: 5 }),
      svg("text", { x: x + side * 12, y: y + 4, "text-anchor": side > 0 ? "start" : "end" }, short(one.name)));
  });
  const centre = svg("circle", { cx: middle, cy: height / 2, r: 10, class: "centre" }, svg("title", {}, name));
  const drawing = svg("svg", { viewBox: `0 0 ${WIDTH} ${height}`, role: "group", "aria-label": `The neighbours of ${name}` }, ...spokes, centre);
  return h("div.card.flush.drawing", drawing);
}
