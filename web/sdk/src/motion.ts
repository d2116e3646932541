/** Where to draw everything between snapshots, in one zone at one rate. Time is an argument. */
import type { Content, SkillInfo } from "./content.js";
import { distance, toward } from "./drift.js";
import { Interpolation } from "./interpolation.js";
import { Prediction } from "./prediction.js";
import { type Hitbox, type Projectile, Projectiles } from "./projectiles.js";
import type { Action, Confirmation, Entity, GameEvent, Launch, Own, Position } from "./protocol.js";
import type { Changes } from "./view.js";
import type { Walls } from "./walls.js";

/** What the session knows. */
export interface Known {
  readonly tickId: number;
  readonly player: Entity;
  readonly self: Own;
  readonly entities: ReadonlyMap<string, Entity>;
  readonly content: Content;
  readonly stats: { readonly roundTripMs: number | undefined };
}

/** By the teams if both have one. Otherwise it errs toward no: it knows nothing of safe places. */
function areEnemies(one: Entity, other: Entity): boolean {
  if (one.team !== undefined && other.team !== undefined) return one.team !== other.team;
  const [player, foe] = one.kind === "player" ? [one, other] : [other, one];
  return player.kind === "player" && (foe.kind === "monster" || foe.kind === "dummy");
}

export class Motion {
  private readonly own: Prediction;
  private readonly others: Interpolation;
  private readonly flying = new Projectiles();

  constructor(
    private readonly known: Known,
    readonly tickRate: number,
    nowMs: number,
  ) {
    this.own = new Prediction(known.player.position, tickRate, nowMs);
    this.others = new Interpolation(1000 / tickRate);
  }

  /** Absent while the map loads, and nothing is predicted until then. */
  get walls(): Walls | undefined {
    return this.own.walls;
  }

  set walls(walls: Walls) {
    this.own.walls = walls;
  }

  /** How far the last snapshot moved the player, in units. */
  get error(): number {
    return this.own.error;
  }

  positionOf(entity: Entity, nowMs: number): Position {
    if (entity.id === this.known.player.id) return this.own.position(nowMs);
    return this.others.position(entity.id, nowMs) ?? entity.position;
  }

  seenTick(nowMs: number): number {
    return this.others.shownTick(nowMs);
  }

  stepEnd(nowMs: number): Position {
    return this.own.stepEnd(nowMs);
  }

  projectiles(nowMs: number): Projectile[] {
    const { player, entities } = this.known;
    const hitboxes = (all: Entity[]) =>
      all.filter(({ state }) => state !== "dead").map((it) => this.hitboxOf(it, nowMs));
    const me = hitboxes([player]);
    let foes: Hitbox[] | undefined;
    return this.flying.at(nowMs, (sourceId) => {
      if (sourceId !== player.id) return this.isFoe(sourceId) ? me : [];
      foes ??= hitboxes([...entities.values()].filter((it) => areEnemies(it, player)));
      return foes;
    });
  }

  /** Call it only for an intent that no cooldown holds back. */
  predict(intentId: string, { action, data }: Action, nowMs: number): void {
    if (this.known.player.state === "dead") return;
    if (action === "move") this.own.order(intentId, data.position, nowMs);
    if (action !== "attack" && action !== "useSkill" && action !== "aimSkill") return;
    const skillId = data.skillId ?? this.known.content.basicAttack;
    const skill = this.known.content.skills[skillId];
    if (!skill || !this.isAble(skill)) return;
    if (skill.cast?.interruptedBy.includes("move")) this.own.order(intentId, undefined, nowMs);
    const isAtPlace = action === "aimSkill" || (action === "useSkill" && !data.targetId);
    if (!skill.cast && isAtPlace && data.position) {
      this.predictRelease(intentId, skillId, skill, data.position, nowMs);
    }
  }

  noteRefused(intentId: string): void {
    this.own.settle(intentId, undefined);
    this.flying.cancel(intentId);
  }

  /** The server drops a character's order when it disconnects. */
  halt(): void {
    this.own.halt();
  }

