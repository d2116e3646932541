/** The server only walks in straight lines, so a way round walls is a list of them. */
import type { Position, Walls } from "@truetick/sdk";
import { distance, middleOfCell } from "../../geometry.js";

interface Place extends Position {
  cost: number;
  /** The cost so far, and at least what remains. */
  estimate: number;
  previous?: Place;
}

/** Several screens' worth, and a few milliseconds. */
const MAX_VISITED_CELLS = 8000;
/** Legs keep this far from walls, since the server may turn a step early or late. */
const CLEARANCE = 0.35;
const NEIGHBOURS = [-1, 0, 1]
  .flatMap((x) => [-1, 0, 1].map((y) => ({ x, y })))
  .filter(({ x, y }) => x !== 0 || y !== 0);

/** The corners of a way to `goal`, or to the nearest place to it that can be reached. */
export function findRoute(walls: Walls, from: Position, goal: Position): Position[] {
  if (isRoomy(walls, from, goal)) return [goal];
  const cells: Position[] = [];
  const end = search(walls, middleOfCell(from), middleOfCell(goal));
  for (let place: Place | undefined = end; place; place = place.previous) {
    cells.unshift({ x: place.x, y: place.y });
  }
  if (distance(end, middleOfCell(goal)) === 0) cells.push(goal);

  const corners: Position[] = [];
  cells.forEach((cell, index) => {
    const next = cells[index + 1];
    if (!next || !isRoomy(walls, corners.at(-1) ?? from, next)) corners.push(cell);
  });
  return corners;
}

function isRoomy(walls: Walls, from: Position, to: Position): boolean {
  const length = distance(from, to) || 1;
  const side = { x: (from.y - to.y) / length, y: (to.x - from.x) / length };
  return [0, CLEARANCE, -CLEARANCE].every((by) => {
    const shifted = ({ x, y }: Position) => ({ x: x + side.x * by, y: y + side.y * by });
    return walls.isClear(shifted(from), shifted(to));
  });
}

/** A* over cell centres, without cutting corners. */
function search(walls: Walls, start: Position, goal: Position): Place {
  const keyOf = ({ x, y }: Position) => y * walls.width + x;
  let nearest: Place = { ...start, cost: 0, estimate: 0 };
  const open = [nearest];
  const visited = new Set<number>();
  for (let place = open.pop(); place && visited.size < MAX_VISITED_CELLS; place = open.pop()) {
    if (visited.has(keyOf(place))) continue;
    visited.add(keyOf(place));
    if (distance(place, goal) < distance(nearest, goal)) nearest = place;
    if (distance(place, goal) === 0) break;
    for (const step of NEIGHBOURS) {
      const next = { x: place.x + step.x, y: place.y + step.y };
      const isBlocked =
        walls.blocks(next.x, next.y) ||
        walls.blocks(next.x, place.y) ||
        walls.blocks(place.x, next.y);
      if (isBlocked || visited.has(keyOf(next))) continue;
      const cost = place.cost + distance(place, next);
      insert(open, { ...next, cost, estimate: cost + distance(next, goal), previous: place });
    }
  }
  return nearest;
}

/** Keeps the best place last. */
function insert(open: Place[], place: Place): void {
  let [low, high] = [0, open.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((open[middle]?.estimate ?? 0) >= place.estimate) low = middle + 1;
    else high = middle;
  }
  open.splice(low, 0, place);
}
