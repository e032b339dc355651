// The tree of databases and tables.
import { get, messageOf } from "./api.js";
import { all, byId, el, fill, problem, refill, rove } from "./dom.js";
import { count } from "./format.js";
import { showTable } from "./table.js";

/** @typedef {{name: string, tables: string[], error?: string}} Database */

const tree = byId("catalog");
const filter = /** @type {HTMLInputElement} */ (byId("filter"));
const opened = new Set(["default"]);
/** @type {Database[]} */
let databases = [];
let chosen = "";
let asked = 0;

const shownItems = () => all(tree, "summary, details[open] > button");

/** load drops an answer that a newer request has overtaken. */
async function load() {
  const turn = ++asked;
  try {
    /** @type {Database[]} */
    const answer = await get("databases");
    if (turn !== asked) return;
    databases = answer;
    draw();
  } catch (error) {
    if (turn === asked) fill(tree, problem(messageOf(error)));
  }
}

function draw() {
  const wanted = filter.value.trim().toLowerCase();
  const branches = databases.map(({ name, tables, error }) => {
    const shown = tables.filter(table => `${name}.${table}`.includes(wanted));
    if (wanted && shown.length === 0) return null;
    const onclick = () => opened.delete(name) || opened.add(name);
    return el("details", { open: Boolean(wanted) || opened.has(name) },
      el("summary", { key: name, tabIndex: -1, onclick }, el("span", name), el("small", count(shown.length))),
      shown.length === 0 ? el("p", error ?? "No tables") : shown.map(table => leaf(name, table)));
  });
  // The tree's one stop of the Tab key stays where it is, if that is still shown.
  const stop = all(tree, "[tabindex='0']")[0]?.dataset.key;
  const items = branches.flatMap(branch => (branch ? all(branch, "summary, [open] > button") : []));
  (items.find(item => item.dataset.key === stop) ?? items[0])?.setAttribute("tabindex", "0");
  refill(tree, items.length ? branches : el("p", "No table has that in its name"));
}

/**
 * @param {string} database
 * @param {string} table
 */
function leaf(database, table) {
  const key = `${database}.${table}`;
  const onclick = () => {
    chosen = key;
    draw();
    showTable(database, table);
    if (!byId("fold").checkVisibility()) return;
    byId("fold").ariaExpanded = "false";
    byId("table").focus();
  };
  return el("button", { key, title: table, tabIndex: -1, ariaCurrent: String(chosen === key), onclick }, table);
}

export function startCatalog() {
  rove(tree, shownItems, { ArrowUp: -1, ArrowDown: 1 });
  filter.addEventListener("input", draw);
  filter.addEventListener("keydown", event => event.key === "ArrowDown" && all(tree, "[open] > button, details:not([open]) > summary")[0]?.focus());
  byId("fold").addEventListener("click", () => (byId("fold").ariaExpanded = String(byId("fold").ariaExpanded !== "true")));
  byId("refresh").addEventListener("click", load);
  document.addEventListener("ran", load);
  addEventListener("focus", load);
  load();
}
