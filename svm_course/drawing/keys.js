// Who owns each key while the focus is in a lab. There is one rule, for every part of a lab and
// every page around it: the keys below go to the page, and all others stay in the lab. So a slide
// can always be turned and a notebook saved or run, and no other key can reach a notebook's cells.

function pageUse(event) {
  const command = event.ctrlKey || event.metaKey;
  if (event.key === "PageUp" || event.key === "PageDown") return command ? "other" : "turn";
  if (event.key === "Enter" && (command || event.shiftKey) && !event.altKey) return "run";
  if (command && !event.altKey && event.key.toLowerCase() === "s") return "save";
  if ((event.key === "Escape" && event.shiftKey) || (event.code === "KeyP" && event.altKey)) return "other";
}

// Keep a key from the control that has the focus, and give a copy to an element outside the lab.
// Says whether the page left it unused.
function handOver(event, element) {
  event.preventDefault();
  event.stopPropagation();
  return element.dispatchEvent(new KeyboardEvent("keydown", event));
}

function scrollByPage(element, direction) {
  const scrolls = (e) => e.scrollHeight > e.clientHeight + 1 && /auto|scroll/.test(getComputedStyle(e).overflowY);
  while (element && !scrolls(element)) element = element.parentElement;
  (element ?? window).scrollBy({ top: direction * 0.85 * (element?.clientHeight ?? innerHeight) });
}

function shareKeys(lab, canvas, signal) {
  const listen = (target, type, handler, capture = false) => target.addEventListener(type, handler, { capture, signal });
  const focus = (element) => element?.focus({ preventScroll: true });
  lab.tabIndex = -1; // A click anywhere in the lab then keeps the focus in it.

  listen(window, "keydown", (event) => {
    const path = event.composedPath();
    if (!path.includes(lab)) return;
    const [use, [target]] = [pageUse(event), path];
    // Some versions of Jupyter hear a key before the lab does. They heed this attribute.
    lab.toggleAttribute("data-lm-suppress-shortcuts", !use);
    if (use === "turn") {
      const unused = handOver(event, lab.parentElement); // A slider or a menu would jump by a page.
      if (unused && !document.fullscreenElement) scrollByPage(lab.parentElement, event.key === "PageUp" ? -1 : 1);
    } else if (use === "run" || use === "save") {
      // Jupyter turns these shortcuts off while some kinds of control have the focus.
      focus(lab.parentElement.closest("[tabindex]"));
      if (use === "save") setTimeout(focus, 0, target);
      // A slider's readout keeps Enter to itself.
      else if (target.isContentEditable) handOver(event, document.activeElement);
    } else if ((event.ctrlKey || event.metaKey) && /^[yz]$/i.test(event.key) && !target.matches(":read-write")) {
      event.preventDefault(); // The browser's own undo would go to the cell that was last typed in.
    }
  }, true);
  listen(lab, "keydown", (event) => pageUse(event) || event.stopPropagation());

  // Sliders keep the browser from moving the focus, which would leave the keys with the notebook.
  listen(lab, "pointerdown", (event) => {
    if (event.target !== canvas && !lab.matches(":focus-within")) focus(lab);
  }, true);
  // A button that was clicked gives up the focus, or else Space would press it again.
  listen(lab, "click", ({ target, detail }) => {
    const pressed = detail > 0 && target.closest("button, input[type=checkbox]");
    if (pressed) focus(pressed.closest(".svm-controls") ? lab : canvas);
  }, true);
}
