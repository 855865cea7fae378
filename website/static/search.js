// Changes to Sphinx's search: lessons come first, and formulas in the results are typeset.
addEventListener("DOMContentLoaded", () => {
  Scorer.score = ([page, , , , score]) => score + (page.startsWith("notebooks/") ? 1000 : 0);

  // Each formula stands in the text as one private-use character, so an excerpt never cuts one.
  const [formulas, FIRST] = [[], 0xe000];
  const { htmlToText, makeSearchSummary } = Search;
  Search.htmlToText = (html, anchor) => {
    const page = new DOMParser().parseFromString(html, "text/html");
    page.querySelectorAll(".page-note, .lab-note, .headerlink").forEach((part) => part.remove());
    for (const formula of page.querySelectorAll("[role=main] .math")) {
      const tex = formula.textContent.trim().slice(2, -2);
      const fits = formula.tagName === "SPAN" && !tex.includes("\\begin");
      formula.textContent = fits ? String.fromCharCode(FIRST + formulas.push(tex) - 1) : " … ";
    }
    return htmlToText(page.documentElement.outerHTML, anchor);
  };

  const math = (tex) => Object.assign(document.createElement("span"), { className: "math", textContent: `\\(${tex}\\)` });

  // Replace what a pattern's one group matches in an element's text by a formula, and typeset it.
  function typeset(element, pattern, toTeX) {
    const pieces = element.textContent.split(pattern);
    if (pieces.length === 1) return;
    element.replaceChildren(...pieces.map((piece, i) => (i % 2 ? math(toTeX(piece)) : piece)));
    // Sphinx marks the search terms next, and must not find them inside a formula's source.
    element.querySelectorAll(".math").forEach((formula) => formula.classList.add("nohighlight"));
    MathJax.startup.promise.then(() => MathJax.typeset([element]));
  }

  Search.makeSearchSummary = (...given) => {
    formulas.length = 0;
    const summary = makeSearchSummary(...given) ?? document.createElement("p");
    typeset(summary, /([\ue000-\uf8ff])/, (mark) => formulas[mark.charCodeAt(0) - FIRST]);
    return summary;
  };

  // Sphinx's index holds a heading's formulas without their dollar signs.
  new MutationObserver((changes) => {
    for (const item of changes.flatMap((change) => [...change.addedNodes])) {
      const link = item.matches?.("li") && item.querySelector("a");
      if (link) typeset(link, /(\\[a-zA-Z]+)/, (command) => command);
    }
  }).observe(document.getElementById("search-results"), { childList: true, subtree: true });
});
