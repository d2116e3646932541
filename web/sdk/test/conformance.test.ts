import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { missingFrom } from "../../scripts/conformance/coverage.js";
import { CASES, type Case, replay } from "./conformance-case.js";

const names = readdirSync(CASES).filter((name) => name.endsWith(".json.gz"));
const read = (name: string): Case =>
  JSON.parse(gunzipSync(readFileSync(join(CASES, name))).toString());

for (const name of names) {
  test(`conformance: ${name}`, () => {
    const recorded = read(name);
    const bytes = recorded.frames.map((it) => it.bytes);
    const played = replay(recorded, bytes);
    for (const [index, { messages, view }] of recorded.frames.entries()) {
      assert.deepEqual(played[index]?.messages, messages, `the messages of frame ${index}`);
      if (view) assert.deepEqual(played[index]?.view, view, `the view after frame ${index}`);
    }
  });
}

test("the conformance cases use all of the binary codec", () => {
  assert.deepEqual(missingFrom(names.map(read)), []);
});
