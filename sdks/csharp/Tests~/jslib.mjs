// Runs Truetick.jslib against the server at argv[2], with as much of Emscripten as it uses.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

const heap = Buffer.alloc(4 << 20);
const library = {};
const emscripten = {
  HEAPU8: new Uint8Array(heap.buffer),
  UTF8ToString: (text) => text,
  _malloc: () => 1 << 20,
  _free() {},
  autoAddDeps() {},
  mergeInto: Object.assign,
  LibraryManager: { library },
};
const source = readFileSync(new URL("../Runtime/Transport/Truetick.jslib", import.meta.url), "utf8");
const expanded = source.replace(/\{\{\{ makeDynCall\("\w+", "(\w+)"\) \}\}\}/, "$1");
Object.assign(globalThis, emscripten);
new Function(expanded)();
globalThis.truetick = library.$truetick;

async function until(holds) {
  for (let tries = 0; !holds(); tries++) {
    assert(tries < 6000, `never so: ${holds}`);
    await sleep(10);
  }
}
const fetched = (path, json) =>
  new Promise((resolve) => {
    const done = (_, status, at, length) => resolve([status, heap.toString("utf8", at, at + length)]);
    library.TruetickFetch(1, process.argv[2] + path, json, "", done);
  });

assert.match((await fetched("/api/content", ""))[1], /contentHash/);
const [status, session] = await fetched("/api/accounts/register", '{"username":"web","password":"a long password"}');
assert(status >= 200 && status < 300, session);

const url = `${process.argv[2].replace("http", "ws")}/ws?v=2&codec=binary`;
const socket = library.TruetickOpen(url, `truetick,token.${JSON.parse(session).token}`);
const hears = (word) => heap.toString("utf8", 0, library.TruetickReceive(socket, 0, 65536)).includes(word);
await until(() => hears("welcome"));
assert.equal(library.TruetickState(socket), 1);
library.TruetickSend(socket, 0, heap.write('\x01{"type":"ping"}'));
await until(() => hears("pong"));
library.TruetickClose(socket);

const refused = library.TruetickOpen(url, "truetick,token.bad");
await until(() => library.TruetickState(refused) > 1);
assert.equal(library.TruetickState(refused), 4003);
console.log("ok      Truetick.jslib");
