/** Turns clicks and keys into intents. */
import type { Entity, Game, Outcome } from "@truetick/sdk";
import type Phaser from "phaser";
import type { Log } from "./hud.js";

const HEADINGS: Record<string, [x: number, y: number]> = {
  KeyW: [0, -1],
  KeyA: [-1, 0],
  KeyS: [0, 1],
  KeyD: [1, 0],
  ArrowUp: [0, -1],
  ArrowLeft: [-1, 0],
  ArrowDown: [0, 1],
  ArrowRight: [1, 0],
};

function actOn(game: Game, { id, kind, position }: Entity): Promise<Outcome> {
  switch (kind) {
    case "monster":
    case "dummy":
      return game.attack(id);
    case "townsfolk":
      return game.interact(id, "talk");
    case "loot":
      return game.interact(id, "pickup");
    case "resource":
      return game.interact(id, "gather");
    default:
      return game.move(position);
  }
}

export function addClicks(scene: Phaser.Scene, game: Game, log: Log): void {
  const onClick = async (pointer: Phaser.Input.Pointer, hits: Phaser.GameObjects.GameObject[]) => {
    const target = game.entities.get(hits[0]?.getData("id"));
    const { tileWidth, tileHeight } = game.map;
    const place = { x: pointer.worldX / tileWidth, y: pointer.worldY / tileHeight };
    const { reason } = await (target ? actOn(game, target) : game.move(place));
    if (target && reason === "out_of_range") game.move(target.position);
    else if (reason) log(reason.replaceAll("_", " "));
  };
  scene.input.on("pointerdown", onClick);
}

/** Steers only when the held keys change: the server keeps walking in between. */
export function addKeys(game: Game): void {
  const held = new Set<string>();
  const steer = () => {
    const along = (axis: 0 | 1) =>
      Math.sign([...held].reduce((sum, code) => sum + (HEADINGS[code]?.[axis] ?? 0), 0));
    game.steer({ x: along(0), y: along(1) });
  };
  window.addEventListener("keydown", ({ code }) => {
    if (!HEADINGS[code] || held.has(code)) return;
    held.add(code);
    steer();
  });
  window.addEventListener("keyup", ({ code }) => held.delete(code) && steer());
  // A key that is let go in another window sends no `keyup`.
  window.addEventListener("blur", () => {
    if (held.size === 0) return;
    held.clear();
    steer();
  });
}
