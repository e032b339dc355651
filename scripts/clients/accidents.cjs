// Has the accidents that people have on the web page. Arguments: the paths of hivesh and Chromium, an empty folder for the
// warehouse, and a folder for screenshots.
const assert = require("node:assert/strict");
const fs = require("node:fs");
const { endless, hands, ownServer, play } = require("./browser.cjs");

const [hivesh, chromium, warehouse, pictures] = process.argv.slice(2);
const server = ownServer(hivesh, ["--warehouse", warehouse]);
const { restart } = server;
const starts = "**/api/sessions/*/queries";

/** @typedef {import("playwright-core").Page} Page */

/** @param {Page} page */
const running = async page => (await (await page.request.get(`${server.url}api/queries`)).json()).queries.length;
/** @param {Page} page */
const stored = page => page.evaluate(() => JSON.stringify([{ ...sessionStorage }, { ...localStorage }]));

/**
 * refusesDrop checks a page whose session had the database shop, and a temporary table over shop.t.
 * @param {Page} page
 * @param {string} why
 */
async function refusesDrop(page, why) {
  const { begin, idle, shows } = hands(page);
  for (let press = 0; press < 2; press++) {
    await begin("#run", "drop table t");
    await idle();
    await shows(".problem", "Nothing was run");
  }
  await shows("#lost", why);
  await page.screenshot({ path: `${pictures}/lost.png` });
  await page.click("text=Start a new session in shop");
  await shows("#database", "shop");
  assert.equal(await hands(page).valueOf("select concat(a.s, b.s) from default.t a, t b"), "defaultshop");
}

const shadow = "use shop; create temporary table t as select 'temporary' s";

play(chromium, server, {
  async "a restart"(page, { run }) {
    await run("#run", `create table t as select 'default' s; create database shop; create table shop.t as select 'shop' s; ${shadow}`);
    await restart();
    await refusesDrop(page, "has ended");
  },

  async "a restart while a script runs"(page, { begin, shows }) {
    await begin("#run", endless);
    await shows(".stages", "Stage-");
    await restart();
    await shows(".problem", "no longer knows");
    await shows("#lost", "has ended");
  },

  async "an idle session"(page, { run }) {
    await restart("hive.server2.idle.session.timeout=2s");
    await run("#run", shadow);
    await page.waitForTimeout(4000);
    await page.reload();
    await refusesDrop(page, "has ended");
    await restart();
  },

  async "a reload, a moment offline and a copied tab"(page, { begin, run, shows }) {
    await run("#run", `${shadow}; create table big (n int)`);
    await begin("#run", `insert into big ${endless}`);
    await shows(".stages", "Stage-");
    await page.reload();
    await shows(".stages", "Stage-");
    await page.context().setOffline(true);
    await shows("#offline", "keeps trying");
    await page.press("#sql", "Control+Enter");
    await page.context().setOffline(false);
    const [copy] = await Promise.all([page.waitForEvent("popup"), page.evaluate(() => void open(location.href))]);
    await hands(copy).shows("#lost"); // until then its buttons do nothing
    await refusesDrop(copy, "is a copy");
    assert.equal(await running(page), 1);
    await page.click("#cancel");
    await shows("#status", "cancelled");
    assert.equal(await hands(page).valueOf("select s from t"), "temporary");
  },

  async "a double click and repeated keys"(page, { idle, run }) {
    await run("#run", "create table clicks (n int)");
    await page.fill("#sql", "insert into clicks values (1)");
    await page.dblclick("#run", { delay: 150 });
    await idle();
    await page.fill("#sql", "insert into clicks values (10)");
    for (let press = 0; press < 8; press++) await page.press("#sql", "Control+Enter", { delay: 100 });
    await idle();
    await page.waitForTimeout(1200);
    await page.click("#run"); // this one is meant
    await idle();
    assert.equal(await hands(page).valueOf("select sum(n) from clicks"), "21");
  },

  async "a request that is lost, or is sent twice"(page, { begin, run, shows }) {
    await run("#run", "create table sent (n int)");
    await page.route(starts, route => route.abort(), { times: 1 });
    await begin("#run", "insert into sent values (1)");
    await shows(".problem", "did not reach");
    await page.route(starts, route => route.fetch().then(() => route.abort()), { times: 1 });
    await run("#run", "insert into sent values (10)");
    await page.route(starts, route => route.fetch().then(() => route.continue()), { times: 1 });
    await run("#run", "insert into sent values (100)");
    assert.equal(await hands(page).valueOf("select sum(n) from sent"), "110");
  },

  async "Preview and Edit"(page, { idle, run, shows }) {
    const script = "select 'unsaved work' -- so far";
    await run("#run", shadow);
    await page.fill("#sql", script);
    await page.click("summary:has-text('shop')");
    await page.click("details:has-text('shop') button:text-is('t')");
    await page.click("text=Preview rows");
    await shows("#result td", "shop");
    await idle();
    assert.equal(await page.inputValue("#sql"), script);
    await page.click("[aria-controls=activity]");
    await page.click("#activity li:has-text('limit 100') >> text=Edit");
    await shows("#painted", "limit 100");
    assert.equal(await page.inputValue("#sql"), `${script}\n;\n\nselect * from shop.t limit 100`);
    await page.click("#run");
    await shows("#result td", "temporary");
    await page.press("#sql", "Control+z");
    assert.equal(await page.inputValue("#sql"), script);
  },

  async "a secret in the script"(page, { run, shows }) {
    await run("#run", "set hivevar:API_KEY=hush; select length('${hivevar:API_KEY}')");
    await shows("#result td", "4");
    await page.waitForFunction(() => Object.values(localStorage).some(draft => draft.includes("length")));
    assert.doesNotMatch(await stored(page), /hush/);
    await page.reload();
    await shows("#painted", "API_KEY");
    assert.equal(await page.inputValue("#sql"), "set hivevar:API_KEY=***; select length('${hivevar:API_KEY}')");
    await page.click("[aria-controls=activity]");
    await shows("#activity", "API_KEY");
    assert.doesNotMatch(await page.content(), /hush/);
    const kept = fs.readdirSync(`${warehouse}/.hivesh`).filter(name => name.startsWith("queries.db"));
    const onDisk = kept.map(name => fs.readFileSync(`${warehouse}/.hivesh/${name}`, "latin1")).join("");
    assert(onDisk.includes("API_KEY=***") && !onDisk.includes("hush"));
  },
});
