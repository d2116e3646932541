/** The game page: joins, and connects the controls, the scene and the HUD to the game. */
import type { Game, Position } from "@truetick/sdk";
import { type ComponentChildren, render } from "preact";
import { onEveryFrame, type Pen } from "../canvas.js";
import { AccountDialog } from "./account/account-dialog.js";
import { isJwt } from "./account/characters.js";
import { Ending } from "./account/ending.js";
import { type Arrival, join, rejoin } from "./account/join.js";
import { Art, loadSheet } from "./art.js";
import { listenToKeys, listenToPointer } from "./controls.js";
import { Hud } from "./hud/hud.js";
import { startPlay } from "./play/play.js";
import { Minimap } from "./scene/minimap.js";
import { Scene } from "./scene/scene.js";
import { Terrain } from "./scene/terrain.js";
import { WorldContext } from "./ui/world-context.js";

declare global {
  interface Window {
    /** For the browser's console, and for tests that must know where to click. */
    truetick: {
      game: Game;
      toScreen(position: Position): Position;
      /** Where the arrow points. */
      goal(): Position | undefined;
    };
  }
}

const canvas = document.getElementById("view") as HTMLCanvasElement;
const hud = document.getElementById("hud") as HTMLElement;
const cover = document.getElementById("cover") as HTMLElement;

/** Covers the game, or with null uncovers it. */
function showCover(content: ComponentChildren): void {
  document.getElementById("loading")?.remove();
  render(content, cover);
}

const showEnding = (cause: unknown) => showCover(<Ending cause={cause} />);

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

async function run(game: Game, { logins, notice }: Arrival): Promise<void> {
  game.on("status", (status, cause) => status === "closed" && showEnding(cause));
  const play = startPlay(game);
  const { pilot, guide, aiming } = play;
  play.notices.standing = notice;
  let { terrain, sheet } = await loadPictures(game);
  const art = new Art(sheet);
  game.on("world", async () => {
    ({ terrain, sheet: art.sheet } = await loadPictures(game));
  });

  const scene = new Scene(canvas, game, art, play);
  const minimap = new Minimap(game, guide);
  const hasArrived = () => terrain.map.zoneId === game.zoneId;
  const drawMinimap = (pen: Pen) => hasArrived() && minimap.draw(pen, terrain);
  render(
    <WorldContext.Provider value={{ game, art }}>
      <Hud play={play} hasAccounts={logins.accounts && !isJwt(game)} drawMinimap={drawMinimap} />
    </WorldContext.Provider>,
    hud,
  );

  listenToPointer(canvas, game, scene, play);
  listenToKeys(game, play);
  // A hidden tab gets no frames, and its character should still finish its walk.
  game.on("tick", () => document.hidden && pilot.update());
  onEveryFrame(() => {
    pilot.update();
    aiming.pointer = scene.pointer && scene.camera.toWorld(scene.pointer);
    aiming.update();
    document.body.classList.toggle("travelling", !hasArrived());
    if (hasArrived()) scene.draw(terrain);
  });
  if (game.status !== "closed") showCover(null);
  document.body.classList.add("playing");
  window.truetick = {
    game,
    toScreen: (position) => scene.camera.toScreen(position),
    goal: () => guide.step?.place,
  };
}

async function start(): Promise<void> {
  const arrival = await join();
  const { game, logins, notice, username } = arrival;
  if (game) return run(game, arrival);
  const onPlayAsGuest = logins.guests ? () => rejoin() : undefined;
  showCover(<AccountDialog {...{ notice, username, onPlayAsGuest }} />);
}

// A page that the browser kept for its Back button has lost its connection, and its claim.
addEventListener("pageshow", ({ persisted }) => persisted && rejoin());
start().catch(showEnding);
