// Helpers for the tests that run real browsers and the real readers of bmc's files. `make test-external` runs them.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import puppeteer from "puppeteer-core";

const bmc = process.env.BMC ?? resolve(import.meta.dirname, "../../bin/bmc");
export const directory = mkdtempSync(join(tmpdir(), "bmc-external-"));
process.on("exit", () => rmSync(directory, { recursive: true, force: true }));

// runProgram returns the standard output of a program, and throws unless it exits with expectedStatus.
export function runProgram(program, args, expectedStatus = 0) {
  const { status, stdout, stderr, error } = spawnSync(program, args, { cwd: directory, encoding: "utf8", maxBuffer: 1 << 28 });
  if (status !== expectedStatus) throw new Error(`${program} ${args.join(" ")}: status ${status}, expected ${expectedStatus}: ${error ?? stderr}`);
  return stdout;
}

export const runBmc = (args, expectedStatus) => runProgram(bmc, args, expectedStatus);

// writeSpec writes a module and its config, and returns the module's file name.
export function writeSpec(name, body, config) {
  writeFileSync(join(directory, `${name}.tla`), `---- MODULE ${name} ----\nEXTENDS Integers, Sequences, FiniteSets, TLC\n${body}\n====\n`);
  writeFileSync(join(directory, `${name}.cfg`), config);
  return `${name}.tla`;
}

const findProgram = (...names) => runProgram("sh", ["-c", names.map((name) => `command -v ${name}`).join(" || ")]).trim();

export function launchBrowser(name) {
  if (name === "firefox") return puppeteer.launch({ browser: "firefox", executablePath: findProgram("firefox-esr", "firefox"), timeout: 120_000 });
  const args = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"];
  if (process.getuid?.() === 0) args.push("--no-sandbox");
  return puppeteer.launch({ executablePath: findProgram("chromium"), args, timeout: 120_000, ignoreDefaultArgs: ["--hide-scrollbars"] });
}

// Six workers pass a token by message. The messages differ only in their last fields.
export const ringSpec = String.raw`VARIABLES msgs, seen
Workers == {"worker1", "worker2", "worker3", "worker4", "worker5", "worker6"}
Order == <<"worker1", "worker2", "worker3", "worker4", "worker5", "worker6", "worker1">>
Token(hop) == [type |-> "token", payload |-> "a payload that is the same in every message", from |-> Order[hop], to |-> Order[hop + 1], hop |-> hop]
Init == msgs = {} /\ seen = [w \in Workers |-> 0]
Start == msgs = {} /\ msgs' = {Token(1)} /\ seen' = [seen EXCEPT !["worker1"] = 1]
Forward(m) == m.hop < 6 /\ msgs' = {Token(m.hop + 1)} /\ seen' = [seen EXCEPT ![m.to] = 1]
Next == Start \/ \E m \in msgs : Forward(m)
Inv == seen["worker6"] = 0`;
export const invariantConfig = "INIT Init NEXT Next INVARIANT Inv";
