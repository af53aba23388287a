// Plants defects of focus and feedback in real pages from npm, and counts those that the audit finds, and the sound twins that it faults.
// usage: node scripts/planted.js [COMMAND [PATTERN]]
// COMMAND is an askance program, by default the one that scripts/test builds. PATTERN chooses defects by page and name.

import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { heading, json, row } from "./real_pages/askance.js";
import { DEFECTS } from "./real_pages/defects.js";
import { KEPT, ROOT, served, unpacked } from "./real_pages/pages.js";

const [MOST_MISSED, MOST_FAULTED] = [1, 1];
const PLUGINS = {
  bootstrap: ["bootstrap@4.6.2", "dist"],
  "fontawesome-free": ["@fortawesome/fontawesome-free@5.15.4", ""],
  jquery: ["jquery@3.7.1", "dist"],
  "jquery-validation": ["jquery-validation@1.19.5", "dist"],
  sweetalert2: ["sweetalert2@11.4.0", "dist"],
  toastr: ["toastr@2.1.4", "build"],
};
const REACT = ["react@19.3.1", "react-dom@19.3.1", "@mui/material@9.6.0", "@emotion/react@11.14.0", "@emotion/styled@11.14.1", "react-toastify@11.2.0", "sonner@2.0.8", "esbuild@0.28.2"];

const [command = join(ROOT, "target/debug/askance"), pattern = ""] = process.argv.slice(2);
const read = (...path) => readFileSync(join(...path), "utf8");

/** Start Bootstrap's contact form, with Bootstrap's script in place of the one that it would fetch, and its button enabled. */
function bootstrap() {
  const folder = join(unpacked("startbootstrap-modern-business@5.0.7"), "dist");
  copyFileSync(join(unpacked("bootstrap@5.3.9"), "dist/js/bootstrap.bundle.min.js"), join(folder, "bootstrap.js"));
  const html = read(folder, "contact.html").replace(/https:\S+bootstrap.bundle.min.js/, "bootstrap.js").replace("btn-lg disabled", "btn-lg");
  return { folder, path: "planted.html", html };
}

/** With the plug-ins that its package leaves out, and without the script of its demonstration, which opens an alert. */
function adminlte(page) {
  const folder = unpacked("admin-lte@3.2.0");
  mkdirSync(join(folder, "plugins"), { recursive: true });
  for (const [name, [source, inner]] of Object.entries(PLUGINS)) {
    if (!existsSync(join(folder, "plugins", name))) symlinkSync(join(unpacked(source), inner), join(folder, "plugins", name));
  }
  return { folder, path: join(dirname(page), "planted.html"), html: read(folder, page).replace(/<script src="\S+demo.js"><\/script>/, "") };
}

/** A long form of the design system's own examples. */
function govuk() {
  const folder = join(unpacked("govuk-frontend@6.6.0"), "dist/govuk");
  const example = (component) => JSON.parse(read(folder, "components", component, "fixtures.json")).fixtures[0].html;
  const fields = ["skip-link", "header", "back-link", "input", "date-input", "radios", "checkboxes", "select", "textarea", "character-count"].map(example);
  const html = `<!doctype html><html lang=en class=govuk-template><meta charset=utf-8><link rel=stylesheet href=govuk-frontend.min.css>
    <body class="govuk-template__body govuk-frontend-supported"><main id=content class=govuk-width-container>${fields.join("")}
    <p class=govuk-body><a class=govuk-link href=#>Read our privacy notice</a></p><button id=continue class=govuk-button>Continue</button></main>
    <script type=module>
      import { ErrorSummary, initAll } from "./govuk-frontend.min.js";
      initAll();
      globalThis.showSummary = (isStarted) => document.getElementById("continue").addEventListener("click", () => {
        content.insertAdjacentHTML("afterbegin", ${JSON.stringify(example("error-summary"))});
        if (isStarted) new ErrorSummary(content.firstElementChild);
      });
    </script>`;
  return { folder, path: "planted.html", html };
}

function react() {
  const folder = join(KEPT, "react-app");
  if (!existsSync(join(folder, "node_modules"))) {
    mkdirSync(folder, { recursive: true });
    execFileSync("npm", ["install", "--silent", "--ignore-scripts", "--prefix", folder, ...REACT]);
  }
  copyFileSync(join(ROOT, "scripts/real_pages/react_app.js"), join(folder, "source.js"));
  execFileSync(join(folder, "node_modules/.bin/esbuild"), ["source.js", "--bundle", "--minify", "--outfile=app.js", "--log-level=error"], { cwd: folder });
  return { folder, path: "planted.html", html: "<!doctype html><meta charset=utf-8><div id=root></div><script defer src=app.js></script>" };
}

const PAGES = { bootstrap, "adminlte form": () => adminlte("pages/forms/validation.html"), "adminlte toasts": () => adminlte("pages/UI/modals.html"), govuk, react };

heading("Page", "Defect", "Found", "Twin is quiet");
const counts = { all: 0, found: 0, faulted: 0 };
const chosen = DEFECTS.filter(([page, name]) => new RegExp(pattern).test(`${page} ${name}`));
for (const page of new Set(chosen.map((it) => it[0]))) {
  const { folder, path, html } = PAGES[page]();
  const site = await served(folder);
  for (const [, name, flags, defect, twin, title, concerned] of chosen.filter((it) => it[0] === page)) {
    const [rule, other] = concerned ? ["focus", "feedback"] : ["feedback", "focus"];
    const said = async (addition) => {
      writeFileSync(join(folder, path), html + addition);
      const { findings, undecided } = await json(command, ["audit", `${site}/${path}`, "--json", "--rule", `${other}=off`, ...flags]);
      return [...findings, ...undecided].filter((it) => it.rule === rule && (concerned?.test(it.text) ?? true));
    };
    const [ofDefect, ofTwin] = [await said(defect), await said(twin)];
    const isFound = ofDefect.some((it) => title.test(it.title ?? ""));
    for (const it of [...(isFound ? [] : ofDefect), ...ofTwin]) console.error(`${ofTwin.includes(it) ? "twin" : "defect"}: ${it.selector} ${it.title ?? ""}. ${it.message ?? it.why}`);
    Object.assign(counts, { all: counts.all + 1, found: counts.found + Number(isFound), faulted: counts.faulted + Number(ofTwin.length > 0) });
    row(page, name, isFound ? "Yes" : "**No**", ofTwin.length === 0 ? "Yes" : "**No**");
  }
}
row("**All**", counts.all, counts.found, counts.all - counts.faulted);
process.exit(counts.all - counts.found <= MOST_MISSED && counts.faulted <= MOST_FAULTED ? 0 : 1);
