/** Runs the real server on a free port, with a data folder of its own. */
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

const BINARY = process.env.TRUETICK_BIN ?? join(ROOT, "target/debug/truetick");
const START_TIMEOUT_MS = 60_000;

export interface ServerOptions {
  /** Changes to a copy of the starter world, by path. Null deletes. Without them, the built-in one. */
  edits?: Record<string, ((text: string) => string) | null>;
}

export class Server {
  url = "";
  private process: ChildProcess | undefined;
  private readonly folder = mkdtempSync(join(tmpdir(), "truetick-web-"));
  private readonly world: string[] = [];

  constructor({ edits }: ServerOptions = {}) {
    if (!edits) return;
    const world = join(this.folder, "world");
    cpSync(join(ROOT, "crates/content/starter"), world, { recursive: true });
    for (const [name, edit] of Object.entries(edits)) {
      const path = join(world, name);
      if (edit) writeFileSync(path, edit(readFileSync(path, "utf8")));
      else rmSync(path, { recursive: true });
    }
    this.world = [world];
  }

  /** Starts it, or starts it again on the same port and data. */
  async start(): Promise<this> {
    const listen = `127.0.0.1:${this.url ? new URL(this.url).port : 0}`;
    const data = join(this.folder, "data");
    const options = [
      "--listen",
      listen,
      "--life-listen",
      "127.0.0.1:0",
      "--data",
      data,
      "--seed",
      "1",
    ];
    const child = spawn(BINARY, ["serve", ...this.world, ...options]);
    this.process = child;
    let output = "";
    const keep = (text: unknown) => {
      output = (output + text).slice(-8000);
    };
    child.on("error", keep).stdout.on("data", keep);
    child.stderr.on("data", keep);

    const deadline = Date.now() + START_TIMEOUT_MS;
    while (child.exitCode === null && Date.now() < deadline) {
      this.url = /http:\/\/127\.0\.0\.1:\d+/.exec(output)?.[0] ?? this.url;
      const health = this.url ? await fetch(`${this.url}/health`).catch(() => null) : null;
      if (health?.ok) return this;
      await sleep(50);
    }
    await this.dispose();
    throw new Error(`${BINARY} did not start:\n${output}`);
  }

  /** As a crash would. */
  async kill(): Promise<void> {
    const child = this.process;
    if (!child || child.exitCode !== null || child.signalCode !== null) return;
    child.kill("SIGKILL");
    await once(child, "exit");
  }

  async dispose(): Promise<void> {
    await this.kill();
    rmSync(this.folder, { recursive: true, force: true });
  }
}
