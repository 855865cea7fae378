// Two ways to give an answer; editor.js has the third. Each calls `changed` when the reader edits it, and gives
// { element, get, set }. `set` takes a stored answer, which an older site may have shaped otherwise.
import { make } from "./dom.js";

const listOf = (answer) => (Array.isArray(answer) ? answer : []);

/** Checkboxes. One goes in the list item that starts with its letter, where `items` has one. */
export function options(letters, items, changed) {
  const element = make("div", { className: "options" });
  const boxes = letters.map((value) => {
    const box = make("input", { type: "checkbox", value, className: "live-only", onchange: changed });
    const item = items.findLast((item) => item.textContent.trim().startsWith(`(${value})`));
    const words = item ? [...(item.querySelector("p") ?? item).childNodes] : [`(${value})`];
    const place = item?.querySelector("p") ?? item ?? element;
    place.append(make("label", { className: "option" }, box, make("span", {}, ...words)));
    return box;
  });
  return {
    element,
    fields: boxes,
    get: () => boxes.filter((box) => box.checked).map((box) => box.value),
    set: (answer) => boxes.forEach((box) => (box.checked = listOf(answer).includes(box.value))),
  };
}

export function boxes(labels, changed, check) {
  const fields = labels.map(() => make("input", {
    type: "text", autocomplete: "off", autocapitalize: "off", spellcheck: false,
    oninput: changed, onkeydown: ({ key }) => key === "Enter" && check(),
  }));
  return {
    element: make("div", { className: "boxes" }, ...labels.map((label, i) => make("label", {}, make("span", {}, label), fields[i]))),
    get: () => fields.map((field) => field.value),
    set: (answer) => fields.forEach((field, i) => (field.value = listOf(answer)[i] ?? "")),
  };
}
