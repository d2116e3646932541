#!/usr/bin/env node
// `npx truetick`: runs this system's binary, which tools/release/build.py has put beside this file.

import { spawn } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { constants } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const BINARIES = fileURLToPath(new URL("binaries", import.meta.url));
/** @type {Record<string, string>} */
const SYSTEMS = { darwin: "macos", win32: "windows" };

/** @param {string} cause */
function fail(cause) {
  console.error(`error: ${cause}. Build truetick from its source, with \`cargo install\``);
  process.exit(1);
}

const parent = process.ppid;
const isWindows = process.platform === "win32";
const platform = `${SYSTEMS[process.platform] ?? process.platform}-${process.arch}`;
const binary = join(BINARIES, platform, isWindows ? "truetick.exe" : "truetick");
if (!existsSync(binary)) {
  fail(`this package has no binary for ${platform}, only for ${readdirSync(BINARIES).join(", ")}`);
}

// On Windows the console tells the server itself, and `kill` would end it before its last commit.
/** @type {NodeJS.Signals[]} */
const signals = ["SIGINT", "SIGTERM", "SIGHUP", isWindows ? "SIGBREAK" : "SIGQUIT"];
for (const signal of signals) process.on(signal, () => isWindows || child.kill(signal));

const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
child.on("error", (/** @type {NodeJS.ErrnoException} */ { code }) => {
  // The file is there, so what is missing is its loader.
  const hint = code === "ENOENT" && platform.startsWith("linux") ? ": it needs glibc" : "";
  fail(`${binary} does not start (${code})${hint}`);
});
child.on("exit", (code, signal) => {
  if (!signal) process.exit(code);
  // As a shell reports it, in case Node ignores this signal.
  process.exitCode = 128 + constants.signals[signal];
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
});

// npx passes a signal only to the shell between it and this process, and some shells just die of it.
if (process.env.npm_lifecycle_event === "npx" && !isWindows) {
  setInterval(() => process.ppid === parent || child.kill("SIGTERM"), 250).unref();
}
