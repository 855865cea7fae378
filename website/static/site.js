// Runs first on every page. It starts the live site where that can work, and says why where not.
(() => {
  const { src, dataset } = document.currentScript;
  const page = document.documentElement;
  const parsed = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));

  async function stayStill(why) {
    page.classList.remove("live");
    await parsed;
    const note = document.querySelector(".page-note [role=status]");
    if (note) note.textContent = `The labs and exercises are not live here, because ${why}.`;
  }

  if (dataset.live) {
    if (location.protocol === "file:") stayStill("the page was opened from a file and not from a web server");
    else if (!window.WebAssembly) stayStill("this browser has no WebAssembly, or has it turned off");
    else if (!window.DecompressionStream || !window.Worker) stayStill("this browser is too old to run Python");
    else {
      page.classList.add("live");
      import(new URL(dataset.live, src))
        .then(({ start }) => start(dataset.page, parsed))
        .catch((error) => {
          console.error(error);
          stayStill("Python could not be loaded. Reload the page to try again");
        });
    }
  }

  // A formula that is too wide is set smaller, within reason. What is still too wide scrolls, and
  // its cut edge fades. The same goes for tables and code.
  function mark(box) {
    box.classList.toggle("more-left", box.scrollLeft > 2);
    box.classList.toggle("more-right", box.scrollLeft + box.clientWidth < box.scrollWidth - 2);
  }

  // A line may break after any formula, so the punctuation that follows one is moved into its box.
  function keepPunctuation({ parentElement: box }) {
    const text = box.nextSibling;
    const [marks] = (box.matches("span:not(.displayed)") && text?.data?.match(/^[.,;:?!)]+/)) || [];
    if (!marks) return;
    text.deleteData(0, marks.length);
    box.append(marks);
  }

  function fit() {
    const formulas = [...document.querySelectorAll("article .math > mjx-container")];
    formulas.forEach(keepPunctuation);
    for (const formula of formulas) formula.parentElement.style.fontSize = "";
    const shares = formulas.map(({ parentElement: box }) => (box.clientWidth - 2) / box.scrollWidth);
    const wide = formulas.map(({ parentElement: box }) => box.scrollWidth > box.clientWidth + 2);
    formulas.forEach(({ parentElement: box }, i) => {
      if (wide[i]) box.style.fontSize = `${Math.max(0.72, 0.97 * shares[i]) * parseFloat(getComputedStyle(box).fontSize)}px`;
    });
    document.querySelectorAll("article :is(.math, .table-wrapper, .text_html, .problem table, pre)").forEach(mark);
  }

  addEventListener("scroll", ({ target }) => target.matches?.(".more-left, .more-right") && mark(target), true);
  addEventListener("toggle", fit, true);
  addEventListener("typeset", fit);
  addEventListener("load", async () => {
    await window.MathJax?.startup?.promise;
    let width;
    new ResizeObserver(([{ contentRect }]) => {
      if (width !== contentRect.width) requestAnimationFrame(fit);
      width = contentRect.width;
    }).observe(document.querySelector("article") ?? document.body);
    document.fonts.addEventListener("loadingdone", fit);
  });
})();
