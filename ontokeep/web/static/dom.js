// Builds elements. Text only ever becomes a text node, and the server's policy forbids any other way.

export function h(spec, ...children) {
  const [tag, ...classes] = spec.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  if (children[0]?.constructor === Object) Object.assign(element, children.shift());
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export const number = (count) => count.toLocaleString("en");
export const plural = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;
export const tag = (text, tone = "plain") => h(`span.tag.${tone}`, text);
export const entityLink = (id, name) => h("a", { href: `#entity/${encodeURIComponent(id)}` }, name);
export const list = (items) => items.length > 0 && h("ul.lines", items.map((item) => h("li", item)));
export const heading = (title, note) => h("div.heading", h("h1", title), h("span.soft", note));

export function table(columns, rows) {
  const line = (cell, cells) => h("tr", cells.map((content) => h(cell, [content])));
  return h("div.card.flush", h("table", h("thead", line("th", columns)), h("tbody", rows.map((row) => line("td", row)))));
}

/** A stretch of a track, from and to a share of its length. */
export function bar(from, to, tone = "accent") {
  const stretch = h(`i.${tone}`);
  Object.assign(stretch.style, { left: `${100 * from}%`, width: `${100 * (to - from)}%` });
  return h("span.track", stretch);
}

export function pager(page, offset, size, next) {
  const link = (text, to) => h("a", { href: `#${page}/${to}` }, text);
  return h("p.pager", offset > 0 && link("Previous", Math.max(0, offset - size)), next !== null && link("Next", next));
}
