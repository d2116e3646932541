/** Draws what the SDK holds. It keeps no game state of its own. */
import type { Game } from "@truetick/sdk";
import Phaser from "phaser";
import { Assets } from "./assets.js";
import { addClicks } from "./controls.js";
import { EntityView, TEXT_STYLE } from "./entity-view.js";
import type { Log } from "./hud.js";
import { ABOVE_DEPTH, addTileMap } from "./tile-map.js";

const SCREEN_PIXELS_PER_TILE = 48;

export class WorldScene extends Phaser.Scene {
  readonly views = new Map<string, EntityView>();
  private readonly assets: Assets;

  /** A scene's `game` is Phaser's, so the SDK's is `client` here. */
  constructor(
    private readonly client: Game,
    server: string,
    private readonly log: Log,
  ) {
    super("world");
    this.assets = new Assets(this, client, server);
  }

  preload(): void {
    // A portal or a patch has replaced the map.
    const stop = this.client.on("world", () => this.scene.restart());
    this.events.once("shutdown", stop);
    this.assets.preload();
  }

  create(): void {
    const { client } = this;
    this.cameras.main.setZoom(SCREEN_PIXELS_PER_TILE / client.map.tileWidth);
    addTileMap(this, client.map, this.assets);
    addClicks(this, client, this.log);
    const stops = [
      client.on("leave", ({ id }) => {
        this.views.get(id)?.destroy();
        this.views.delete(id);
      }),
      client.on("damage", ({ targetId, damage }) => this.showDamage(targetId, damage)),
    ];
    this.events.once("shutdown", () => {
      for (const stop of stops) stop();
      this.views.clear();
    });
  }

  override update(): void {
    const { entities, map, player } = this.client;
    for (const entity of entities.values()) {
      if (entity.kind === "ground") continue;
      const view = this.views.get(entity.id) ?? new EntityView(this, entity, this.assets);
      this.views.set(entity.id, view);
      // Predicted for the player and interpolated for the others, unlike `entity.position`.
      const { x, y } = this.client.positionOf(entity);
      view.show(entity, x * map.tileWidth, y * map.tileHeight);
      if (entity.id === player.id) this.cameras.main.centerOn(view.x, view.y);
    }
  }

  private showDamage(targetId: string, damage: number): void {
    const view = this.views.get(targetId);
    if (!view) return;
    const style = { ...TEXT_STYLE, fontSize: 20, color: "#ffd75e" };
    const text = this.add.text(view.x, view.y, `${damage}`, style).setOrigin(0.5, 1);
    text.setScale(1 / this.cameras.main.zoom).setDepth(ABOVE_DEPTH + 1);
    const y = view.y - 2 * this.client.map.tileHeight;
    this.tweens.add({ targets: text, y, duration: 900, onComplete: () => text.destroy() });
  }
}
