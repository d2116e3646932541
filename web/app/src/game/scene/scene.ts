/** One frame of the world, from the ground up. */
import type { Entity, Game, Position } from "@truetick/sdk";
import { fitToScreen, type Pen, penOf, seedOf } from "../../canvas.js";
import { distance } from "../../geometry.js";
import type { Art, Figure } from "../art.js";
import { isAimed } from "../play/aiming.js";
import { isPasserBy } from "../play/pilot.js";
import type { Play } from "../play/play.js";
import { isFoe } from "../play/sides.js";
import { Camera } from "./camera.js";
import { Combat } from "./combat.js";
import { Effects } from "./effects.js";
import { GOLD, Plates } from "./plates.js";
import { isIndoors, Sky } from "./sky.js";
import type { Terrain } from "./terrain.js";

interface Shown {
  entity: Entity;
  figure: Figure;
  position: Position;
  /** Its feet, on the screen. */
  at: Position;
  movedMs: number;
}

const STRIDE_MS = 150;
/** A fingertip is wider than a slime. */
const MIN_HIT_PIXELS = 22;
const NEAR_GOAL_UNITS = 4.5;

export class Scene {
  readonly camera = new Camera();
  /** Where the mouse is, if there is one. */
  pointer: Position | undefined;
  private readonly pen: Pen;
  private readonly effects: Effects;
  private readonly combat: Combat;
  private readonly sky = new Sky();
  /** From the back to the front. */
  private shown: Shown[] = [];

  constructor(
    canvas: HTMLCanvasElement,
    private readonly game: Game,
    private readonly art: Art,
    private readonly play: Play,
  ) {
    this.pen = penOf(canvas, { alpha: false });
    this.effects = new Effects(game);
    this.combat = new Combat(game, play);
  }

  draw(terrain: Terrain): void {
    const { pen, camera, game } = this;
    const nowMs = performance.now();
    const centre = game.positionOf(game.player);
    const isShooter = isAimed(game, game.content.basicAttack);
    camera.follow(centre, fitToScreen(pen), isShooter);
    this.arrange(centre, nowMs);
    const hovered = this.pointer && this.entityAt(this.pointer);
    const shoots = isShooter && (!hovered || isFoe(game, hovered));
    pen.canvas.style.cursor = shoots ? "crosshair" : hovered ? "pointer" : "";

    terrain.draw(pen, camera, false, nowMs);
    this.drawTiles();
    this.combat.drawGround(pen, camera, nowMs);
    this.drawRings(nowMs);
    for (const shown of this.shown) this.drawFigure(shown, 1, nowMs);
    terrain.draw(pen, camera, true, nowMs);
    // Treetops and roofs must not hide the player or what attacks it.
    for (const shown of this.shown) {
      const matters = shown.entity === game.player || shown.entity.state === "chasing";
      if (matters) this.drawFigure(shown, 0.45, nowMs);
    }
    if (isIndoors(game)) this.sky.forget();
    else this.sky.draw(pen, camera, game.world, nowMs);
    this.combat.drawProjectiles(pen, camera, nowMs);
    const plates = new Plates(pen, game, nowMs);
    for (const { entity, figure, at } of this.shown) {
      plates.draw(
        entity,
        { x: at.x, y: at.y - figure.height * camera.scale },
        {
          isPicked: entity.id === hovered?.id || entity === this.play.pilot.target,
          isPlain: figure.isPlain,
          castShare: this.combat.castOf(entity)?.share,
          mark: this.play.guide.markOf(entity),
        },
      );
    }
    this.drawCompass(centre, nowMs);
    this.effects.draw(pen, camera, nowMs);
  }

  /** What a click there means. Of several, the one whose middle is nearest. */
  entityAt(point: Position): Entity | undefined {
    const { scale } = this.camera;
    let best: { entity: Entity; gap: number } | undefined;
    for (const { entity, figure, at } of this.shown) {
      if (entity.id === this.game.player.id || entity.state === "dead") continue;
      if (entity.kind === "object" && !entity.interactions) continue;
      // An object covers its cell, and all else stands on its place.
      const rise = entity.kind === "object" ? figure.height - 0.5 : figure.height;
      const middle = { x: at.x, y: at.y - (rise * scale) / 2 };
      const reachX = Math.max(figure.width * scale * 0.45, MIN_HIT_PIXELS);
      const reachY = Math.max((figure.height / 2 + 0.15) * scale, MIN_HIT_PIXELS);
      const isHit = Math.abs(point.x - middle.x) < reachX && Math.abs(point.y - middle.y) < reachY;
      // A passer-by must not take a click that was meant for the quest giver behind them.
      const gap =
        distance(point, middle) + (isPasserBy(entity) || entity.kind === "player" ? scale : 0);
      if (isHit && (!best || gap < best.gap)) best = { entity, gap };
    }
    return best?.entity;
  }

