/** Turns the server's map into Phaser's tile layers. */
import type { ZoneMap } from "@truetick/sdk";
import Phaser from "phaser";
import type { Assets } from "./assets.js";

/** Entities lie between these two, by their y. */
const BELOW_DEPTH = -1;
export const ABOVE_DEPTH = 1_000_000;

export function addTileMap(scene: Phaser.Scene, map: ZoneMap, assets: Assets): void {
  const { width, height } = map;
  const sheets = map.tilesets.flatMap((it) =>
    it.image ? { ...it, key: assets.key(it.image) } : [],
  );
  if (sheets.length === 0) {
    addPlainWalls(scene, map);
    return;
  }
  // The tile ids are Tiled's, so Phaser's reader of Tiled maps flips and turns them.
  const data = {
    width,
    height,
    orientation: "orthogonal",
    tilewidth: map.tileWidth,
    tileheight: map.tileHeight,
    tilesets: sheets.map(({ key, firstGid, tileWidth, tileHeight, margin, spacing, ...it }) => ({
      name: key,
      image: key,
      firstgid: firstGid,
      tilewidth: tileWidth,
      tileheight: tileHeight,
      imagewidth: 2 * margin + it.columns * (tileWidth + spacing) - spacing,
      imageheight: 2 * margin + (it.tileCount / it.columns) * (tileHeight + spacing) - spacing,
      margin,
      spacing,
    })),
    layers: map.layers.map(({ tiles, opacity, offset }, index) => ({
      type: "tilelayer",
      name: `layer ${index}`,
      data: Array.from(tiles),
      width,
      height,
      x: 0,
      y: 0,
      offsetx: offset?.x,
      offsety: offset?.y,
      opacity,
      visible: true,
    })),
  };
  scene.cache.tilemap.add("zone", { format: Phaser.Tilemaps.Formats.TILED_JSON, data });
  const tilemap = scene.make.tilemap({ key: "zone", insertNull: true });
  const tilesets = sheets.flatMap(({ key }) => tilemap.addTilesetImage(key) ?? []);
  for (const [index, { above }] of map.layers.entries()) {
    tilemap.createLayer(index, tilesets)?.setDepth(above ? ABOVE_DEPTH : BELOW_DEPTH);
  }
}

/** For a generated map, which has no art: one pixel for each cell, stretched. */
function addPlainWalls(scene: Phaser.Scene, map: ZoneMap): void {
  if (scene.textures.exists("walls")) scene.textures.remove("walls");
  const texture = scene.textures.createCanvas("walls", map.width, map.height);
  if (!texture) return;
  const pen = texture.context;
  pen.fillStyle = "#4c7a45";
  pen.fillRect(0, 0, map.width, map.height);
  pen.fillStyle = "#33363d";
  for (let y = 0; y < map.height; y++) {
    for (let x = 0; x < map.width; x++) if (map.walls.blocks(x, y)) pen.fillRect(x, y, 1, 1);
  }
  texture.refresh();
  const image = scene.add.image(0, 0, "walls").setOrigin(0).setDepth(BELOW_DEPTH);
  image.setScale(map.tileWidth, map.tileHeight);
}
