/** The game page: joins, and connects the controls, the scene and the panels to the game. */
import type { Game, Position } from "@truetick/sdk";
import { byId } from "../dom.js";
import { Art } from "./art.js";
import { Bag } from "./hud/bag.js";
import { Chat } from "./hud/chat.js";
import { Minimap } from "./hud/minimap.js";
import { showNetworkStats } from "./hud/network-stats.js";
import { Notices, showEnding } from "./hud/notices.js";
import { Panels } from "./hud/panels.js";
import { showQuests } from "./hud/quests.js";
import { SkillBar } from "./hud/skill-bar.js";
import { showTownsfolk } from "./hud/townsfolk.js";
import { showVitals } from "./hud/vitals.js";
import { join } from "./join.js";
import { listenToKeys, listenToPointer } from "./play/controls.js";
import { Guide } from "./play/guide.js";
import { Pilot } from "./play/pilot.js";
import { Scene } from "./scene/scene.js";
import { Terrain } from "./scene/terrain.js";

declare global {
  interface Window {
    /** For the browser's console, and for tests that must know where to click. */
    truetick: { game: Game; toScreen(position: Position): Position };
  }
}

async function play(): Promise<void> {
  const [game, art] = await Promise.all([join(), Art.load()]);
  const notices = new Notices(game);
  let terrain = await Terrain.load(game.map);
  game.on("world", async () => {
    const loaded = await Terrain.load(game.map);
    if (loaded.map === game.map) terrain = loaded;
  });

  const canvas = byId<HTMLCanvasElement>("view");
  const pilot = new Pilot(game, (reason) => notices.refusal(reason));
  const guide = new Guide(game);
  const scene = new Scene(canvas, game, art, pilot, guide);
  const minimap = new Minimap(game, guide);
  const panels = new Panels();
  const skillBar = new SkillBar(game, art, pilot);
  const chat = new Chat(game);
  const parts = [
    showVitals(game, art, pilot),
    showQuests(game, art, guide),
    showTownsfolk(game, art, pilot, panels),
    showNetworkStats(game),
    new Bag(game, art, pilot),
    skillBar,
    notices,
  ];
  const refresh = () => {
    for (const part of parts) part.refresh();
    minimap.draw(terrain);
  };
  game.on("tick", refresh);
  // A hidden tab gets no frames, and its character should still finish its walk.
  game.on("tick", () => document.hidden && pilot.update());
  refresh();

  listenToPointer(canvas, scene, pilot);
  listenToKeys(game, pilot, skillBar, panels, chat);
  const frame = () => {
    requestAnimationFrame(frame);
    pilot.update();
    scene.draw(terrain);
    skillBar.animate();
  };
  frame();
  document.title = `${game.player.name} in ${game.content.name}`;
  document.body.classList.add("playing");
  window.truetick = { game, toScreen: (position) => scene.camera.toScreen(position) };
}

play().catch(showEnding);
