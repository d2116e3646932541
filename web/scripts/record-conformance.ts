/** Plays stories against the real server, and writes what it sent to sdks/conformance. */
import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { ROOT, Server } from "../harness/server.js";
import { CASES, type Case, type Frame, replay } from "../sdk/test/conformance-case.js";
import { missingFrom } from "./conformance/coverage.js";
import { Player } from "./conformance/player.js";
import { building, fighting, longPackets, type Story, walking } from "./conformance/stories.js";

type Plan = [title: string, Story, Case["sync"], verbosity: "lean" | "full", tickRate: number];

const PLANS: Plan[] = [
  ["walking", walking, "snapshot", "lean", 10],
  ["walking", walking, "snapshot", "full", 60],
  ["walking", walking, "relay", "full", 10],
  ["walking", walking, "relay", "lean", 60],
  ["fighting", fighting, "snapshot", "full", 10],
  ["fighting", fighting, "relay", "lean", 10],
  ["fighting", fighting, "snapshot", "lean", 60],
  ["building", building, "snapshot", "lean", 10],
  ["building", building, "relay", "lean", 60],
  ["long-packets", longPackets, "snapshot", "full", 10],
];
const MOST_FRAMES_OF_A_SMALL_CASE = 150;

/** Keeps the view of each frame with a snapshot, or in a large case of every tenth and the last. */
function withFewerViews(frames: Frame[]): Frame[] {
  const interval = frames.length > MOST_FRAMES_OF_A_SMALL_CASE ? 10 : 1;
  const withSnapshots = frames.filter((it) => it.messages.some(({ type }) => type === "snapshot"));
  const kept = new Set(withSnapshots.filter((_, index) => index % interval === 0));
  return frames.map((it) =>
    kept.has(it) || it === withSnapshots.at(-1) ? it : { bytes: it.bytes, messages: it.messages },
  );
}

async function record([title, story, sync, verbosity, tickRate]: Plan): Promise<[string, Case]> {
  const name = `${title}-${sync}-${verbosity}-${tickRate}hz`;
  const server = await new Server({
    folder: join(ROOT, "web/harness/yard"),
    edits: { "world.toml": (text) => text.replace("tick_rate = 10", `tick_rate = ${tickRate}`) },
  }).start();
  const players: Player[] = [];
  const enter = async (name: string) => {
    const player = new Player(server.url, { name, sync, verbosity });
    players.push(player);
    await player.wait(0.1);
    return player;
  };
  try {
    const ada = await enter("Ada");
    await story({ server, ada, join: enter });
    ada.close();
    const maps: Case["maps"] = {};
    for (const zoneId of ada.zoneIds) {
      const { width, height, walls } = await (
        await fetch(`${server.url}/api/maps/${zoneId}`)
      ).json();
      maps[zoneId] = { width, height, walls };
    }
    return [name, { sync, maps, frames: withFewerViews(replay({ sync, maps }, ada.frames)) }];
  } catch (cause) {
    throw new Error(`${name} could not be recorded`, { cause });
  } finally {
    for (const player of players) player.close();
    await server.dispose();
  }
}

// Every story ends, and stops its server, before a failure is thrown.
const recordings = PLANS.map(record);
await Promise.allSettled(recordings);
const cases = await Promise.all(recordings);
const missing = missingFrom(cases.map(([, recorded]) => recorded));
if (missing.length > 0) throw new Error(`no case has: ${missing.join(", ")}`);

for (const old of readdirSync(CASES)) if (old.endsWith(".json.gz")) rmSync(join(CASES, old));
for (const [name, recorded] of cases) {
  const packed = gzipSync(JSON.stringify(recorded), { level: 9 });
  writeFileSync(join(CASES, `${name}.json.gz`), packed);
  console.log(`${name}: ${recorded.frames.length} frames, ${packed.length} bytes`);
}