  private arrange(centre: Position, nowMs: number): void {
    const { game, camera } = this;
    const before = new Map(this.shown.map((shown) => [shown.entity.id, shown]));
    this.shown = [];
    for (const entity of game.entities.values()) {
      if (entity.kind === "ground") continue;
      const position = entity === game.player ? centre : game.positionOf(entity);
      const at = camera.toScreen(position);
      if (!camera.shows(at, 4)) continue;
      const old = before.get(entity.id);
      const movedMs = old && distance(old.position, position) > 0.005 ? nowMs : (old?.movedMs ?? 0);
      this.shown.push({ entity, figure: this.art.figure(entity), position, at, movedMs });
    }
    // A portal lies on the ground, under whoever stands on it.
    const depth = ({ entity, position }: Shown) => (entity.kind === "portal" ? -1 : position.y);
    this.shown.sort((a, b) => depth(a) - depth(b));
  }

  /** Those that scripts have laid. */
  private drawTiles(): void {
    const { pen, camera, game } = this;
    const first = camera.toWorld({ x: 0, y: 0 });
    const last = camera.toWorld({ x: camera.width, y: camera.height });
    for (let y = Math.floor(first.y); y < last.y; y++) {
      for (let x = Math.floor(first.x); x < last.x; x++) {
        const tile = game.tileAt({ x, y });
        if (!tile) continue;
        const corner = camera.toScreen({ x, y });
        this.art.drawTile(pen, tile, seedOf(`${x},${y}`), corner, camera.scale);
      }
    }
  }

  private drawRings(nowMs: number): void {
    const { pen, camera } = this;
    const { pilot, actions } = this.play;
    const ring = (at: Position, radius: number, colour: string) => {
      const pixels = radius * camera.scale;
      pen.beginPath();
      pen.ellipse(at.x, at.y, pixels, pixels / 2, 0, 0, 2 * Math.PI);
      Object.assign(pen, { strokeStyle: colour, lineWidth: 2.5 }).stroke();
    };
    const target = this.shown.find(({ entity }) => entity === pilot.target);
    if (target) {
      const radius = Math.max(target.figure.width * 0.45, 0.5);
      ring(target.at, radius, isFoe(this.game, target.entity) ? "#ff5a4d" : GOLD);
    }
    if (this.pointer && actions.aiming?.aim.needsPlace) {
      const { x, y } = camera.toWorld(this.pointer);
      const corner = camera.toScreen({ x: Math.floor(x), y: Math.floor(y) });
      Object.assign(pen, { strokeStyle: "#ffffffcc", lineWidth: 2 });
      pen.strokeRect(corner.x, corner.y, camera.scale, camera.scale);
    }
    if (pilot.destination) {
      ring(camera.toScreen(pilot.destination), 0.3 + 0.05 * Math.sin(nowMs / 120), "#ffffffcc");
    }
  }

  private drawFigure({ entity, figure, at, movedMs }: Shown, opacity: number, nowMs: number): void {
    const { pen } = this;
    const { scale } = this.camera;
    const lunge = this.effects.lunge(entity.id, nowMs);
    const isWalking = nowMs - movedMs < 80;
    const heading = entity === this.game.player && isWalking ? this.play.pilot.heading : undefined;
    pen.save();
    pen.globalAlpha = opacity * (entity.state === "dead" || entity.state === "away" ? 0.45 : 1);
    pen.translate(at.x + Math.round(lunge.x * scale), at.y + Math.round(lunge.y * scale));
    if (entity.state === "dead" && entity.kind === "player") pen.rotate(Math.PI / 2);
    else if (entity.state === "dead") pen.scale(1, 0.4);
    figure.draw(pen, scale, {
      direction: heading ?? entity.direction,
      stride: isWalking ? Math.floor(nowMs / STRIDE_MS) : undefined,
    });
    pen.restore();
  }

  /** An arrow beside the player, toward a goal that is far enough to be hidden or missed. */
  private drawCompass(centre: Position, nowMs: number): void {
    const { pen, camera } = this;
    const goal = this.play.guide.step?.place;
    if (!goal || distance(goal, centre) < NEAR_GOAL_UNITS) return;
    const at = camera.toScreen({ x: centre.x, y: centre.y - 0.5 });
    pen.save();
    pen.translate(at.x, at.y);
    pen.rotate(Math.atan2(goal.y - centre.y, goal.x - centre.x));
    pen.translate(camera.scale * 2.5 + 3 * Math.sin(nowMs / 220), 0);
    const arrow = new Path2D("M14 0 L2 -10 V-4 H-12 V4 H2 V10 Z");
    Object.assign(pen, {
      fillStyle: GOLD,
      strokeStyle: "#17131f",
      lineWidth: 4,
      lineJoin: "round",
    });
    pen.stroke(arrow);
    pen.fill(arrow);
    pen.restore();
  }
}
