/** Finds which parts of the binary codec a set of cases never uses. */
import { joinBytes, Reader } from "../../sdk/src/codec/bytes.js";
import {
  CONFIRMATION_FLAG,
  ENTER_FLAG as ENTER,
  EVENTS,
  OP,
  PART,
  RECORD,
  SECTION,
  TICK_FLAG as TICK,
  WIDTH,
} from "../../sdk/src/codec/tables.js";
import type { Case } from "../../sdk/test/conformance-case.js";

const GROUPS = {
  op: OP,
  enter_flag: ENTER,
  tick_flag: TICK,
  record: RECORD,
  section: SECTION,
  confirmation_flag: CONFIRMATION_FLAG,
  part: PART,
};
/** Limits, and what only version 1 has. */
const NEVER_SENT = /^(LEAST_SKIPPED|LOOK_SHIFT|MAX_LOOKS|.*_V1)$/;
const OTHERS = ["several ticks in a packet", "a fraction", "a resume", "a portal", "a patch"];

const OPERAND_BITS: Record<number, number> = {
  [OP.TURN]: WIDTH.DIRECTION + 2,
  [OP.NUDGE]: 2 * WIDTH.NUDGE,
  [OP.STEP]: 2 * WIDTH.STEP,
  [OP.SKIP]: WIDTH.SKIP,
  [OP.FACE]: WIDTH.DIRECTION,
  [OP.ORDER]: WIDTH.DIRECTION + 2 * WIDTH.TARGET,
  [OP.ODD_TURN]: WIDTH.DIRECTION + WIDTH.LENGTH + 2,
};

class Usage {
  readonly seen = new Set<string>();

  scanFrames({ frames }: Case): void {
    let parts: Uint8Array[] = [];
    for (const frame of frames) {
      const bytes = Buffer.from(frame.bytes, "base64");
      const first = bytes.readUInt8(0);
      if (first < TICK.TICK) this.seen.add(`part ${first}`);
      parts.push(first < TICK.TICK ? bytes.subarray(1) : bytes);
      if (first === PART.MORE) continue;
      this.scanPacket(new Reader(joinBytes(parts)));
      parts = [];
    }
  }

  scanMessages({ frames }: Case): void {
    const messages = frames.flatMap((it) => it.messages);
    const snapshots = (list: typeof messages) => list.filter((it) => it.type === "snapshot");
    const kinds = (name: "zoneId" | "contentHash") =>
      new Set(snapshots(messages).flatMap((it) => it[name] ?? [])).size;
    if (frames.some((it) => snapshots(it.messages).length > 2)) {
      this.seen.add("several ticks in a packet");
    }
    if (JSON.stringify(messages).includes('"fraction":[')) this.seen.add("a fraction");
    if (messages.some((it) => it.type === "resumed")) this.seen.add("a resume");
    if (kinds("zoneId") > 1) this.seen.add("a portal");
    if (kinds("contentHash") > 1) this.seen.add("a patch");
  }

  private addFlags(group: string, flags: number): void {
    for (let bit = 1; bit <= flags; bit *= 2) if (flags & bit) this.seen.add(`${group} ${bit}`);
  }

  private scanPacket(packet: Reader): void {
    while (packet.hasMore) {
      const kind = packet.byte();
      if (kind >= TICK.TICK) this.scanSnapshot(kind, packet);
      else {
        this.seen.add(`record ${kind}`);
        packet.block();
      }
    }
  }

  private scanSnapshot(flags: number, from: Reader): void {
    this.addFlags("tick_flag", flags);
    const hashBytes = flags & TICK.WHOLE_HASHES ? 8 : 4;
    from.take(hashBytes);
    if (flags & TICK.FULL) {
      from.varint();
      from.take(hashBytes + 8);
      from.text();
    }
    if (flags & TICK.VIEW_HASH) from.hash();
    const block = (flag: number) => (flags & flag ? from.take(from.varint()) : new Uint8Array());
    const [moves, details] = [block(TICK.MOVES), new Reader(block(TICK.DETAILS))];
    this.scanMoves(moves, details);
    while (details.hasMore) this.scanEntering(details);
    const confirmations = new Reader(block(TICK.CONFIRMATIONS));
    while (confirmations.hasMore) this.addFlags("confirmation_flag", confirmations.block().byte());
    const sections = new Reader(block(TICK.SECTIONS));
    for (; sections.hasMore; sections.block()) this.seen.add(`section ${sections.byte()}`);
  }

  private scanMoves(moves: Uint8Array, details: Reader): void {
    const bits = new Reader(moves).bits();
    // Each turn takes a bit at least, and past the end all are 0.
    for (let turn = 0; turn < moves.length * 8; turn++) {
      if (bits.unsigned(1) === 0) continue;
      let op = bits.unsigned(2);
      if (op >= 2) op = 2 * op - 2 + bits.unsigned(1);
      if (op === 5) op += bits.unsigned(3);
      this.seen.add(`op ${op}`);
      bits.unsigned(OPERAND_BITS[op] ?? 0);
      if (op === OP.FIELDS) details.block();
    }
  }

  private scanEntering(from: Reader): void {
    from.text();
    const flags = from.varint() % (1 << ENTER.LOOK_SHIFT);
    this.addFlags("enter_flag", flags);
    if (flags & ENTER.NEW_LOOK) from.block();
    const count = (flag: number, varints: number) => (flags & flag ? varints : 0);
    const varints = 3 + count(ENTER.STRIDE, 3) + count(ENTER.NEW_SPEED, 1) + count(ENTER.ORDER, 2);
    for (let left = varints; left > 0; left--) from.varint();
    from.block();
  }
}

export function missingFrom(cases: Case[]): string[] {
  const usage = new Usage();
  for (const recorded of cases) {
    usage.scanFrames(recorded);
    usage.scanMessages(recorded);
  }
  const numbered = Object.entries(GROUPS).flatMap(([group, numbers]) =>
    Object.entries(numbers)
      .filter(([name]) => !NEVER_SENT.test(name))
      .map(([, number]) => `${group} ${number}`),
  );
  const records = Object.keys(EVENTS).map((record) => `record ${record}`);
  return [...numbered, ...records, ...OTHERS].filter((it) => !usage.seen.has(it));
}
