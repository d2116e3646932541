/** As much of MessagePack as the Life stream may use: everything but extension types. */
import { malformed, Reader } from "../codec/bytes.js";

const MAX_DEPTH = 32;

export function unpack(bytes: Uint8Array): unknown {
  return readValue(new Reader(bytes), 0);
}

function readValue(reader: Reader, depth: number): unknown {
  if (depth > MAX_DEPTH) malformed("it is nested too deeply");
  const view = (size: number) => {
    const { buffer, byteOffset } = reader.take(size);
    return new DataView(buffer, byteOffset, size);
  };
  const unsigned = (size: number) => reader.take(size).reduce((sum, byte) => sum * 256 + byte, 0);
  // Items are pushed one by one, so a false length runs out of bytes before it can take memory.
  const array = (length: number) => {
    const items: unknown[] = [];
    while (items.length < length) items.push(readValue(reader, depth + 1));
    return items;
  };
  const map = (size: number) => {
    const entries = new Map<unknown, unknown>();
    for (let left = size; left > 0; left--) entries.set(...(array(2) as [unknown, unknown]));
    return entries;
  };

  const code = reader.byte();
  if (code < 0x80) return code;
  if (code < 0x90) return map(code - 0x80);
  if (code < 0xa0) return array(code - 0x90);
  if (code < 0xc0) return reader.utf8(code - 0xa0);
  if (code >= 0xe0) return code - 0x100;
  if (code === 0xc0) return null;
  if (code === 0xc2 || code === 0xc3) return code === 0xc3;
  if (code >= 0xc4 && code <= 0xc6) return reader.take(unsigned(1 << (code - 0xc4)));
  if (code === 0xca) return view(4).getFloat32(0);
  if (code === 0xcb) return view(8).getFloat64(0);
  if (code >= 0xcc && code <= 0xcf) return unsigned(1 << (code - 0xcc));
  if (code === 0xd0) return view(1).getInt8(0);
  if (code === 0xd1) return view(2).getInt16(0);
  if (code === 0xd2) return view(4).getInt32(0);
  if (code === 0xd3) return Number(view(8).getBigInt64(0));
  if (code >= 0xd9 && code <= 0xdb) return reader.utf8(unsigned(1 << (code - 0xd9)));
  if (code === 0xdc || code === 0xdd) return array(unsigned(2 << (code - 0xdc)));
  if (code === 0xde || code === 0xdf) return map(unsigned(2 << (code - 0xde)));
  return malformed(`unknown MessagePack type ${code}`);
}