  /** After the view has folded it. */
  noteSnapshot(
    confirmations: Confirmation[],
    { corrections }: Changes,
    nowMs: number,
    wasHeld = false,
  ): void {
    const { tickId, player, self, entities } = this.known;
    for (const { clientIntentId, success, serverTruth } of confirmations) {
      this.own.settle(clientIntentId, success ? serverTruth.tickId : undefined);
    }
    if (player.state === "dead") this.own.halt();
    this.own.reconcile(tickId, player.position, self.stats.moveSpeed, nowMs);
    this.others.record(tickId, entities.values(), corrections, nowMs, wasHeld);
    this.flying.forgetLanded(nowMs);
  }

  noteEvent({ eventType, data }: GameEvent, nowMs: number): void {
    if (eventType === "projectile_launched") this.noteLaunch(data, nowMs);
    if (eventType === "projectile_ended") this.flying.end(data.projectileId, data.position);
    if (eventType === "shoved" && data.entityId === this.known.player.id) {
      this.own.noteShove(data.target, data.speed, nowMs);
    }
  }

  private isFoe(id: string): boolean {
    const entity = this.known.entities.get(id);
    return entity !== undefined && areEnemies(entity, this.known.player);
  }

  private hitboxOf(entity: Entity, nowMs: number): Hitbox {
    const { playerRadius, creatures } = this.known.content;
    const creature = entity.kind === "player" ? undefined : creatures[entity.templateId ?? ""];
    const radius = creature?.radius ?? playerRadius;
    return { id: entity.id, centre: this.positionOf(entity, nowMs), radius };
  }

  private isAble(skill: SkillInfo): boolean {
    const { player, content } = this.known;
    const blocks = (player.effects ?? []).flatMap((id) => content.effects[id]?.blocks ?? []);
    const isHeld = blocks.includes("skills") || (skill.dash && blocks.includes("move"));
    return !isHeld && !player.casting && (player.mana ?? 0) >= skill.mana;
  }

  private predictRelease(
    intentId: string,
    skillId: string,
    { projectile, dash, range, areaRadius, targeting }: SkillInfo,
    aim: Position,
    nowMs: number,
  ): void {
    const { walls } = this;
    const { player, content } = this.known;
    if (!walls) return;
    // What is aimed at an area goes no further than its centre.
    const stopsAtAim = areaRadius !== undefined && range > 0;
    const endFrom = (start: Position, units: number) => {
      const length = stopsAtAim ? Math.min(units, distance(start, aim)) : units;
      return walls.furthestClear(start, toward(start, aim, length));
    };
    if (projectile) {
      const from = this.own.position(nowMs);
      const end = endFrom(from, content.playerRadius + range);
      const sourceId = player.id;
      this.flying.launch({
        ...projectile,
        intentId,
        sourceId,
        skillId,
        from,
        end,
        launchedMs: nowMs,
        gainMs: 0,
      });
    }
    // A charge ends at its target, whose place the server decides.
    if (dash && (projectile || (targeting !== "enemy" && targeting !== "ally"))) {
      this.own.dash(intentId, dash.speed, (start) => endFrom(start, dash.distance), nowMs);
    }
  }

  private noteLaunch(
    { projectileId: id, sourceId, skillId, from, to }: Launch,
    nowMs: number,
  ): void {
    const { player, content, tickId, stats } = this.known;
    if (!this.walls || (sourceId === player.id && this.flying.confirm(skillId, id))) return;
    const projectile = content.skills[skillId]?.projectile;
    if (!projectile) return;
    const waitMs = ((tickId - 1 - this.seenTick(nowMs)) * 1000) / this.tickRate;
    const gainMs = this.isFoe(sourceId) ? waitMs + (stats.roundTripMs ?? 0) : 0;
    const end = this.walls.furthestClear(from, to);
    this.flying.launch({
      ...projectile,
      id,
      sourceId,
      skillId,
      from,
      end,
      launchedMs: nowMs + waitMs,
      gainMs,
    });
  }
}
