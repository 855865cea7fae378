// Small helpers for building the page.

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export const button = (text, onclick, className = "") => make("button", { type: "button", onclick, className }, text);

/** The code cell with this number, as reading.py tags it. */
export const cell = (number) => document.querySelector(`.tag_cell-${number}`);

/** Show HTML that Python has made, with its formulas typeset. */
export async function show(element, html) {
  window.MathJax?.typesetClear?.([element]);
  element.innerHTML = html;
  await window.MathJax?.startup?.promise;
  await window.MathJax?.typesetPromise?.([element]);
  dispatchEvent(new Event("typeset"));
}

/** Resolves when an element comes within a screen or two of the window. */
export function approached(element) {
  return new Promise((resolve) => {
    const heard = (entries) => entries.some((entry) => entry.isIntersecting) && resolve();
    new IntersectionObserver(heard, { rootMargin: "200% 0px" }).observe(element);
  });
}
