// What package.json declares: the version, the commands, and the colours of a spec.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";

const require = createRequire(import.meta.url);
const { version, contributes } = require("../package.json");
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");

test("the extension has the version of the judge", () => {
  assert.equal(execFileSync("judge", ["--version"], { encoding: "utf8" }), `judge ${version}\n`);
});

test("the manual names every command and setting", () => {
  const manual = readFileSync(require.resolve("../../../docs/vscode.md"), "utf8");
  const names = [
    ...contributes.commands.map(({ title }) => title),
    ...Object.keys(contributes.configuration.properties),
  ];
  assert.deepEqual(
    names.filter((name) => !manual.includes(name)),
    [],
  );
});

test("a spec has colours, and a # in a pattern or in quotes starts no comment", async () => {
  await oniguruma.loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
  const registry = new textmate.Registry({ onigLib: Promise.resolve(oniguruma), loadGrammar: async () => null });
  const grammar = await registry.addGrammar(require("../syntaxes/spec.tmLanguage.json"));
  const coloured = (line) => {
    const tokens = grammar.tokenizeLine(line, null).tokens.filter(({ scopes }) => scopes.length > 1);
    return tokens.map((it) => `${it.scopes[1].split(".")[0]}<${line.slice(it.startIndex, it.endIndex)}>`).join(" ");
  };
  const expected = {
    'repeat until "0 #":': 'keyword<repeat> keyword<until> string<"0 #">',
    "1 <= sum(n_1) <= 2e5 # total":
      "constant<1> keyword<<=> support<sum> variable<n_1> keyword<<=> constant<2e5> comment<# total>",
    "s is [.# ]{1,n - 1}; x is real(6)":
      "variable<s> keyword<is> string<[.# ]{1,n - 1}> variable<x> keyword<is> support<real> constant<6>",
    "group small": "keyword<group> entity<small>",
    "whitespace is loose": "keyword<whitespace is loose>",
  };
  assert.deepEqual(Object.fromEntries(Object.keys(expected).map((line) => [line, coloured(line)])), expected);
});
