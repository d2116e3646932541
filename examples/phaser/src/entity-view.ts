/** How one entity is drawn: a sprite or a disc, with its name and its health. */
import type { Entity } from "@truetick/sdk";
import Phaser from "phaser";
import type { Assets } from "./assets.js";

const COLOURS: Record<string, number> = { player: 0x5b9bf0, monster: 0xe0584b, portal: 0xb48cff };
const OTHER_COLOUR = 0xf0c75b;
const BAR_PIXELS = 16;

export const TEXT_STYLE = {
  fontFamily: "sans-serif",
  fontSize: 12,
  stroke: "#000",
  strokeThickness: 3,
};

function spriteName({ kind, templateId }: Entity): string {
  if (kind === "player" || kind === "loot") return kind;
  return `${kind === "resource" || kind === "object" ? kind : "creature"}/${templateId}`;
}

export class EntityView extends Phaser.GameObjects.Container {
  readonly figure: Phaser.GameObjects.Image | Phaser.GameObjects.Arc;
  private readonly bar: Phaser.GameObjects.Rectangle;

  constructor(scene: Phaser.Scene, entity: Entity, assets: Assets) {
    super(scene);
    const { zoom } = scene.cameras.main;
    this.figure =
      assets.sprite(spriteName(entity), Number(entity.id.split("-").at(-1))) ??
      scene.add.circle(0, 0, 18 / zoom, COLOURS[entity.kind] ?? OTHER_COLOUR);
    this.figure.setInteractive({ useHandCursor: true }).setData("id", entity.id);
    const top = -this.figure.displayHeight * this.figure.originY;
    const label = scene.add.text(0, top - 1, entity.name, TEXT_STYLE);
    this.bar = scene.add.rectangle(-BAR_PIXELS / 2, top, BAR_PIXELS, 1.5, 0xe0584b).setOrigin(0);
    this.add([this.figure, label.setOrigin(0.5, 1).setScale(1 / zoom), this.bar]);
    scene.add.existing(this);
  }

  /** `x` and `y` are in the map's pixels. */
  show({ state, health = 1, maxHealth = 1 }: Entity, x: number, y: number): void {
    this.setPosition(x, y).setDepth(y);
    this.setAlpha(state === "dead" || state === "depleted" ? 0.4 : 1);
    this.bar.setVisible(health < maxHealth).setScale(health / maxHealth, 1);
  }
}
