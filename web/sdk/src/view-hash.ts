/** `viewHash`, which is the same in every version. */
import type { Entity, Own, Surroundings } from "./protocol.js";
import { toHundredths } from "./walk.js";

type Value = string | number | undefined;

const utf8 = new TextEncoder();
const wrap = (value: bigint) => BigInt.asUintN(64, value);

/** FNV-1a in two 32-bit halves, since a BigInt for each byte would cost a crowd whole frames. */
function line(values: Value[]): bigint {
  let high = 0xcbf29ce4;
  let low = 0x84222325;
  for (const byte of utf8.encode(`${values.join("|")}|`)) {
    low = (low ^ byte) >>> 0;
    // The prime is 2^40 + 0x1b3.
    const product = low * 0x1b3;
    high = (Math.imul(high, 0x1b3) + (low << 8) + Math.floor(product / 2 ** 32)) >>> 0;
    low = product >>> 0;
  }
  return (BigInt(high) << 32n) | BigInt(low);
}

/** The finaliser of SplitMix64. */
function mix(value: bigint): bigint {
  const first = wrap((value ^ (value >> 30n)) * 0xbf58476d1ce4e5b9n);
  const second = wrap((first ^ (first >> 27n)) * 0x94d049bb133111ebn);
  return second ^ (second >> 31n);
}

function list<Item>(items: readonly Item[] | undefined, each: (item: Item) => Value[]): Value[] {
  return [...(items ?? []).flatMap(each), ""];
}

/** JavaScript orders texts by UTF-16 units, which differs from their bytes beyond U+FFFF. */
function byKeyBytes<Item>(map: Record<string, Item> | undefined): [string, Item][] {
  const bytesOf = (key: string) => String.fromCharCode(...utf8.encode(key));
  return Object.entries(map ?? {}).sort(([a], [b]) => (bytesOf(a) < bytesOf(b) ? -1 : 1));
}

function ofEntity(entity: Entity, withPosition: boolean): bigint {
  const traits = line([
    ...[entity.id, entity.kind, entity.name, entity.templateId, entity.state],
    ...[entity.health, entity.maxHealth, entity.mana, entity.maxMana],
    ...[entity.level, entity.remaining],
    ...list(byKeyBytes(entity.equipment), (pair) => pair),
    ...list(entity.effects, (effect) => [effect]),
    ...list(entity.items, (item) => [item.id, item.quantity]),
  ]);
  const unplaced = mix(traits ^ BigInt(entity.direction));
  if (!withPosition) return unplaced;
  const { x, y } = toHundredths(entity.position);
  return mix(unplaced ^ ((BigInt(x >>> 0) << 32n) | BigInt(y >>> 0)));
}

function ofOwn(own: Own): bigint {
  return mix(
    line([
      own.gold,
      own.experience,
      ...list(own.inventory, (it) => [it.slot, it.itemId, it.templateId, it.quantity]),
      ...list(byKeyBytes(own.equipment), ([slot, worn]) => [slot, worn.itemId]),
      ...list(byKeyBytes(own.cooldowns), (pair) => pair),
      ...list(own.quests, (quest) => [
        quest.questId,
        quest.status,
        ...list(quest.objectives, (objective) => [objective.current]),
      ]),
    ]),
  );
}

/** Positions count unless the snapshot is a relay delta without `positions`. */
export function viewHash(
  entities: Iterable<Entity>,
  own: Own,
  world: Surroundings,
  withPositions: boolean,
): string {
  let sum = ofOwn(own) + mix(line([world.time, world.weather, world.chunkX, world.chunkY]));
  for (const entity of entities) sum += ofEntity(entity, withPositions);
  return `0x${wrap(sum).toString(16).padStart(16, "0")}`;
}
