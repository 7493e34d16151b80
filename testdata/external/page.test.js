import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { directory, invariantConfig, launchBrowser, ringSpec, runBmc, writeSpec } from "./support.js";

// A long trace over a large state, in which each step changes a row near the top and one far below it.
const largeSpec = String.raw`VARIABLES n, cells, last
Init == n = 0 /\ cells = [i \in 1..20 |-> [a |-> 0, b |-> 0]] /\ last = 0
Next == n' = n + 1 /\ last' = n /\ cells' = [cells EXCEPT ![(n % 20) + 1] = [a |-> n + 1, b |-> n + 1]]
Inv == n < 600`;
const loopSpec = String.raw`VARIABLES x, isOff
Init == x = -30 /\ isOff = FALSE
Turn == ~isOff /\ x' = (IF x = 5 THEN 0 ELSE x + 1) /\ UNCHANGED isOff
Push == x = 2 /\ isOff' = TRUE /\ UNCHANGED x
Spec == Init /\ [][Turn \/ Push]_<<x, isOff>> /\ WF_x(Turn) /\ WF_isOff(Push)
Off == <>isOff`;

runBmc(["finding4", "-k", "21", "--engine", "bfs", "--html", "leases.html"], 12);
runBmc([writeSpec("Ring", ringSpec, invariantConfig), "-k", "9", "--html", "ring.html"], 12);
runBmc([writeSpec("Large", largeSpec, invariantConfig), "-k", "600", "--engine", "interpret", "--html", "large.html"], 12);
runBmc([writeSpec("Loop", loopSpec, "SPECIFICATION Spec PROPERTY Off"), "-k", "40", "--explain-timeout", "1m", "--html", "loop.html"], 13);

// findHiddenElements runs in the page. It returns the matches of selector of which a corner is clipped or covered.
function findHiddenElements(selector) {
  const elements = [...document.querySelectorAll(selector)];
  if (elements.length === 0) return [`nothing matches ${selector}`];
  const isVisible = (element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    return [[left + 4, top + 4], [right - 4, bottom - 4]].every(([x, y]) => element.contains(document.elementFromPoint(x, y)));
  };
  return elements.filter((element) => !isVisible(element)).map((element) => `${selector}: ${element.textContent}`);
}

for (const browserName of ["chromium", "firefox"]) {
  describe(browserName, () => {
    let browser, page;
    const errors = [];
    before(async () => {
      browser = await launchBrowser(browserName);
      page = await browser.newPage();
      page.on("pageerror", (error) => errors.push(error));
    });
    after(async () => {
      await browser.close();
      assert.deepEqual(errors, []);
    });

    async function openPage(name, width) {
      await page.setViewport({ width, height: 860 });
      await page.goto(pathToFileURL(join(directory, `${name}.html`)).href);
    }
    const assertVisible = async (selector) => assert.deepEqual(await page.evaluate(findHiddenElements, selector), []);
    const getCurrentStep = () => page.$eval("#label", (label) => parseInt(label.textContent));
    const assertStepVisible = () => assertVisible("thead .current, td.current.changed, [aria-selected=true] .step-label");

    for (const width of [700, 900, 1000, 1440]) {
      test(`the selected step is visible at ${width} px`, async () => {
        await openPage("leases", width);
        await assertStepVisible();
        await page.keyboard.press("Home");
        await page.click("#item-6");
        assert.equal(await getCurrentStep(), 6);
        await assertStepVisible();
        await page.keyboard.press("ArrowRight");
        await assertStepVisible();
        await page.click("#collapse");
        await page.click("tbody button");
        await assertVisible("thead .current");
        assert.equal(await page.evaluate(() => scrollY), 0);
      });

      test(`six lanes and their messages fit at ${width} px`, async () => {
        await openPage("ring", width);
        await assertVisible("#lanes span, [aria-selected=true] .step-label, [aria-selected=true] .message");
        assert.deepEqual(await page.$$eval("#lanes span, #arrows > .received", (elements) => elements.length), 6 + 5);
        assert.ok(await page.$eval("#steps .scroll", (panel) => panel.scrollWidth <= panel.clientWidth));
        const truncated = await page.$$eval("tbody th, tbody th > *", (all) => all.filter((e) => e.scrollWidth > e.clientWidth + 1).map((e) => e.textContent));
        assert.deepEqual(truncated, []);
      });
    }

    test("a phone keeps its scroll position while stepping", async () => {
      await openPage("leases", 400);
      await page.$eval("#variables", (panel) => panel.scrollIntoView());
      for (const key of ["Home", "PageDown"]) await page.keyboard.press(key);
      await assertVisible("thead .current");
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    });

    test("the arrow keys step after a click on a link or a cell", async () => {
      await openPage("leases", 1440);
      for (const selector of ["#reasons a", "td.current.changed"]) {
        await page.click(selector);
        await page.waitForFunction(() => location.hash === `#${parseInt(document.getElementById("label").textContent)}`);
        const start = await getCurrentStep();
        for (const key of ["ArrowLeft", "ArrowUp"]) await page.keyboard.press(key);
        assert.equal(await getCurrentStep(), start - 2);
      }
    });

    test("a long trace over a large state shows each step's changes", async () => {
      await openPage("large", 1000);
      for (const key of ["ArrowLeft", "Home", "PageDown"]) {
        await page.keyboard.press(key);
        await (key === "Home" ? assertVisible("thead .current") : assertStepVisible());
      }
    });

    test("a lasso shows its fairness advice and its loop", async () => {
      await openPage("loop", 1000);
      await assertVisible("#loop-description p, thead .current.looping, thead .loop-start");
      assert.match(await page.$eval("#loop-description", (e) => e.textContent), /strong fairness of Push/);
    });
  });
}
