import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { directory, invariantConfig, launchBrowser, ringSpec, runBmc, runProgram, writeSpec } from "./support.js";

const counter = (limit) => `VARIABLE n\nInit == n = 0\nNext == n' = (n + 1) % ${limit}\nInv == n < 3`;

test("itf-py reads functions whose keys are not identifiers", () => {
  const spec = String.raw`VARIABLES up, row
Init == up = [n \in {"node-1", "2nd", "_x"} |-> TRUE] /\ row = [owner |-> "a"]
Next == up' = [up EXCEPT !["node-1"] = FALSE] /\ UNCHANGED row
Inv == up["node-1"]`;
  runBmc([writeSpec("Nodes", spec, invariantConfig), "--itf", "nodes.json"], 12);
  const script = `import json, itf_py
state = itf_py.trace_from_json(json.load(open("nodes.json"))).states[-1].values
print(state["up"]["node-1"], state["row"].owner)`;
  assert.equal(runProgram("python3", ["-c", script]), "False a\n");
});

test("junitparser reads the counts and the time of a suite", () => {
  writeSpec("Count", counter(5), invariantConfig);
  const cases = ["name: passes, spec: Count.tla, depth: 2", "name: fails, spec: Count.tla, depth: 4", "name: missing, spec: Absent.tla"];
  writeFileSync(join(directory, "suite.yaml"), `version: 1\ncases:\n${cases.map((c) => `  - {${c}, expect: ok}\n`).join("")}`);
  runBmc(["test", "suite.yaml", "--junit", "suite.xml"], 1);
  const script = `import junitparser
[suite] = junitparser.JUnitXml.fromfile("suite.xml")
print(suite.tests, suite.failures, suite.errors, suite.time >= 0, [type(r).__name__ for case in suite for r in case.result])`;
  assert.equal(runProgram("python3", ["-c", script]), "3 1 1 True ['Failure', 'Error']\n");
});

for (const solver of ["z3", "cvc5"]) {
  test(`${solver} reads an SMT-LIB export`, () => {
    for (const [depth, expected] of [["2", "unsat\n"], ["3", "sat\n"]]) {
      runBmc(["export", writeSpec("Count", counter(5), invariantConfig), "-k", depth, "-o", "count.smt2"], 0);
      assert.equal(runProgram(solver, ["count.smt2"]), expected);
    }
  });
}

describe("Mermaid", () => {
  let browser, page;
  before(async () => {
    browser = await launchBrowser("chromium");
    page = await browser.newPage();
    writeFileSync(join(directory, "mermaid.html"), `<!doctype html><meta charset="utf-8"><body><script src="${import.meta.resolve("mermaid/dist/mermaid.min.js")}"></script>`);
    await page.goto(pathToFileURL(join(directory, "mermaid.html")).href);
  });
  after(() => browser.close());

  const renderText = (source) => page.evaluate(async (source) => {
    const container = document.createElement("div");
    container.innerHTML = (await mermaid.render("diagram", source)).svg;
    for (const style of container.querySelectorAll("style")) style.remove();
    return container.textContent;
  }, source);
  const readDiagram = (name) => readFileSync(join(directory, name), "utf8").match(/```mermaid\n([^`]*)```/)[1];

  test("a chart keeps a value that looks like a statement", async () => {
    const spec = `VARIABLE s\nInit == s = "direction LR"\nNext == s' = "end; <b>"\nInv == TRUE`;
    const text = await renderText(runBmc(["graph", writeSpec("Words", spec, invariantConfig), "--view", "s"], 0));
    assert.match(text, /"direction LR"/);
    assert.match(text, /"end; <b>"/);
  });

  test("a sequence diagram shows its messages", async () => {
    runBmc([writeSpec("Ring", ringSpec.replace("a payload", "end; #1 <b>"), invariantConfig), "--markdown", "ring.md"], 12);
    assert.match(await renderText(readDiagram("ring.md")), /token\(hop: 5, payload: "end; #1 <b>.*\(sent at 5\)/);
  });

  test("a long sequence diagram is cut to Mermaid's limits", async () => {
    const spec = String.raw`VARIABLE n
Init == n = [p \in {"a", "b"} |-> 0]
Step(p, text) == (p = "a") = (n["a"] = n["b"]) /\ n' = [n EXCEPT ![p] = @ + 1]
Next == \E p \in {"a", "b"} : Step(p, "${"<>".repeat(30)}")
Inv == n["b"] < 200`;
    runBmc([writeSpec("Long", spec, invariantConfig), "-k", "400", "--engine", "interpret", "--markdown", "long.md"], 12);
    assert.match(await renderText(readDiagram("long.md")), /The steps from \d+ on are omitted/);
  });
});
