// The extension's client against the real `judge` on PATH.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { test } from "node:test";
import { URL } from "node:url";
import { caseDocument, comparisonOf } from "../out/caseText.js";
import { callJudge } from "../out/process.js";
import { eventually, newFolder, processesWith, sleeper } from "./support.mjs";

const SUM = "read a b; echo $((a + b))\n";
const CASES = { "1.in": "1 2\n", "1.ans": "3\n", "2.in": "20 22\n", "2.ans": "42\n" };
const PATIENT = "--time-limit=200s";

const judge = (folder, args, more) => callJudge("judge", { args, folder, ...more });
const withoutUsage = (text) => text.replace(/[\d.]+ s · [\d.]+ [KM]iB/, "USAGE");

function fakeJudge(script) {
  const file = join(newFolder("bin", { judge: `#!/bin/sh\n${script}\n` }), "judge");
  chmodSync(file, 0o755);
  return (more) => callJudge(file, { args: ["run"], folder: newFolder("empty"), ...more });
}

test("a wrong answer becomes a document and two sides", async () => {
  const folder = newFolder("sum", { ...CASES, "a.sh": "read a b; echo debug >&2; echo 3\n" });
  const cases = new Map();
  const { summary } = await judge(folder, ["run", "a.sh"], { on: { case: (it) => cases.set(it.name, it) } });
  assert.deepEqual([summary.outcome, cases.get("1").outcome, cases.get("2").outcome], ["failed", "passed", "failed"]);
  assert.deepEqual(comparisonOf(cases.get("2")), { expected: "42\n", actual: "3\n" });
  assert.equal(
    withoutUsage(caseDocument("a.sh", cases.get("2"))),
    `WA  a.sh · 2 · USAGE
line 1, column 1: expected "42", got "3"

── Input ──
20 22

── Standard error ──
debug
`,
  );
});

test("a crash shows its output, which is not compared", async () => {
  const folder = newFolder("sum", { ...CASES, "a.sh": "echo 4; exit 7\n" });
  const last = await judge(folder, ["run", "a.sh", "--test=1"]);
  assert.equal(comparisonOf(last.case), undefined);
  assert.match(caseDocument("a.sh", last.case), /^RTE .*\nexit code 7\n[^]*── Output ──\n4\n\n── Expected ──\n3\n$/);
});

test("typed input goes to the program", async () => {
  const last = await judge(newFolder("sum", { "a.sh": SUM }), ["run", "a.sh", "--input=-"], { stdin: "5 6" });
  assert.equal(last.case.outcome, "undecided");
  assert.match(caseDocument("a.sh", last.case, true), /compare with\n\n── Output ──\n11\n$/);
});

test("names reach the judge as they are, and each case can be selected", async () => {
  const [source, name] = ["a; touch pwned $(touch pwned).sh", "-x [1] {a,b} `touch pwned`"];
  const folder = newFolder("it's $HOME", { ...CASES, [source]: SUM, [`${name}.in`]: "1 1\n", [`${name}.ans`]: "2\n" });
  const { cases } = await judge(folder, ["list", source]);
  assert.deepEqual(cases.cases.map((it) => it.name).sort(), [name, "1", "2"]);
  for (const listed of cases.cases) {
    const judged = [];
    await judge(folder, ["run", source, ...listed.select], { on: { case: (it) => judged.push([it.name, it.label]) } });
    assert.deepEqual(judged, [[listed.name, "AC"]]);
  }
  assert.ok(!existsSync(join(folder, "pwned")));
});

test("a found input has the files that keep it as a case", async () => {
  const folder = newFolder("sum", {
    ...CASES,
    "input.spec": "a b\nwhere\n    1 <= a, b <= 30\n",
    "a.sh": "read a b; echo $((a == b ? 0 : a + b))\n",
    "brute.sh": SUM,
  });
  const { input, answer } = (await judge(folder, ["stress", "a.sh"])).case.found;
  const { saved } = await judge(folder, ["add", "a.sh", `--input=${input}`, `--answer=${answer}`]);
  const texts = [saved.path, saved.answer].map((file) => readFileSync(join(folder, file), "utf8"));
  assert.deepEqual(texts, ["1 1\n", "2\n"]);
});

test("a mistake in the arguments is an error, and not a judge that is too old", async () => {
  const { error } = await judge(newFolder("empty"), ["run", "--no-such-option"]);
  assert.match(error.message, /--no-such-option/);
});

test("a judge that cannot be used is told apart from one that fails", async () => {
  const start = (protocol) => `echo '{"event":"start","protocol":${protocol},"version":"9"}'`;
  await assert.rejects(callJudge("no-such-judge", { args: [], folder: newFolder("empty") }), { fault: "missing" });
  await assert.rejects(fakeJudge("echo 'error: unexpected argument' >&2; exit 2")(), { fault: "too old" });
  await assert.rejects(fakeJudge("echo Welcome; exec sleep 300")(), { fault: "too old" });
  await assert.rejects(fakeJudge(`${start(2)}; exec sleep 300`)(), { fault: "too new" });
  const { error } = await fakeJudge(`${start(1)}; echo '{"event":"new"}'; printf '{"ev'; echo oops >&2; kill -9 $$`)();
  assert.equal(error.message, "judge ended unexpectedly (SIGKILL) oops");
  assert.match((await judge("/no/such/folder", ["list"])).error.message, /does not exist/);
});

test("cancelling ends the program, and gives no verdict", async () => {
  const { argument, script } = sleeper();
  const [cancel, cases] = [new AbortController(), []];
  const more = { signal: cancel.signal, on: { case: (it) => cases.push(it) } };
  const call = judge(newFolder("slow", { ...CASES, "a.sh": script }), ["run", "a.sh", PATIENT], more);
  await eventually("the program runs", () => processesWith(argument).length > 0);
  cancel.abort();
  assert.deepEqual([await call, cases], [{}, []]);
  await eventually("the program has ended", () => processesWith(argument).length === 0);
});

test("an editor that is killed leaves no process", async () => {
  const { argument, script } = sleeper();
  const source = `${argument}.sh`;
  const call = { args: ["run", source, PATIENT], folder: newFolder("slow", { ...CASES, [source]: script }) };
  const client = JSON.stringify(new URL("../out/process.js", import.meta.url).pathname);
  const editor = spawn(process.execPath, ["-e", `require(${client}).callJudge("judge", ${JSON.stringify(call)})`]);
  await eventually("the program runs", () => processesWith(argument).length > 0);
  editor.kill("SIGKILL");
  await eventually("both have ended", () => [argument, source].flatMap(processesWith).length === 0);
});
