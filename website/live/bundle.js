// Bundle the scripts, and print the name of the page's: node bundle.js FOLDER ANYWIDGET_JS SITE_JSON
import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { build } from "esbuild";

const [outdir, anywidget, site] = process.argv.slice(2);

const pyodide = JSON.parse(await readFile("node_modules/pyodide/pyodide-lock.json")).info;

const adapt = {
  name: "adapt",
  setup({ onResolve, onLoad }) {
    const edit = (filter, loader, ...replacements) => onLoad({ filter }, async ({ path }) => {
      let contents = await readFile(path, "utf8");
      for (const [old, replacement] of replacements) {
        if (!contents.includes(old)) throw new Error(`${path} no longer holds ${old}`);
        contents = contents.replaceAll(old, replacement);
      }
      return { loader, contents };
    });
    // anywidget's front end comes out of its wheel, as an AMD module. It gives up on a widget that has
    // not loaded in two seconds, and a slow device can spend longer than that on the page's formulas.
    onResolve({ filter: /^anywidget$/ }, () => ({ path: anywidget }));
    edit(/anywidget\.js$/, "js",
      ['define(["@jupyter-widgets/base"], widget_default)', "export default widget_default"],
      ["AbortSignal.timeout(2e3)", "AbortSignal.timeout(6e5)"]);
    // The controls would typeset their labels with MathJax 2. The site has version 3, and labels are text.
    edit(/controls.lib.utils\.js$/, "js", ["window.MathJax", "undefined"]);
    // The widgets' colors derive from the theme's, which are set on the body.
    edit(/widgets-base\.css$/, "css", [":root", "body"]);
  },
};

async function bundle(entry, constants) {
  const { metafile } = await build({
    entryPoints: [entry], outdir, entryNames: "[name]-[hash]", metafile: true, plugins: [adapt],
    bundle: true, splitting: true, minify: true, format: "esm", logLevel: "error",
    external: ["node:*", "ws"],
    define: { SITE: JSON.stringify({ ...JSON.parse(site), pyodide, ...constants }) },
  });
  return basename(Object.entries(metafile.outputs).find(([, file]) => file.entryPoint === entry)[0]);
}

console.log(await bundle("page.js", { worker: await bundle("worker.js"), styles: await bundle("labs.css") }));
