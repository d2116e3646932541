/** A case of sdks/conformance, and how this SDK plays one. */
import { join } from "node:path";
import { ROOT } from "../../harness/server.js";
import { BinaryCodec } from "../src/codec/binary.js";
import type { ServerMessage } from "../src/protocol.js";
import { View } from "../src/view.js";
import { Walls } from "../src/walls.js";

export const CASES = join(ROOT, "sdks/conformance");

export interface Frame {
  bytes: string;
  messages: ServerMessage[];
  view?: object;
}

export interface Case {
  sync: "snapshot" | "relay";
  maps: Record<string, { width: number; height: number; walls: string }>;
  frames: Frame[];
}

/** Gives each frame with its view, as JSON would hold them. Throws where a hash is wrong. */
export function replay({ sync, maps }: Omit<Case, "frames">, frames: string[]): Required<Frame>[] {
  const [codec, view] = [new BinaryCodec(), new View()];
  return frames.map((bytes, index) => {
    const messages = codec.decode(Buffer.from(bytes, "base64"));
    for (const message of messages) {
      if (message.type !== "snapshot") continue;
      const map = maps[message.zoneId ?? view.zoneId];
      if (!map) throw new Error(`frame ${index} is of a zone without a map`);
      const walls = new Walls(map.width, map.height, Buffer.from(map.walls, "base64"));
      const { isSound, corrections } = view.fold(message, { isRelay: sync === "relay", walls });
      if (!isSound) throw new Error(`frame ${index} leaves a view that is not the server's`);
      // `positions` would otherwise hide a wrong walk from the hash.
      if (corrections.size > 0) throw new Error(`frame ${index} corrects a relayed walk`);
    }
    const { tickId, stateHash, zoneId, self, world } = view;
    const entities = Object.fromEntries(view.entities);
    const state = { tickId, stateHash, zoneId, entities, self, world };
    return JSON.parse(JSON.stringify({ bytes, messages, view: state }));
  });
}
