import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { ROOT, Server } from "../../harness/server.js";

const run = promisify(execFile);

const TYPED_USE = `import { connect } from "@truetick/sdk";
const game = await connect("http://localhost:3000");
game.on("damage", ({ damage }) => damage.toFixed());
// @ts-expect-error: a position is no text
game.move("north");
`;

test("the packed SDK, installed in an empty folder, runs the README's example", async (t) => {
  const cwd = mkdtempSync(join(tmpdir(), "truetick-pack-"));
  const server = await new Server().start();
  t.after(() => server.dispose().then(() => rmSync(cwd, { recursive: true })));

  await run("npm", ["pack", "-w", "sdk", "--pack-destination", cwd], { cwd: join(ROOT, "web") });
  const install = ["install", "--prefix", ".", "--prefer-offline", "--no-audit", "--no-fund"];
  await run("npm", [...install, `./${readdirSync(cwd)[0]}`], { cwd });
  const readme = readFileSync(join(cwd, "node_modules/@truetick/sdk/README.md"), "utf8");
  writeFileSync(join(cwd, "walk.mjs"), /```js\n(.*?)```/s.exec(readme)?.[1] ?? "");

  // The flag gives Node 20 the WebSocket that later versions have anyway.
  const hasOwn = "WebSocket" in globalThis;
  for (const flags of [[], [hasOwn ? "--no-experimental-websocket" : "--experimental-websocket"]]) {
    const { stdout } = await run("node", [...flags, "walk.mjs", server.url], {
      cwd,
      timeout: 60_000,
    });
    assert.match(stdout, /^Ada: I can see \d+ things\.$/m);
    assert.match(stdout, /^walking since tick \d+$/m);
    assert.match(stdout, /^at \{ x: [\d.]+, y: [\d.]+ \}$/m);
  }

  writeFileSync(join(cwd, "typed.mts"), TYPED_USE);
  const check = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2022", "typed.mts"];
  await assert.doesNotReject(run(join(ROOT, "web/node_modules/.bin/tsc"), check, { cwd }));
});
