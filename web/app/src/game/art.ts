/** A world's sprites, from its `art/sprites.json`. Whatever has none is drawn in a plain colour. */
import type { Entity, Position } from "@truetick/sdk";
import { disc, type Pen, seedOf } from "../canvas.js";
import { portalFigure } from "./scene/portal.js";

interface SpriteEntry {
  x: number;
  y: number;
  width: number;
  height: number;
  /** Side by side: standing, and then walking. */
  frames?: number;
  /** One under another: right alone, or down, right and up. Left is right, mirrored. */
  facings?: number;
}

interface SpriteIndex {
  image: string;
  pixelsPerUnit: number;
  sprites: Record<string, SpriteEntry[]>;
}

type Sheet = SpriteIndex & { picture: HTMLImageElement };

export interface Pose {
  direction: number;
  /** How many strides have been walked, or undefined when standing. */
  stride?: number;
}

/** Sizes are in units. `draw` puts the feet at the pen's origin, with a unit of `scale` pixels. */
export interface Figure {
  width: number;
  height: number;
  /** A plain shape needs its name to be known for what it is. */
  isPlain: boolean;
  draw(pen: Pen, scale: number, pose: Pose): void;
}

/** How far above a sprite's lower edge its feet are, in its own pixels. */
const FOOT_PIXELS = 3;
export const ICON_PIXELS = 64;
const PLAIN_COLOURS: Record<string, string> = {
  player: "#5b9bf0",
  monster: "#e0584b",
  townsfolk: "#f0c75b",
  dummy: "#b99a6b",
  loot: "#ffe27a",
  resource: "#8fd694",
  object: "#c9a0dc",
};

/** A page never asks twice for an image at one address, so each patch has addresses of its own. */
export async function loadImage(
  assetPath: string,
  contentHash: string,
): Promise<HTMLImageElement | undefined> {
  const image = new Image();
  return new Promise((resolve) => {
    image.onload = () => resolve(image);
    image.onerror = () => resolve(undefined);
    image.src = `/assets/${assetPath.split("/").map(encodeURIComponent).join("/")}?content=${contentHash}`;
  });
}

export async function loadSheet(contentHash: string): Promise<Sheet | undefined> {
  try {
    const index: SpriteIndex = await (await fetch("/assets/art/sprites.json")).json();
    const picture = await loadImage(`art/${index.image.replaceAll("\\", "/")}`, contentHash);
    return picture && index.sprites && index.pixelsPerUnit > 0 ? { ...index, picture } : undefined;
  } catch {
    return undefined;
  }
}

export class Art {
  /** A patch replaces the sheet. */
  constructor(public sheet: Sheet | undefined) {}

  figure(entity: Entity): Figure {
    if (entity.kind === "portal") return portalFigure(entity);
    // Ids count up, so neighbours in time look different.
    const variant = Number(entity.id.split("-").at(-1)) || 0;
    const name = spriteNames(entity).find((it) => this.sheet?.sprites[it]) ?? "";
    return this.sprite(name, variant, entity.kind === "object") ?? plainFigure(entity);
  }

  /** Without a sprite, the name's initials on a colour. */
  drawIcon(pen: Pen, sprite: string, name: string): void {
    const entry = this.sheet?.sprites[sprite]?.[0];
    const middle = ICON_PIXELS / 2;
    if (this.sheet && entry) {
      const { x, y, width, height } = entry;
      const [wide, high] = [width, height].map(
        (it) => (it * ICON_PIXELS) / Math.max(width, height),
      ) as [number, number];
      const place = [middle - wide / 2, middle - high / 2, wide, high] as const;
      pen.drawImage(this.sheet.picture, x, y, width, height, ...place);
    } else {
      disc(pen, middle, middle, middle - 4, plainColour(sprite));
      Object.assign(pen, { font: "bold 26px sans-serif", textAlign: "center", fillStyle: "#fff" });
      pen.fillText([...name].slice(0, 2).join(""), middle, middle + 9);
    }
  }

