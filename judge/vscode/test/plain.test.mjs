import assert from "node:assert/strict";
import { test } from "node:test";
import { asLabel, asNotification } from "../out/plain.js";

/** Every text of up to five of these pieces. */
function* texts(length = 5) {
  yield "";
  for (const rest of length > 0 ? texts(length - 1) : []) {
    yield* ["$", "(", "[a]", "]", "\\", "\n", "command:x)"].map((piece) => piece + rest);
  }
}

test("no text becomes an icon, a second line or a link", () => {
  for (const text of texts()) {
    assert.doesNotMatch(asLabel(text), /(?<!\\)\$\(|\n/);
    assert.doesNotMatch(asNotification(text), /\]\(/);
    assert.equal(asNotification(text).replaceAll("\u200b", ""), text);
  }
});

test("a notification is short, whatever a program has printed", () => {
  assert.equal(asNotification("x".repeat(50_000_000)), `${"x".repeat(600)}…`);
});
