// Does ordinary tasks on the web page. Arguments: the paths of hivesh and Chromium, an empty folder, and a folder for screenshots.
const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const { endless, hands, numbers, ownServer, play } = require("./browser.cjs");

/** @typedef {import("playwright-core").Page} Page */

const [hivesh, chromium, folder, pictures] = process.argv.slice(2);
const [warehouse, jobs] = [`${folder}/warehouse`, `${folder}/jobs`];
const server = ownServer(hivesh, ["--warehouse", warehouse, "--jobs", jobs]);

fs.mkdirSync(jobs, { recursive: true });
for (const [name, text] of Object.entries({
  "tables.hql": `create table events (who int, page string, day string);\ncreate table people (id int, city string);\ncreate table visits (who int, n bigint);
    create view locals as select id, city from people where city is not null`,
  "visits.hql": "insert overwrite table visits select who, count(page) from events group by who",
  "cities.hql": "create table cities as select city, sum(n) visits from visits v join locals l on v.who = l.id group by city",
  "export.hql": "insert overwrite directory '/out/<b>pages' select page from events",
})) fs.writeFileSync(`${jobs}/${name}`, text);

/** @type {(page: Page, name: string) => Promise<unknown>} */
const shoot = (page, name) => page.screenshot({ path: `${pictures}/${name}.png` });
/** @param {Page} page */
const selected = page => page.$eval("#sql", area => area.value.slice(area.selectionStart, area.selectionEnd));
/** @param {Page} page */
const afterCaret = page => page.$eval("#sql", area => area.value.slice(area.selectionStart));
/** @param {Page} page */
const focused = page => page.evaluate(() => document.activeElement.id || document.activeElement.textContent.trim());
/** @type {(page: Page, selector: string) => Promise<number>} */
const overflow = (page, selector) => page.$eval(selector, node => node.scrollWidth - node.clientWidth);
/** @type {(page: Page, keys: string) => Promise<void>} */
const press = async (page, keys) => {
  for (const key of keys.split(" ")) await page.keyboard.press(key);
};

/** @type {(page: Page, text: string) => Promise<void>} */
const paste = (page, text) => page.$eval("#sql", (area, value) => Object.assign(area, { value }).dispatchEvent(new Event("input")), text);

/** @type {(page: Page, text: string) => Promise<unknown>} */
const drafted = (page, text) => page.waitForFunction(text => Object.values(localStorage).some(draft => draft.includes(text)), text);

/** @param {Page} page */
async function anotherTab(page) {
  const tab = await page.context().newPage();
  await tab.goto(server.url);
  await hands(tab).shows("#lineage-tab"); // the last thing that a page starts
  return tab;
}

