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
export const text = (value) => (typeof value === "string" ? value : JSON.stringify(value));
export const percent = (share) => `${Math.round(100 * share)}%`;
export const link = (page, id, text = id) => h("a", { href: `#${page}${id === "" ? "" : `/${encodeURIComponent(id)}`}` }, text);
export const figure = (value, what) => h("div", h("b", value), h("span.soft", what));
export const period = ({ valid_from: from, valid_to: to }) => [from && `from ${from}`, to && `until ${to}`].filter(Boolean).join(" ");
export const some = (names, most = 3) => names.slice(0, most).join(" | ") + (names.length > most ? ` and ${names.length - most} more` : "");
/** The server's messages set code between backticks. */
export const prose = (text) => text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? h("code", part) : part));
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

/** An element that is filled once a request is answered. */
export function later(request, show) {
  const element = h("div", { ariaBusy: "true" }, h("span.soft", "Loading…"));
  request.then(show).catch((error) => h("p.fail", prose(error.message))).then((shown) => (fill(element, shown).ariaBusy = "false"));
  return element;
}

/** `load` is given an offset. It resolves to the `content`, with the `total` or else whether there is `more`. */
export function paged(size, load) {
  const [body, place] = [h("div"), h("span.soft")];
  const [back, next] = ["Previous", "Next"].map((text, at) => h("button", { onclick: () => turn(offset + (at ? size : -size)) }, text));
  const pager = h("p.pager", { hidden: true }, back, place, next);
  let [offset, asked] = [0, 0];

  async function turn(to) {
    const own = ++asked;
    body.ariaBusy = "true";
    const { content, total, more = to + size < total } = await load(to).catch((error) => ({ content: h("p.fail", prose(error.message)) }));
    if (own !== asked) return;
    offset = to;
    fill(body, content).ariaBusy = "false";
    fill(place, total > 0 && `${number(to + 1)} to ${number(Math.min(to + size, total))} of ${number(total)}`);
    [back.disabled, next.disabled, pager.hidden] = [to === 0, !more, to === 0 && !more];
    if (to > 0) body.scrollIntoView({ block: "start" });
  }

  turn(0);
  return Object.assign(h("div", body, pager), { turn });
}
