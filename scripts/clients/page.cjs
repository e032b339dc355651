// Uses the web page as a person would. Arguments: its URL, Chromium's path, and a folder for screenshots.
const assert = require("node:assert/strict");
const fs = require("node:fs");
const { endless, hands, launch, numbers } = require("./browser.cjs");

const [url, executablePath, pictures] = process.argv.slice(2);
const desktop = { width: 1360, height: 860 };
const markup = "<img src=x onerror=alert(1)>";

const setUp = `create database shop; use shop; set hive.exec.dynamic.partition.mode=nonstrict;
create table customers stored as parquet as
  select n id, concat('Customer ', n) name, array('Lisbon', 'Oslo', 'Osaka', 'Lagos', 'Lima')[n % 5] city from ${numbers(5000)} t;
create table orders (id bigint, customer int comment 'Zero is a guest', total decimal(9,2) comment 'With tax')
  comment 'One row for each order' partitioned by (day date) stored as orc;
insert into orders partition (day) select n, if(n % 3 = 0, 0, n % 4999), n % 977 / 7, date_add('2024-03-01', n % 14) from ${numbers(300000)} t;
create view large_orders as select * from orders where total > 100;
create table default.notes (\`${markup}\` string comment '${markup}')`;

const report = `-- Revenue by city
select c.city, count(*) orders, sum(o.total) revenue, max(o.day) latest
from orders o join customers c on o.customer = c.id
where o.day >= '2024-03-02'
group by c.city order by revenue desc`;

const multiplying = `-- Pairs of orders by one customer, in the first days
select c.city, count(*) pairs, max(o.total - p.total) widest
from orders o join orders p on o.customer = p.customer
  join customers c on o.customer = c.id
where o.id < 6000 and p.id < 6000
group by c.city order by pairs desc`;

/** @param {import("playwright-core").Page} page */
async function check(page) {
  /** @param {string} name */
  const shoot = name => page.screenshot({ path: `${pictures}/${name}.png` });
  const { begin, idle, run, shows } = hands(page);

  await run("#run", setUp);
  await page.click("summary:has-text('shop')");
  await page.click("nav button:text-is('orders')");
  await shows("#table .chip", "day=2024-03-14");
  await shoot("table");
  await page.click("text=Preview rows");
  await shows("#status", "100 rows");

  await run("#run", report);
  assert.match(await page.innerText("#result tbody tr"), /Lisbon/);
  await shoot("result");

  await run("#analyze", multiplying);
  await shows("#plan > .advice:first-child", "multiplying join");
  await shows(".cost", "orders o");
  await shows(".stage.advised", "Join");
  await page.locator(".graph path[d]").nth(1).waitFor({ state: "attached" });
  await shoot("plan");
  const overflow = () => page.$eval(".viewport", view => view.scrollWidth - view.clientWidth);
  await page.setViewportSize({ width: 900, height: 860 });
  await shows(".zoom small", /^\d\d%/);
  await page.waitForFunction(view => view.scrollWidth === view.clientWidth, await page.$(".viewport")); // it is fitted on the next frame
  await page.dblclick("[aria-label='Zoom in']");
  assert(await overflow() > 300);
  await page.press(".viewport", "0");
  assert.equal(await overflow(), 0);
  await page.setViewportSize(desktop);
  await run("#explain", report);
  await shows(".stage", "Map Join");
  await shoot("explain");

  await run("#run", "select id, total from orders order by id");
  await shows("#status", "300,000 rows, first 1,000 shown");
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
  const lines = fs.readFileSync(await download.path(), "utf8").trimEnd().split("\n");
  assert.deepEqual([lines.length, lines[0], lines[8]], [300001, "id,total", "7,1.00"]);

  await run("#run", `select '${markup}' \`${markup}\``);
  assert.equal(await page.innerText("#result td:nth-child(2)"), markup);
  await page.click("nav button:text-is('notes')");
  await shows("#table td.prose", markup);
  assert.equal(await page.locator("main img").count(), 0);

  await run("#run", "select id,\n  totl from orders", "failed");
  await shows(".problem", "[Error 10004]: Line 2:2");
  await shoot("error");

  await begin("#run", endless);
  await shows(".stages", "Stage-");
  await page.click("[aria-controls=activity]");
  await shows("#activity .state", "running");
  await page.emulateMedia({ colorScheme: "dark" });
  await shoot("activity");
  await page.click("#activity button.danger");
  await shows("#status", "cancelled");

  await page.reload();
  await shows("#status", "cancelled");
  await idle();
  await page.fill("#sql", "select current_database()");
  await page.press("#sql", "Control+Enter");
  await shows("#result td", "shop");
}

(async () => {
  const browser = await launch(executablePath);
  try {
    const page = await browser.newPage({ viewport: desktop, httpCredentials: { username: "ann", password: "sesame" } });
    const complaints = [];
    page.on("pageerror", error => complaints.push(error.message));
    page.on("console", message => message.type() === "error" && complaints.push(message.text()));
    page.on("request", request => request.url().startsWith(url) || complaints.push(request.url()));
    await page.goto(url);
    await check(page).finally(() => assert.deepEqual(complaints, []));
    console.log("ok   the web page");
  } finally {
    await browser.close();
  }
})();
