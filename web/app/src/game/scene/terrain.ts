/** Draws a Tiled map with its own tilesets, a cached square of tiles at a time. */
import type { TileLayer, Tileset, ZoneMap } from "@truetick/sdk";
import { newPen, type Pen } from "../../canvas.js";
import { loadImage } from "../art.js";
import type { Camera } from "./camera.js";

type Rgb = [number, number, number];

const CHUNK_TILES = 16;
const MAX_CACHED_CHUNKS = 96;
const MAX_TILE_PIXELS = 64;
const FLIP_X = 0x8000_0000;
const FLIP_Y = 0x4000_0000;
const FLIP_DIAGONAL = 0x2000_0000;
const TILE_ID = 0x0fff_ffff;
const VOID: Rgb = [23, 19, 31];
const FLOOR: Rgb = [104, 150, 92];
const WALL: Rgb = [62, 68, 80];

const css = (colour: Rgb) => `rgb(${colour.join(" ")})`;

export class Terrain {
  /** In the order of their last use. Null stands for a chunk with nothing on it. */
  private readonly chunks = new Map<string, HTMLCanvasElement | null>();
  private readonly averages = new Map<number, number[]>();
  private readonly sampler = newPen(8, 8, { willReadFrequently: true });
  private readonly tilesets: Tileset[];
  /** Whether plain floors and walls must stand in for pictures. */
  private readonly isPlain: boolean;

  private constructor(
    readonly map: ZoneMap,
    private readonly images: Map<Tileset, HTMLImageElement | undefined>,
  ) {
    this.tilesets = map.tilesets.toSorted((a, b) => b.firstGid - a.firstGid);
    this.isPlain = map.layers.length === 0 || !map.tilesets.every((set) => images.get(set));
  }

  static async load(map: ZoneMap, contentHash: string): Promise<Terrain> {
    const load = async (set: Tileset) =>
      [
        set,
        set.image && set.columns > 0 ? await loadImage(set.image, contentHash) : undefined,
      ] as const;
    return new Terrain(map, new Map(await Promise.all(map.tilesets.map(load))));
  }

  /** Draws the layers under the characters, or those above them. */
  draw(pen: Pen, camera: Camera, above: boolean): void {
    if (!above) {
      pen.fillStyle = css(VOID);
      pen.fillRect(0, 0, camera.width, camera.height);
    }
    const first = camera.toWorld({ x: 0, y: 0 });
    const last = camera.toWorld({ x: camera.width, y: camera.height });
    const start = (units: number) => Math.max(Math.floor(units / CHUNK_TILES), 0) * CHUNK_TILES;
    const size = CHUNK_TILES * camera.scale;
    for (let y = start(first.y); y < Math.min(last.y, this.map.height); y += CHUNK_TILES) {
      for (let x = start(first.x); x < Math.min(last.x, this.map.width); x += CHUNK_TILES) {
        const chunk = this.chunk(x, y, above);
        const corner = camera.toScreen({ x, y });
        if (chunk) pen.drawImage(chunk, corner.x, corner.y, size, size);
      }
    }
  }

  /** One colour for a whole cell, for the minimap. */
  colourAt(x: number, y: number): Rgb {
    const { width, height, layers, walls } = this.map;
    if (x < 0 || y < 0 || x >= width || y >= height) return VOID;
    let colour = this.isPlain ? (walls.blocks(x, y) ? WALL : FLOOR) : VOID;
    for (const layer of layers) {
      const id = (layer.tiles[y * width + x] ?? 0) & TILE_ID;
      if (id === 0) continue;
      const average = this.averageOf(id);
      const cover = ((average[3] ?? 0) / 255) * layer.opacity;
      colour = colour.map((old, index) => old + ((average[index] ?? 0) - old) * cover) as Rgb;
    }
    return colour;
  }

  private averageOf(id: number): number[] {
    let average = this.averages.get(id);
    if (!average) {
      const source = this.sourceOf(id);
      this.sampler.clearRect(0, 0, 8, 8);
      if (source) this.sampler.drawImage(...source, 0, 0, 8, 8);
      const { data } = this.sampler.getImageData(0, 0, 8, 8);
      const sums = [0, 1, 2, 3].map((channel) => {
        let sum = 0;
        for (let at = 0; at < data.length; at += 4) {
          sum += (data[at + 3] ?? 0) * (channel === 3 ? 1 : (data[at + channel] ?? 0));
        }
        return sum;
      });
      const weight = sums.pop() ?? 0;
      average = [...sums.map((sum) => sum / (weight || 1)), weight / 64];
      this.averages.set(id, average);
    }
    return average;
  }

