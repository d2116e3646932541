import type { Position } from "@truetick/sdk";

export const distance = (a: Position, b: Position): number => Math.hypot(a.x - b.x, a.y - b.y);

export const clamp = (value: number, least: number, most: number): number =>
  Math.min(Math.max(value, least), most);

export const between = (from: Position, to: Position, share: number): Position => ({
  x: from.x + (to.x - from.x) * share,
  y: from.y + (to.y - from.y) * share,
});

export const middleOfCell = ({ x, y }: Position): Position => ({
  x: Math.floor(x) + 0.5,
  y: Math.floor(y) + 0.5,
});

export function byDistance<Thing extends { position: Position }>(
  from: Position,
  things: Iterable<Thing>,
): Thing[] {
  return [...things].sort((a, b) => distance(from, a.position) - distance(from, b.position));
}
