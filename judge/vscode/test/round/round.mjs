// Plays a round in a real VS Code, as a contestant and as an organizer would.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import process from "node:process";
import { after, before, test } from "node:test";
import { eventually, newFolder, processesWith, sleeper, write } from "../support.mjs";
import { Server } from "./editor.mjs";
import * as problem from "./problem.mjs";

const SUM = "read a b; echo $((a + b))\n";
const ONE_CASE = { "1.in": "1 2\n", "1.ans": "3\n" };
const theme = process.env.THEME ?? "Dark Modern";

let server;
before(async () => (server = await Server.start()));
after(() => server.stop());

/** Runs a test in a window of its own. */
async function inWindow(folder, { settings, trusted }, play) {
  const window = await server.open(folder, { trusted, settings: { "workbench.colorTheme": theme, ...settings } });
  try {
    await play(window);
  } catch (error) {
    await window.screenshot("failure");
    throw error;
  } finally {
    await window.close();
  }
}

const read = (folder, name) => readFileSync(join(folder, name), "utf8");

async function judgeText(window, text) {
  await window.replaceText("a.cpp", text);
  await window.pressKey();
}

async function receiveProblems(window, folder) {
  const item = await window.statusBar("Companion");
  const [, port] = (await item.getAttribute("aria-label")).match(/port (\d+)/);
  for (const name of ["A. Best Run", "B. Another Run"]) {
    const body = JSON.stringify(problem.companionTask(name));
    const headers = { "Content-Type": "application/json" };
    assert.equal((await fetch(`http://127.0.0.1:${port}/`, { method: "POST", body, headers })).status, 200);
  }
  await window.visible(".tab", "b.cpp");
  await window.visible(".tab.active", "a.cpp");
  assert.equal(read(folder, "a/2.in"), "5\n2 -5 4 -1 3\n");
  write(folder, { "library/chmax.h": problem.LIBRARY });
}

async function seeErrorsInTheSource(window) {
  await judgeText(window, problem.DOES_NOT_COMPILE);
  await window.statusBar("CE a.cpp");
  await window.editor("a.cpp").locator(".squiggly-error").first().waitFor();
  await window.command("Problems: Focus on Problems View");
  await window.problem(/rum.* was not declared.*Ln 12/);
  await window.screenshot("compile-error");

  await judgeText(window, problem.CRASHES);
  await window.shows("Case", "out_of_range");
  await window.statusBar("RTE a.cpp");
  await window.command("Problems: Focus on Problems View");
  await window.problem(/RTE on case 1.*Ln 10/);
  await window.problem(/suggest parentheses.*Ln 15/);
  await window.screenshot("crash");
  await window.command("View: Toggle Panel Visibility");
}

async function seeAWrongAnswer(window, folder) {
  await judgeText(window, problem.FAILS_A_SAMPLE);
  await window.statusBar("WA a.cpp: 2 passed, 1 failed");
  assert.equal(read(folder, "a/a.cpp"), problem.FAILS_A_SAMPLE);
  await window.testRow(/^a\/a\.cpp\s*[\d.]+m?s$/);
  await window.testRow(/1\s*AC: [\d.]+m?s/);
  await window.testRow(/2\s*WA: [\d.]+m?s/);
  assert.match(await window.shows("Case", "2 -5 4 -1 3"), /expected "6", got "3"/);
  await window.shows("Expected", "6");
  await window.shows("Actual", "3");
  const [expected, actual] = [
    await window.editor("Expected").boundingBox(),
    await window.editor("Actual").boundingBox(),
  ];
  assert.ok(expected.width > 100 && expected.x + expected.width <= actual.x + 1, "expected is beside actual");
  await window.hasFocus("a.cpp");
  await window.screenshot("wrong-answer");

  await window.replaceText("a.cpp", problem.RIGHT);
  await window.clickOnRow(/^2/, "Run Test");
  await window.shows("Case", "AC  a.cpp · 2");
  await window.screenshot("one-case");
  await window.command("View: Toggle Panel Visibility");
  await judgeText(window, problem.FAILS_A_SAMPLE);
  await window.statusBar("WA a.cpp: 2 passed, 1 failed");
  await window.replaceText("a.cpp", problem.FAILS_ON_ONE_NUMBER);
  await window.command("Judge: Run the Failed Cases");
  await window.statusBar("AC a.cpp: only 1 of 3 cases");
}

