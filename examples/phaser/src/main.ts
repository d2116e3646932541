import type { Game } from "@truetick/sdk";
import Phaser from "phaser";
import { addKeys } from "./controls.js";
import { showHud } from "./hud.js";
import { joinByForm } from "./login.js";
import { WorldScene } from "./world-scene.js";

declare global {
  interface Window {
    /** For the browser's console, and for tests. */
    example: { game: Game; scene: WorldScene };
  }
}

const server = new URLSearchParams(location.search).get("server") ?? "http://localhost:3000";
const game = await joinByForm(server);
const scene = new WorldScene(game, server, showHud(game));
addKeys(game);
window.example = { game, scene };

new Phaser.Game({
  parent: "game",
  pixelArt: true,
  scale: { mode: Phaser.Scale.RESIZE },
  // The art comes from the game server, which is another origin.
  loader: { crossOrigin: "anonymous", imageLoadType: "HTMLImageElement" },
  audio: { noAudio: true },
  scene,
});
