import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";

/** Everything that the tests write is in here, and the judge sees neither the user's settings nor the user's cache. */
const root = mkdtempSync(join(tmpdir(), "judge-vscode-"));
process.env.XDG_CONFIG_HOME = join(root, "config");
process.env.JUDGE_CACHE_DIR = join(root, "cache");
process.on("exit", () => rmSync(root, { recursive: true, force: true }));

export function newFolder(name, files = {}) {
  const folder = join(mkdtempSync(join(root, "test-")), name);
  mkdirSync(folder);
  write(folder, files);
  return folder;
}

export function write(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

/** Waits for something that another process does. The timeout only keeps a failing test from hanging. */
export async function eventually(what, holds) {
  for (const deadline = Date.now() + 90_000; Date.now() < deadline; await sleep(50)) {
    const value = await holds();
    if (value) {
      return value;
    }
  }
  throw new Error(`never happened: ${what}`);
}

/** The ids of the live processes that have this argument. */
export function processesWith(argument) {
  const hasIt = (pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, "utf8").split("\0").includes(argument);
    } catch {
      return false;
    }
  };
  return readdirSync("/proc").filter(hasIt).map(Number);
}

let sleeps = 0;

/** A shell script that waits, and the argument by which its process is known. */
export function sleeper() {
  const argument = `300.${process.pid}${sleeps++}`;
  return { argument, script: `exec sleep ${argument}\n` };
}
