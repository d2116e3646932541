/** Which of a world's own intents a click can fill in, and with what. */
import type { CustomArguments, IntentInfo, Position } from "@truetick/sdk";

export interface Aim {
  /** The argument that takes an entity. */
  target?: { name: string; optional: boolean };
  /** Whether the whole numbers `x` and `y` must name a cell. */
  needsPlace: boolean;
}

/** Undefined if the intent needs anything but one entity and one cell. */
export function aimOf(intent: IntentInfo): Aim | undefined {
  const all = Object.entries(intent.arguments).map(([name, it]) => ({ name, ...it }));
  const entities = all.filter(({ type }) => type === "entity");
  const target = entities.find(({ optional }) => !optional) ?? entities[0];
  const axes = all.filter(({ name, type }) => type === "int" && (name === "x" || name === "y"));
  const needsPlace = axes.length === 2 && axes.some(({ optional }) => !optional);
  const isFilled = all.every(
    (it) => it.optional || it === target || (needsPlace && axes.includes(it)),
  );
  return isFilled ? { target, needsPlace } : undefined;
}

/** Undefined while something that it needs is missing. */
export function argumentsOf(
  { target, needsPlace }: Aim,
  targetId: string | undefined,
  place: Position | undefined,
): CustomArguments | undefined {
  if ((needsPlace && !place) || (target && !target.optional && !targetId)) return undefined;
  return {
    ...(target && targetId && { [target.name]: targetId }),
    ...(needsPlace && place && { x: Math.floor(place.x), y: Math.floor(place.y) }),
  };
}