  /** Over the square from `at`, with a side of `size` pixels. */
  drawTile(pen: Pen, id: string, variant: number, at: Position, size: number): void {
    const variants = this.sheet?.sprites[`tile/${id}`];
    const entry = variants?.[variant % variants.length];
    if (this.sheet && entry) {
      const { x, y, width, height } = entry;
      pen.drawImage(this.sheet.picture, x, y, width, height, at.x, at.y, size, size);
    } else {
      pen.fillStyle = plainColour(`tile/${id}`);
      pen.fillRect(at.x, at.y, size, size);
    }
  }

  drawPortrait(pen: Pen, entity: Entity): void {
    const figure = this.figure(entity);
    const scale = Math.min(48, ICON_PIXELS / figure.width);
    pen.translate(ICON_PIXELS / 2, Math.max(figure.height * scale - 4, ICON_PIXELS - 12));
    figure.draw(pen, scale, { direction: 90 });
  }

  private sprite(name: string, variant: number, fillsCell: boolean): Figure | undefined {
    const variants = this.sheet?.sprites[name];
    const entry = variants?.[variant % variants.length];
    if (!this.sheet || !entry) return undefined;
    const { picture, pixelsPerUnit } = this.sheet;
    const { x, y, width, height, frames = 1, facings = 1 } = entry;
    const foot = fillsCell ? pixelsPerUnit / 2 : FOOT_PIXELS;
    return {
      width: width / pixelsPerUnit,
      height: (height - foot) / pixelsPerUnit,
      isPlain: false,
      draw(pen, scale, { direction, stride }) {
        const isDown = facings >= 3 && direction > 50 && direction < 130;
        const isUp = facings >= 3 && direction > 230 && direction < 310;
        const row = facings < 3 || isDown ? 0 : isUp ? 2 : 1;
        const isMirrored = frames > 1 && !isDown && !isUp && direction > 90 && direction < 270;
        const column = stride === undefined || frames < 2 ? 0 : 1 + (stride % (frames - 1));
        const pixel = scale / pixelsPerUnit;
        pen.save();
        pen.scale(isMirrored ? -pixel : pixel, pixel);
        const source = [x + column * width, y + row * height, width, height] as const;
        pen.drawImage(picture, ...source, -width / 2, foot - height, width, height);
        pen.restore();
      },
    };
  }
}

const plainColour = (sprite: string) => `hsl(${seedOf(sprite) % 360} 45% 42%)`;

/** The most particular first. */
export function spriteNames({ kind, templateId, state, fields }: Entity): string[] {
  switch (kind) {
    case "player":
      return [`player/${fields?.look}`, "player"];
    case "loot":
      return ["loot"];
    case "object":
      return [`object/${templateId}/${state}`, `object/${templateId}`];
    case "resource":
      return [`${state === "depleted" ? "depleted" : "resource"}/${templateId}`];
    default:
      return [`creature/${templateId}`];
  }
}

function plainFigure({ kind, state, health }: Entity): Figure {
  const radius = kind === "loot" ? 0.22 : 0.4;
  return {
    width: 2 * radius,
    height: 2 * radius,
    isPlain: true,
    draw(pen, scale, { direction }) {
      const size = radius * scale;
      const middle = -size * 0.7;
      pen.beginPath();
      // Whatever lives is round, and things are square.
      pen.roundRect(-size, middle - size, 2 * size, 2 * size, health === undefined ? 3 : size);
      pen.fillStyle = state === "depleted" ? "#6b7268" : (PLAIN_COLOURS[kind] ?? "#ccc");
      pen.fill();
      Object.assign(pen, { strokeStyle: "#17131f", lineWidth: 2 }).stroke();
      if (health === undefined) return;
      const angle = (direction * Math.PI) / 180;
      const eye = { x: Math.cos(angle) * size * 0.55, y: middle + Math.sin(angle) * size * 0.55 };
      disc(pen, eye.x, eye.y, size * 0.2, "#17131f");
    },
  };
}