  private sourceOf(id: number): [HTMLImageElement, number, number, number, number] | undefined {
    const set = this.tilesets.find(({ firstGid }) => firstGid <= id);
    const image = set && this.images.get(set);
    if (!set || !image) return undefined;
    const index = id - set.firstGid;
    const left = set.margin + (index % set.columns) * (set.tileWidth + set.spacing);
    const top = set.margin + Math.floor(index / set.columns) * (set.tileHeight + set.spacing);
    return [image, left, top, set.tileWidth, set.tileHeight];
  }

  private chunk(left: number, top: number, above: boolean): HTMLCanvasElement | null {
    const key = `${left},${top},${above}`;
    const cached = this.chunks.get(key);
    const chunk = cached === undefined ? this.paint(left, top, above) : cached;
    this.chunks.delete(key);
    this.chunks.set(key, chunk);
    const [oldest] = this.chunks.keys();
    if (oldest && this.chunks.size > MAX_CACHED_CHUNKS) this.chunks.delete(oldest);
    return chunk;
  }

  private paint(left: number, top: number, above: boolean): HTMLCanvasElement | null {
    const { width, height, tileWidth, tileHeight, layers, walls } = this.map;
    const size = (pixels: number) => CHUNK_TILES * Math.min(pixels, MAX_TILE_PIXELS);
    const pen = newPen(size(tileWidth), size(tileHeight));
    pen.imageSmoothingEnabled = false;
    pen.scale(pen.canvas.width / CHUNK_TILES, pen.canvas.height / CHUNK_TILES);
    pen.translate(-left, -top);
    const right = Math.min(left + CHUNK_TILES, width);
    const bottom = Math.min(top + CHUNK_TILES, height);
    let isEmpty = above;

    for (let y = top; y < bottom && this.isPlain && !above; y++) {
      for (let x = left; x < right; x++) {
        const colour = walls.blocks(x, y) ? WALL : FLOOR;
        pen.fillStyle = css(colour.map((part) => part + ((x + y) % 2) * 4) as Rgb);
        pen.fillRect(x, y, 1, 1);
      }
    }
    // A tile larger than a cell grows up and to the right, so neighbours can reach into the chunk.
    const reachX = Math.max(1, ...this.tilesets.map((set) => set.tileWidth / tileWidth));
    const reachY = Math.max(1, ...this.tilesets.map((set) => set.tileHeight / tileHeight));
    for (const layer of layers.filter((it) => it.above === above)) {
      pen.globalAlpha = layer.opacity;
      for (let y = top; y < Math.min(bottom + Math.ceil(reachY) - 1, height); y++) {
        for (let x = Math.max(left - Math.ceil(reachX) + 1, 0); x < right; x++) {
          if (this.paintTile(pen, layer, x, y)) isEmpty = false;
        }
      }
    }
    return isEmpty ? null : pen.canvas;
  }

  private paintTile(pen: Pen, layer: TileLayer, x: number, y: number): boolean {
    const { width, tileWidth, tileHeight, walls } = this.map;
    const tile = layer.tiles[y * width + x] ?? 0;
    const id = tile & TILE_ID;
    if (id === 0) return false;
    const source = this.sourceOf(id);
    if (!source) {
      if (layer.above) return false;
      // Neighbouring ids tend to be one material, so they get neighbouring hues.
      pen.fillStyle = walls.blocks(x, y) ? css(WALL) : `hsl(${(id * 3 + 90) % 360} 40% 55% / 0.25)`;
      pen.fillRect(x, y, 1, 1);
      return true;
    }
    const across = source[3] / tileWidth;
    const down = source[4] / tileHeight;
    const [shownAcross, shownDown] = tile & FLIP_DIAGONAL ? [down, across] : [across, down];
    pen.save();
    pen.translate(x + shownAcross / 2, y + 1 - shownDown / 2);
    pen.scale(tile & FLIP_X ? -1 : 1, tile & FLIP_Y ? -1 : 1);
    if (tile & FLIP_DIAGONAL) pen.transform(0, 1, 1, 0, 0, 0);
    pen.drawImage(...source, -across / 2, -down / 2, across, down);
    pen.restore();
    return true;
  }
}