async function findAFailingInput(window, folder) {
  write(folder, { "a/brute.py": problem.BRUTE_FORCE });
  await window.command("Judge: Find a Failing Input");
  await window.pick("Search Without It");
  await window.pick("brute.py");
  await window.testRow(/doubtful-1\s*WA\?/);
  await window.shows("Case", "check: that the statement allows");
  await window.screenshot("doubtful");
  await window.clickLens("Run Again");
  await window.statusBar("WA? a.cpp: only 1 of 4 cases");

  await window.clickLens("Correct the Constraints");
  await window.answer("n <= <= 5");
  await window.notification("--where");
  await window.answer("1 <= n <= 5");
  await window.testRow(/stress-1\s*WA:/);
  await window.command("Judge: Delete a Case");
  await window.pick("stress-1");
  await window.editor("Case").waitFor({ state: "detached" });

  await window.setClipboard("something else");
  await window.command("Judge: Use the Clipboard as the Statement");
  await window.notification("nothing was saved");
  await window.command("Notifications: Clear All Notifications");
  await window.setClipboard(problem.STATEMENT);
  await window.command("Judge: Use the Clipboard as the Statement");
  await eventually("the statement is saved", () => existsSync(join(folder, "a/statement.txt")));
  await window.command("Judge: Find a Failing Input");
  await window.pick("brute.py");
  await window.testRow(/stress-1\s*WA:/);
  await window.shows("Case", "1\n-1");
  await window.screenshot("found");
  await window.clickLens("Keep as a Case");
  await window.statusBar("WA a.cpp: 3 passed, 1 failed");
  assert.deepEqual([read(folder, "a/4.in"), read(folder, "a/4.ans")], ["1\n-1\n", "-1\n"]);
}

async function followSaves(window) {
  await window.command("Test: Start Continuous Run");
  await window.replaceText("a.cpp", problem.RIGHT);
  await window.page.keyboard.press("Control+s");
  await window.statusBar("AC a.cpp: 4 passed");
  await window.editor("Case").waitFor({ state: "detached" });
  await window.screenshot("accepted");

  // The save that this command makes starts a run too, which must not keep the bundle from being copied.
  await window.replaceText("a.cpp", `${problem.RIGHT}// The last edit.\n`);
  await window.command("Judge: Copy the Bundled Source");
  await window.notification("Copied a.cpp");
  assert.match(await window.clipboard(), /The last edit/);
  await window.command("Notifications: Clear All Notifications");
  await window.command("Test: Stop Continuous Run");
}

async function changeCases(window, folder) {
  await window.command("Judge: Add a Case");
  await window.hasFocus("5.in");
  await window.replaceText("5.in", "2\n7 8\n");
  await window.pressKey();
  await window.statusBar("UNCHECKED a.cpp");
  await window.shows("Case", "── Output ──\n15");
  assert.ok(!existsSync(join(folder, "a/5.ans")), "an empty answer is no answer");

  await window.clickLens("Edit");
  await window.hasFocus("5.in");
  await window.replaceText("5.ans", "15\n");
  await window.screenshot("new-case");
  await window.pressKey();
  await window.statusBar("AC a.cpp: 5 passed");
  assert.equal(read(folder, "a/5.ans"), "15\n");

  await window.command("Judge: Delete a Case");
  await window.pick(/^5/);
  await window.page.getByRole("button", { name: "Delete", exact: true }).click();
  await eventually("the case is gone", () => !["a/5.in", "a/5.ans"].some((name) => existsSync(join(folder, name))));
}

async function runOnTypedInput(window) {
  await window.command("View: Focus First Editor Group");
  await window.hasFocus("a.cpp");
  await window.command("Judge: Run on Typed Input");
  await window.replaceText("Typed input", "2\n20 22\n");
  await window.pressKey();
  await window.shows("Case", "── Output ──\n42");
  await window.screenshot("typed-input");
}

async function copyTheBundle(window) {
  await window.command("View: Focus First Editor Group");
  await window.hasFocus("a.cpp");
  await window.command("Judge: Copy the Bundled Source");
  await window.notification(/Copied a\.cpp with 1 more file.*4 passed/);
  const bundle = await window.clipboard();
  assert.ok(bundle.includes("inline void chmax") && bundle.includes("int main()"), bundle);
  await window.screenshot("bundle");
}

test("a contestant goes from a click in the browser to the file to submit", async () => {
  const folder = newFolder("round");
  await inWindow(folder, {}, async (window) => {
    await receiveProblems(window, folder);
    await seeErrorsInTheSource(window);
    await seeAWrongAnswer(window, folder);
    await findAFailingInput(window, folder);
    await followSaves(window);
    await changeCases(window, folder);
    await runOnTypedInput(window);
    await copyTheBundle(window);
  });
});

test("no verdict stands for files that have changed since", async () => {
  const { argument, script } = sleeper();
  const waits = `[ $((a + b)) = 3 ] || (${script.trim()}) 2>/dev/null\n`;
  const files = { ...ONE_CASE, "a.sh": SUM + waits + "true\n", "judge.toml": 'time_limit = "200s"\n' };
  const folder = newFolder("sum", files);
  await inWindow(folder, {}, async (window) => {
    const passes = async () => {
      await window.openFile("a.sh");
      await window.pressKey();
      await window.statusBar("AC a.sh");
    };
    await passes();
    await window.openFile("judge.toml");
    await window.replaceText("judge.toml", 'time_limit = "300s"\n');
    await window.statusBar("Judge a.sh");

    await passes();
    write(folder, { "2.in": "2 2\n", "2.ans": "4\n" });
    await window.statusBar("Judge a.sh");

    await window.pressKey();
    const [sleep] = await eventually(
      "the second case runs",
      () => processesWith(argument).length && processesWith(argument),
    );
    await window.replaceText("a.sh", "echo 999\n");
    await window.page.keyboard.press("Control+s");
    await eventually("it is saved", () => read(folder, "a.sh") === "echo 999\n");
    process.kill(sleep);
    await window.testRow(/^2\s*AC/);
    await window.statusBar("Judge a.sh");
  });
});