play(chromium, server, {
  async "an error in a script of 100 KB"(page, { idle, shows }) {
    const short = (await page.locator("#sql").boundingBox()).height;
    const columns = Array.from({ length: 2500 }, (_, i) => `  'the value of column ${i}' as column_${i},`);
    columns[1800] = "  '😀' as face, 'no end as open,";
    await paste(page, `select\n${columns.join("\n")}\n  1`);
    assert((await page.locator("#sql").boundingBox()).height > 2 * short);
    await page.click("#run");
    await idle();
    await shows(".problem", "line 1802:15 this string is never closed");
    await shows("#numbers .faulty", "1802");
    assert.match(await afterCaret(page), /^'no end/);
    const [mark, area] = [await page.locator("#marks mark").boundingBox(), await page.locator("#sql").boundingBox()];
    assert(area.y < mark.y && mark.y < area.y + area.height);
    await shoot(page, "long");
    await page.keyboard.type("'a");
    await shows("#painted .string", "'a'");
    assert.equal(await page.locator("#marks mark").count(), 0);
    assert(await page.locator(".editor *").count() < 300, "more than the lines in view are drawn");
  },

  async "an error in a selection"(page, { idle, shows }) {
    await page.fill("#sql", "select 1;\nselect '😀'; select nothing");
    await press(page, "Control+Shift+ArrowLeft Control+Shift+ArrowLeft Control+Enter");
    await idle();
    await shows("#marks mark", "nothing");
    assert.equal(await selected(page), "select nothing");
    await page.click("text=Go to line 2");
    assert.equal(await afterCaret(page), "nothing");
  },

  async "a script that fails half way"(page, { idle, run, shows, valueOf }) {
    await run("#run", "set a=1;\ncreate table half (n int);\ninsert into half values (1);\ninsert into half select ten;\ninsert into half values (100)", "failed");
    await shows(".account", /statement 4 of 5, on line 4\. 1 later statement did not run.*2 statements committed/);
    assert.deepEqual(await page.locator(".account code").allInnerTexts(), ["create table half (n int)", "insert into half values (1)"]);
    await shoot(page, "committed");
    await press(page, "Delete Delete Delete 1 0");
    await page.click("text=Select the rest");
    await press(page, "Control+Enter");
    await idle();
    assert.equal(await valueOf("select sum(n) from half"), "111");
  },

  async "drafts of closed tabs"(page) {
    await page.fill("#sql", "select 'first'");
    await drafted(page, "first");
    const second = await anotherTab(page);
    await second.fill("#sql", "select 'second'");
    await drafted(second, "second");
    await Promise.all([page.close(), second.close()]);
    const third = await anotherTab(page);
    assert.equal(await third.inputValue("#sql"), "select 'second'");
    await third.click("#drafts");
    await shoot(third, "drafts");
    await third.click("dialog li:has-text('first') >> text=Open");
    await third.reload();
    await hands(third).shows("#painted", "first");
    await third.click("#drafts");
    assert.deepEqual(await third.locator("dialog code").allInnerTexts(), ["select 'second'"]);
  },

  async "the history after a restart"(page, { begin, run, shows }) {
    const long = `select length('${"x".repeat(20000)}') needle`;
    await run("#run", "create database past; use past");
    await run("#run", long);
    await run("#explain", "select 'planned'");
    await run("#analyze", "select 'measured'");
    await begin("#run", endless);
    await shows(".stages", "Stage-");
    await server.restart();
    const tab = await anotherTab(page);
    await tab.click("[aria-controls=activity]");
    const { shows: lists } = hands(tab);
    await lists("#entries li", /unknown.*max\(hash/);
    await lists("#entries li", /'planned'explained/);
    await lists("#entries li", /'measured'analyzed/);
    await shoot(tab, "history");
    await tab.fill("#search", "NEEDLE");
    await tab.locator("#entries li").nth(1).waitFor({ state: "detached" });
    await lists("#entries li", new RegExp(`${new Date().getFullYear()}.* · past · `));
    await tab.click("#entries >> text=View");
    assert.equal(await tab.inputValue("dialog textarea"), long);
    await press(tab, "Escape Tab Enter");
    await tab.waitForFunction(() => document.activeElement.id === "sql");
    assert.equal(await selected(tab), `use past;\n${long}`);
  },

  async "Activity while it refreshes"(page, { run, shows }) {
    await run("#run", "select 'keep me'");
    const other = hands(await anotherTab(page));
    await other.begin("#run", endless);
    await page.click("[aria-controls=activity]");
    await page.focus("#entries button.danger");
    await page.locator("#entries code", { hasText: "keep me" }).selectText();
    await page.focus("#entries button.danger");
    const before = await page.innerText("#entries li");
    await page.waitForFunction(before => document.querySelector("#entries li").innerText !== before, before);
    assert.equal(await focused(page), "Cancel");
    await press(page, "Enter");
    await shows("#entries li:first-child .state", "cancelled");
    assert.equal(await focused(page), "Edit");
    await page.locator("#entries code", { hasText: "keep me" }).selectText();
    await other.run("#run", "select 'newer'");
    await shows("#entries li:first-child", "newer");
    assert.equal(await page.evaluate(() => getSelection().toString()), "select 'keep me'");
  },

  async "the keyboard alone"(page, { idle, shows }) {
    await page.focus("#sql");
    await page.keyboard.type("create table keys as select 1 n, concat(repeat('数', 3000), '!') s; select * from keys");
    await press(page, "Tab Enter");
    await shows("#status", "1 row");
    await idle();
    assert.equal(await focused(page), "run");
    await press(page, "Tab Tab Tab Tab Tab Tab Tab ArrowRight");
    assert.match(await focused(page), /^数+…$/);
    await press(page, "Enter");
    assert.equal(await page.inputValue("dialog textarea"), `${"数".repeat(3000)}!`);
    await press(page, "Escape ArrowLeft");
    assert.equal(await focused(page), "1");
    await press(page, "Shift+Tab Shift+Tab ArrowRight ArrowRight");
    await shows("#log", "Moving data");
    await page.focus("#filter");
    await page.keyboard.type("keys");
    await press(page, "ArrowDown Enter");
    await shows("#table h2", "default.keys");
    assert.equal(await focused(page), "keys");
    await press(page, "Tab");
    assert.equal(await focused(page), "sql");
  },

  async "a table that changes"(page, { run, shows }) {
    await run("#run", "create table grows (n int) partitioned by (day string)");
    await page.click("nav button:text-is('grows')");
    await shows("#table", "0 partitions");
    await run("#run", "alter table grows add partition (day='one')");
    await page.click("[aria-controls=table]");
    await shows("#table .chip", "day=one");
    execFileSync(hivesh, ["-S", "--warehouse", warehouse, "-e", "alter table grows add columns (by_a_shell int)"]);
    await shows("#table td", "by_a_shell");
  },

  async "a long join"(page, { begin, run, shows }) {
    await run("#run", `create table pairs as select n, 1 k from ${numbers(200000)} t`);
    await begin("#run", "set hivesh.batch.rows=64; select max(hash(a.n, b.n)) from pairs a join pairs b on a.k = b.k");
    await shows(".joined", "rows joined");
    const before = await page.innerText(".joined");
    await page.waitForFunction(before => document.querySelector(".joined").innerText !== before, before);
    await shoot(page, "progress");
    await page.click("#cancel");
    await shows("#status", "cancelled");
  },

  async "a download that has expired"(page, { run, shows }) {
    await run("#run", "select 'still here'");
    await server.restart();
    await page.click("#download");
    await shows("#notice", "no longer keeps this result");
    await shows("#result td", "still here");
    assert.equal(page.url(), server.url);
  },

  async "a closed tab that held a lock"(page, { valueOf }) {
    const tab = await anotherTab(page);
    await hands(tab).run("#run", "create table locked (n int); lock table locked exclusive");
    await tab.close();
    await page.fill("#sql", "insert into locked values (1)");
    await page.click("#run");
    await hands(page).shows("#status", "finished");
    assert.equal(await valueOf("select n from locked"), "1");
  },

  async "the lineage of a folder"(page, { shows }) {
    await page.click("#lineage-tab");
    await shows("#folder", "4 scripts");
    await shows(".dataset", "/out/<b>pages");
    await shows("#lineage .zoom small", "%");
    assert.equal(await page.locator(".graph path[d]").count(), 5);
    await page.press(".dataset:has-text('default.cities')", "Enter");
    await shows("#flow tr", /visitsdefault\.visits\.naggregate cities\.hql:1/);
    assert.equal(await page.locator(".dataset").count(), 5);
    assert.match(await focused(page), /^default\.cities/);
    await shoot(page, "lineage");
    fs.writeFileSync(`${jobs}/wrong.hql`, "select nothing from cities");
    await page.click("#reread");
    await shows("#gaps", "errors in 1 statement");
  },

  async "a screen 390 px wide"(page, { run, shows }) {
    await page.setViewportSize({ width: 390, height: 760 });
    /** @type {(name: string, panel: string) => Promise<void>} */
    const fits = async (name, panel) => {
      await shoot(page, `narrow-${name}`);
      for (const selector of ["html", "#tabs", panel]) assert.equal(await overflow(page, selector), 0, `${selector} with ${name}`);
    };
    await run("#run", `create table narrow comment 'A table with a comment' as select n, n % 7 k from ${numbers(1000)} t; select * from narrow`);
    await fits("result", "#result");
    await run("#run", "insert into narrow values (1, 1);\nselect n, k, 'a line that is much wider than the screen', nothing from narrow", "failed");
    await fits("error", "#result");
    await run("#analyze", "select k, count(*) c from narrow group by k order by c");
    await shows(".zoom small", "%");
    await fits("plan", "#plan .viewport");
    await page.click("#fold");
    await fits("tree", "#catalog");
    await page.click("nav button:text-is('narrow')");
    await shows("#table h2", "narrow");
    await fits("table", "#table");
    await page.click("[aria-controls=activity]");
    await shows("#entries", "analyzed");
    await fits("activity", "#activity");
    await page.click("#lineage-tab");
    await shows("#lineage .zoom small", "%");
    await fits("lineage", "#lineage");
  },

  async "thousands of databases"(page, { run, shows }) {
    await run("#run", Array.from({ length: 3000 }, (_, i) => `create database many${i};`).join(" "));
    await shows("nav summary", "many2999");
  },
});
