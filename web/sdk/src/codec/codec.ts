import type { ClientMessage, ServerMessage } from "../protocol.js";

/** One codec serves one connection, and must be given every frame in order. */
export interface Codec {
  encode(message: ClientMessage): string | Uint8Array<ArrayBuffer>;
  decode(frame: string | Uint8Array): ServerMessage[];
}

export const bytesIn = (frame: string | Uint8Array): number =>
  (typeof frame === "string" ? new TextEncoder().encode(frame) : frame).length;

export const jsonCodec: Codec = {
  encode: (message) => JSON.stringify(message),
  decode: (frame) => [
    JSON.parse(typeof frame === "string" ? frame : new TextDecoder().decode(frame)),
  ],
};
