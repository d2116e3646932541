/** The game page: joins, and connects the controls, the scene and the panels to the game. */
import type { Game, Position } from "@truetick/sdk";
import { byId, redrawEverything } from "../dom.js";
import { Art, loadSheet } from "./art.js";
import { Bag } from "./hud/bag.js";
import { Chat } from "./hud/chat.js";
import { Dialogue } from "./hud/dialogue.js";
import { IntentBar } from "./hud/intent-bar.js";
import { showInvitations } from "./hud/invitations.js";
import { Minimap } from "./hud/minimap.js";
import { showNetworkStats } from "./hud/network-stats.js";
import { Notices, showEnding } from "./hud/notices.js";
import { Panels } from "./hud/panels.js";
import { showParty } from "./hud/party-frame.js";
import { showPlayerMenu } from "./hud/player-menu.js";
import { showQuests } from "./hud/quests.js";
import { showShop } from "./hud/shop.js";
import { SkillBar } from "./hud/skill-bar.js";
import { SocialPanel } from "./hud/social.js";
import { TradeWindow } from "./hud/trade.js";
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

/** The world may be patched again while they load. */
async function loadPictures(game: Game) {
  for (;;) {
    const { contentHash } = game.content;
    const [terrain, sheet] = await Promise.all([
      Terrain.load(game.map, contentHash),
      loadSheet(contentHash),
    ]);
    if (terrain.map === game.map) return { terrain, sheet };
  }
}

async function play(): Promise<void> {
  const game = await join();
  const notices = new Notices(game);
  let { terrain, sheet } = await loadPictures(game);
  const art = new Art(sheet);
  game.on("world", async () => {
    ({ terrain, sheet: art.sheet } = await loadPictures(game));
    redrawEverything();
  });

  const canvas = byId<HTMLCanvasElement>("view");
  const pilot = new Pilot(game, (reason) => notices.refusal(reason));
  const guide = new Guide(game);
  const scene = new Scene(canvas, game, art, pilot, guide);
  const minimap = new Minimap(game, guide);
  const panels = new Panels();
  const skillBar = new SkillBar(game, art, pilot);
  const intentBar = new IntentBar(game, pilot);
  const dialogue = new Dialogue(game, art, pilot, panels);
  const chat = new Chat(game);
  const parts = [
    showVitals(game, art, pilot),
    showQuests(game, art, guide),
    showShop(game, art, pilot, panels),
    showNetworkStats(game),
    new Bag(game, art, pilot),
    showParty(game, pilot, panels),
    showPlayerMenu(game, pilot, chat, notices),
    showInvitations(game, notices),
    new SocialPanel(game, chat, notices),
    new TradeWindow(game, art, panels, notices),
    skillBar,
    intentBar,
    dialogue,
    notices,
  ];
  const hasArrived = () => terrain.map.zoneId === game.zoneId;
  const refresh = () => {
    for (const part of parts) part.refresh();
    if (hasArrived()) minimap.draw(terrain);
  };
  game.on("zone", () => {
    panels.close("dialogue");
    panels.close("shop");
  });
  game.on("tick", refresh);
  // A hidden tab gets no frames, and its character should still finish its walk.
  game.on("tick", () => document.hidden && pilot.update());
  refresh();

  listenToPointer(canvas, scene, pilot, intentBar);
  listenToKeys(game, pilot, { skillBar, intentBar, dialogue, panels, chat });
  const frame = () => {
    requestAnimationFrame(frame);
    pilot.update();
    document.body.classList.toggle("travelling", !hasArrived());
    if (hasArrived()) scene.draw(terrain);
    skillBar.animate();
    intentBar.animate();
  };
  frame();
  document.body.classList.add("playing");
  window.truetick = { game, toScreen: (position) => scene.camera.toScreen(position) };
}

play().catch(showEnding);
