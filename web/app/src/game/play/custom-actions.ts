/** Those of the world's own intents that a click can fill in. */
import type { Entity, Game, Position } from "@truetick/sdk";
import { distance, middleOfCell } from "../../geometry.js";
import type { Requests } from "../feedback/requests.js";
import { type Aim, aimOf, argumentsOf } from "./aim.js";
import type { Pilot } from "./pilot.js";

export const ACTION_KEYS = ["F", "G", "R", "C", "V", "X"];
const AT_REST_UNITS = 0.15;

export interface CustomAction {
  name: string;
  aim: Aim;
  range: number | undefined;
}

/** Waits for the player to walk into range. */
interface Pending {
  place: Position;
  range: number;
  /** Where that walk ends. */
  destination: Position | undefined;
  send(): void;
}

export class CustomActions {
  private aimingName: string | undefined;
  private pending: Pending | undefined;

  constructor(
    private readonly game: Game,
    private readonly pilot: Pilot,
    private readonly requests: Requests,
  ) {
    game.on("tick", () => this.sendOnArrival());
  }

  get all(): CustomAction[] {
    return Object.entries(this.game.content.intents).flatMap(([name, intent]) => {
      const aim = aimOf(intent);
      return aim && !intent.hidden ? { name, aim, range: intent.range } : [];
    });
  }

  /** The one that waits for a click on the world. */
  get aiming(): CustomAction | undefined {
    return this.all.find(({ name }) => name === this.aimingName);
  }

  use(index: number): void {
    const action = this.all[index];
    if (!action) return;
    const isDone = action.name === this.aimingName || this.send(action, this.pilot.target?.id);
    this.aimingName = isDone ? undefined : action.name;
  }

  /** Whether the click was taken. One that misses what is needed gives up. */
  aimAt(place: Position, entity: Entity | undefined): boolean {
    const action = this.aiming;
    if (!action) return false;
    const target = action.aim.needsPlace ? (this.pilot.target ?? entity) : entity;
    if (!this.send(action, target?.id, place)) this.requests.refuse("nobody_there");
    // Like a tool in the hand, it is ready for the next cell.
    return (action.aim.needsPlace && action.range !== undefined) || this.cancel();
  }

  /** Whether one was waiting for a click. */
  cancel(): boolean {
    const wasAiming = this.aiming !== undefined;
    this.aimingName = undefined;
    return wasAiming;
  }

  private send({ name, aim, range }: CustomAction, targetId?: string, clicked?: Position): boolean {
    const { game, pilot } = this;
    const values = argumentsOf(aim, targetId, clicked);
    if (!values) return false;
    const send = () => this.requests.send(() => game.custom(name, values));
    const place =
      aim.needsPlace && clicked
        ? middleOfCell(clicked)
        : game.entities.get(targetId ?? "")?.position;
    this.pending = undefined;
    if (range === undefined || !place || distance(game.player.position, place) <= range) {
      send();
    } else {
      pilot.walkTo(place);
      this.pending = { place, range, destination: pilot.destination, send };
    }
    return true;
  }

  private sendOnArrival(): void {
    const { game, pilot, pending } = this;
    if (!pending) return;
    const isOnTheWay = distance(game.player.position, game.positionOf(game.player)) > AT_REST_UNITS;
    const goesOn = pilot.destination ? pilot.destination === pending.destination : isOnTheWay;
    const isInRange = distance(game.player.position, pending.place) <= pending.range;
    if (isInRange || !goesOn) this.pending = undefined;
    if (isInRange) {
      pilot.stop();
      pending.send();
    } else if (!goesOn && !pilot.destination) {
      this.requests.refuse("out_of_range");
    }
  }
}
