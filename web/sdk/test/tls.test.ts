/** In a process of its own, since Node reads the certificates that it trusts at its start. */
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { BINARY } from "../../harness/server.js";

const run = promisify(execFile);
const CERTIFY = `req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=test
  -addext subjectAltName=IP:127.0.0.1`;
const SERVE = `serve --listen 127.0.0.1:0 --life-listen 127.0.0.1:0 --data data
  --tls-cert cert.pem --tls-key key.pem`;

test("a player and a spectator connect to one port with TLS", async (t) => {
  const cwd = await mkdtemp(join(tmpdir(), "truetick-tls-"));
  await run("openssl", CERTIFY.split(/\s+/), { cwd });
  const server = spawn(BINARY, SERVE.split(/\s+/), { cwd, stdio: ["ignore", "pipe", "ignore"] });
  t.after(async () => {
    if (server.kill("SIGKILL")) await once(server, "exit");
    await rm(cwd, { recursive: true });
  });
  const [url] = /wss:\/\/[\d.:]+/.exec(String(await once(server.stdout, "data"))) ?? [];
  const script = `
    import { connect, watchTown } from "${new URL("../src/index.ts", import.meta.url)}";
    const [game, town] = [await connect("${url}"), await watchTown("${url}/life")];
    console.log((await game.move(game.player.position)).success, town.people.size > 0);
    process.exit();`;
  const flags = ["--import", "tsx", "--input-type=module", "--eval", script];
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: join(cwd, "cert.pem") };
  assert.equal((await run(process.execPath, flags, { env })).stdout, "true true\n");
});
