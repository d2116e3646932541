/** Loads the zone's tilesets and the world's sprites from the game server. */
import type { Game } from "@truetick/sdk";
import type Phaser from "phaser";

/** The first frame of one look in `art/sprites.json`. */
interface Look {
  x: number;
  y: number;
  width: number;
  height: number;
}

interface SpriteIndex {
  image: string;
  pixelsPerUnit: number;
  sprites: Record<string, Look[]>;
}

export class Assets {
  constructor(
    private readonly scene: Phaser.Scene,
    private readonly game: Game,
    private readonly server: string,
  ) {}

  /** An asset's address is also its key in Phaser's caches, and changes with each patch. */
  key(path: string): string {
    const escaped = path.split("/").map(encodeURIComponent).join("/");
    return new URL(`/assets/${escaped}?${this.game.content.contentHash}`, this.server).href;
  }

  preload(): void {
    const { load } = this.scene;
    const loadImage = (path: string) => load.image(this.key(path), this.key(path));
    for (const { image } of this.game.map.tilesets) if (image) loadImage(image);
    const index = this.key("art/sprites.json");
    load.json(index, index);
    load.once(`filecomplete-json-${index}`, () => loadImage(`art/${this.index?.image}`));
  }

  /** Undefined if the world has no sprite of that name. `variant` picks among its looks. */
  sprite(name: string, variant: number): Phaser.GameObjects.Image | undefined {
    const { index } = this;
    const looks = index?.sprites[name] ?? [];
    const look = looks[variant % looks.length];
    const sheet = this.key(`art/${index?.image}`);
    if (!index || !look || !this.scene.textures.exists(sheet)) return undefined;
    const texture = this.scene.textures.get(sheet);
    const frame = JSON.stringify(look);
    if (!texture.has(frame)) texture.add(frame, 0, look.x, look.y, look.width, look.height);
    // The feet are 3 pixels above a frame's lower edge.
    return this.scene.add
      .image(0, 0, sheet, frame)
      .setOrigin(0.5, 1 - 3 / look.height)
      .setScale(this.game.map.tileWidth / index.pixelsPerUnit);
  }

  private get index(): SpriteIndex | undefined {
    return this.scene.cache.json.get(this.key("art/sprites.json"));
  }
}
