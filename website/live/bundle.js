// Bundle the scripts, and print the name of the page's: node bundle.js FOLDER ANYWIDGET_JS SITE_JSON
import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { build } from "esbuild";

const [outdir, anywidget, site] = process.argv.slice(2);

const pyodide = JSON.parse(await readFile("node_modules/pyodide/pyodide-lock.json")).info;

const adapt = {
  name: "adapt",
  setup({ onResolve, onLoad }) {
    const load = (filter, loader, change) =>
      onLoad({ filter }, async ({ path }) => ({ loader, contents: change(await readFile(path, "utf8")) }));
    // anywidget's front end comes out of its wheel, as an AMD module.
    onResolve({ filter: /^anywidget$/ }, () => ({ path: anywidget }));
    load(/anywidget\.js$/, "js", (code) => `let made; const define = (_, f) => (made = f);\n${code}\nexport default made;`);
    // The controls would typeset their labels with MathJax 2. The site has version 3, and labels are text.
    load(/controls.lib.utils\.js$/, "js", (code) => code.replace("window.MathJax", "undefined"));
    // The widgets' colors derive from the theme's, which are set on the body.
    load(/widgets-base\.css$/, "css", (rules) => rules.replaceAll(":root", "body"));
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
