// A button whose dialog previews a change, and makes it only once that preview has been shown.

import { change, preview, reload } from "./changes.js";
import { h } from "./dom.js";

/**
 * `form` is called as the dialog opens, with a function to call on each edit. It returns the dialog's `fields`, and
 * `request`, which gives the path and the body to send, or nothing while the form is incomplete.
 */
export function act(label, title, form, tone = "plain") {
  return h(`button.${tone}`, { onclick: () => document.querySelector("dialog[open]") || open(label, title, form) }, label);
}

/** The form of a change that needs no input. */
export const just = (path, body = {}) => () => ({ request: () => [path, body] });

/** The form of a change that needs one name. `request` is given it, and whether the ends are swapped. */
export function named(label, known, request, { optional = false, swappable = false } = {}) {
  return (edited) => {
    const options = h("datalist", { id: "known-names" });
    const input = h("input", { oninput: edited, autofocus: true });
    const swapped = h("input", { type: "checkbox", onchange: edited });
    input.setAttribute("list", options.id);
    Promise.resolve(known()).then((names) => options.append(...names.map((value) => h("option", { value }))), () => {});
    return {
      fields: [h("label.field", label, input, options), swappable && h("label.tick", swapped, "It runs the other way")],
      request: () => (input.value.trim() || optional) && request(input.value.trim(), swapped.checked),
    };
  };
}

function open(label, title, form) {
  const effect = preview("This would");
  const reason = h("input");
  const confirm = h("button.primary", { disabled: true }, label.replace("…", ""));
  const { fields, request } = form(edited);
  const cancel = h("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const dialog = h("dialog", { ariaLabel: title, onclose: () => dialog.remove() },
    h("form", { onsubmit: submit }, h("h2", title), fields, h("label.field", "Why", reason), effect.element, h("p.row", confirm, cancel)));

  async function edited() {
    confirm.disabled = true;
    if (await effect.show(...(request() || []))) confirm.disabled = false;
  }

  async function submit(event) {
    event.preventDefault();
    if (confirm.disabled) return;
    confirm.disabled = true;
    const [path, body] = request();
    const outcome = await change(path, { ...body, reason: reason.value });
    dialog.close();
    if (outcome.status !== 503) reload();
  }

  document.body.append(dialog);
  dialog.showModal();
  edited();
}