test("an organizer sees verify's findings at their lines, and a spec in colour", async () => {
  const folder = newFolder("contest");
  execFileSync("judge", ["new", "sum"], { cwd: folder });
  write(folder, { "sum/data/secret/bad.in": "1\n99999999999999\n", "sum/data/secret/bad.ans": "99999999999999\n" });
  await inWindow(folder, {}, async (window) => {
    await window.openFile("sum/input.spec");
    await window.command("Judge: Verify This Problem");
    await window.notification("not ready");
    await window.problem("bad.in");
    await window.problem(/invalid-input.*Ln 2/);
    const colourOf = (text) =>
      window.editor("input.spec").getByText(text, { exact: true }).first().getAttribute("class");
    assert.notEqual(await colourOf("where"), await colourOf("n"));
    await window.problem("problem.toml");
    await window.screenshot("verify");
  });
});

test("nothing is started in a folder that is not trusted, and a judge that is too old is named", async () => {
  const folder = newFolder("download", { ...ONE_CASE, "a.sh": SUM, "b/1.in": "", "b/problem.toml": "" });
  const bin = newFolder("bin");
  write(bin, {
    judge: `#!/bin/sh\ntouch '${bin}/started'; echo "error: unexpected argument '--events'" >&2; exit 2\n`,
  });
  chmodSync(join(bin, "judge"), 0o755);
  await inWindow(folder, { trusted: false, settings: { "judge.path": join(bin, "judge") } }, async (window) => {
    await window.openFile("a.sh");
    await window.command("Judge: Save and Judge");
    await window.notification("does nothing until you trust");
    await window.screenshot("untrusted");
    assert.ok(!existsSync(join(bin, "started")));

    await window.trust();
    await window.openFile("a.sh");
    await window.pressKey();
    await window.notification(/too old.*cargo install/);
    assert.equal(await window.page.locator(".notification-toast", { hasText: "too old" }).count(), 1);
    await window.screenshot("too-old");
  });
});

test("it says when CPH holds its port", async () => {
  // If the port is in use already, that serves as well.
  const cph = createServer().listen(27121, "127.0.0.1");
  await once(cph, "listening").catch(() => undefined);
  try {
    await inWindow(newFolder("round"), {}, async (window) => {
      await window.notification("most likely by CPH");
      await window.screenshot("cph");
    });
  } finally {
    cph.close();
  }
});

test("cancelling a run or a search, or closing the window, leaves no process", async () => {
  const { argument, script } = sleeper();
  const files = { ...ONE_CASE, "a.sh": script, "brute.sh": SUM, "judge.toml": 'time_limit = "200s"\n' };
  const isRunning = () => processesWith(argument).length > 0;
  const folder = newFolder("slow", files);
  await inWindow(folder, {}, async (window) => {
    await window.openFile("a.sh");
    await window.pressKey();
    await eventually("the program runs", isRunning);
    await window.command("Test: Cancel Test Run");
    await eventually("the run is cancelled", () => !isRunning());

    await window.setClipboard(problem.STATEMENT);
    await window.command("Judge: Find a Failing Input");
    await window.visible(".quick-input-list", "It starts: A. Best Run");
    await window.screenshot("statement");
    await window.pick("Use the Clipboard as the Statement");
    await window.visible(".quick-input-list", "brute.sh");
    await window.screenshot("brute-force");
    await window.pick("brute.sh");
    await eventually("the search runs the program", isRunning);
    assert.equal(read(folder, "statement.txt"), problem.STATEMENT);
    await window.screenshot("searching");
    await (await window.notification("Searching a.sh")).getByRole("button", { name: "Cancel" }).click();
    await eventually("the search is cancelled", () => !isRunning());

    await window.pressKey();
    await eventually("the program runs again", isRunning);
  });
  await eventually("the window's program has ended", () => !isRunning());
});

test("1,000 cases and one of 50 MB are judged, and names stay text", async () => {
  const folder = newFolder("large", { "a.sh": "exec cat\n" });
  for (let number = 1; number <= 1000; number++) {
    write(folder, { [`${number}.in`]: `${number}\n`, [`${number}.ans`]: `${number % 2 ? number : 0}\n` });
  }
  const lines = "123456789\n".repeat(5_000_000);
  write(folder, { "0 $(bug) [x].in": `${lines}1\n`, "0 $(bug) [x].ans": `${lines}2\n` });
  await inWindow(folder, {}, async (window) => {
    await window.openFile("a.sh");
    await window.pressKey();
    await window.statusBar("WA a.sh: 500 passed, 501 failed");
    await window.testRow("0 $(bug) [x]");
    await window.shows("Case", "from line 4999999");
    await window.shows("Expected", "123456789\n2");
    await window.screenshot("large");
    await window.command("Judge: Run the Failed Cases");
    await window.statusBar("only 501 of 1001 cases · 0 passed, 501 failed");
  });
});
