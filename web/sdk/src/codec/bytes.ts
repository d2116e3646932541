/** The binary codec's varints, texts and blocks. */
import type { Point } from "../walk.js";
import { FIELD_FORM, PREFIXES, TEXT_FORM, WORDS } from "./tables.js";

// A name may begin with a byte order mark, and the view hash covers it.
const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

export function malformed(cause: string): never {
  throw new Error(`bad binary message: ${cause}`);
}

export const sum = (a: Point, b: Point): Point => ({ x: a.x + b.x, y: a.y + b.y });

export function joinBytes(parts: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}

/** Null when the field is deleted. */
export type FieldValue = null | number | string | Reader;

/** From the lowest bit up. Past its end, it reads zeros. */
export class BitReader {
  private offset = 0;

  constructor(private readonly bytes: Uint8Array) {}

  unsigned(width: number): number {
    let value = 0;
    for (let place = 0; place < width; place++, this.offset++) {
      value |= (((this.bytes[this.offset >> 3] ?? 0) >> (this.offset & 7)) & 1) << place;
    }
    return value;
  }

  /** Two numbers in two's complement. */
  point(width: number): Point {
    const signed = () => (this.unsigned(width) << (32 - width)) >> (32 - width);
    return { x: signed(), y: signed() };
  }
}

export class Reader {
  private offset = 0;

  constructor(private readonly bytes: Uint8Array) {}

  get hasMore(): boolean {
    return this.offset < this.bytes.length;
  }

  byte(): number {
    return this.bytes[this.offset++] ?? malformed("it ends too soon");
  }

  take(count: number): Uint8Array {
    if (count > this.bytes.length - this.offset) malformed("it ends too soon");
    this.offset += count;
    return this.bytes.subarray(this.offset - count, this.offset);
  }

  /** Multiplies, since JavaScript's shifts stop at 32 bits and ticks do not. */
  varint(): number {
    let value = 0;
    for (let weight = 1; weight < 2 ** 63; weight *= 128) {
      const byte = this.byte();
      value += (byte & 0x7f) * weight;
      if (byte < 0x80) return value;
    }
    return malformed("a number is too large");
  }

  signed(): number {
    const zigzag = this.varint();
    return (zigzag >>> 1) ^ -(zigzag & 1);
  }

  point(): Point {
    return { x: this.signed(), y: this.signed() };
  }

  /** Its lowest so many bytes. */
  hash(bytes = 8): string {
    const digits = Array.from(this.take(bytes), (byte) => byte.toString(16).padStart(2, "0"));
    return `0x${digits.reverse().join("").padStart(16, "0")}`;
  }

  utf8(count: number): string {
    return utf8.decode(this.take(count));
  }

  text(): string {
    const header = this.varint();
    const rest = Math.floor(header / 4);
    switch (header % 4) {
      case TEXT_FORM.LITERAL:
        return this.utf8(rest);
      case TEXT_FORM.WORD:
        return WORDS[rest] ?? malformed("unknown word");
      case TEXT_FORM.NUMBERED:
        return `${PREFIXES[rest] ?? malformed("unknown prefix")}${this.varint()}`;
      default:
        return malformed("unknown form of text");
    }
  }

  block(): Reader {
    return new Reader(this.take(this.varint()));
  }

  json<Value>(): Value {
    return JSON.parse(this.utf8(this.bytes.length - this.offset));
  }

  bits(): BitReader {
    return new BitReader(this.bytes);
  }

  /** A numbered field. */
  field(): [number, FieldValue] {
    const header = this.varint();
    const number = Math.floor(header / 4);
    switch (header % 4) {
      case FIELD_FORM.DELETED:
        return [number, null];
      case FIELD_FORM.NUMBER:
        return [number, this.varint()];
      case FIELD_FORM.TEXT:
        return [number, this.text()];
      default:
        return [number, this.block()];
    }
  }
}

export class Writer {
  readonly bytes: number[] = [];

  varint(value: number): void {
    let left = value;
    for (; left >= 0x80; left = Math.floor(left / 128)) this.bytes.push((left % 128) | 0x80);
    this.bytes.push(left);
  }

  point({ x, y }: Point): void {
    for (const value of [x, y]) this.varint(((value << 1) ^ (value >> 31)) >>> 0);
  }

  text(text: string): void {
    const encoded = new TextEncoder().encode(text);
    this.varint(encoded.length * 4);
    this.bytes.push(...encoded);
  }
}
