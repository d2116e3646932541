import type { Game, Position } from "@truetick/sdk";
import type { Chat } from "../hud/chat.js";
import type { Dialogue } from "../hud/dialogue.js";
import { INTENT_KEYS, type IntentBar } from "../hud/intent-bar.js";
import type { Panels } from "../hud/panels.js";
import type { SkillBar } from "../hud/skill-bar.js";
import type { Scene } from "../scene/scene.js";
import type { Pilot } from "./pilot.js";

/** By place on the keyboard, so that they form the same cross in every layout. */
const DIRECTIONS: Record<string, Position> = {
  KeyW: { x: 0, y: -1 },
  KeyA: { x: -1, y: 0 },
  KeyS: { x: 0, y: 1 },
  KeyD: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowLeft: { x: -1, y: 0 },
  ArrowDown: { x: 0, y: 1 },
  ArrowRight: { x: 1, y: 0 },
};
const HOLD_MS = 250;

interface Hud {
  skillBar: SkillBar;
  intentBar: IntentBar;
  dialogue: Dialogue;
  panels: Panels;
  chat: Chat;
}

export function listenToKeys(game: Game, pilot: Pilot, hud: Hud): void {
  const { skillBar, intentBar, dialogue, panels, chat } = hud;
  const held = new Set<Position>();
  const steer = () => {
    const sum = (axis: "x" | "y") => [...held].reduce((total, it) => total + it[axis], 0);
    pilot.steer({ x: Math.sign(sum("x")), y: Math.sign(sum("y")) });
  };
  const commands: Record<string, () => void> = {
    Space: () => pilot.useSkill(game.content.basicAttack),
    KeyE: () => pilot.engageNearest(),
    KeyQ: () => skillBar.useItem(),
    KeyT: () => pilot.targetNextFoe(),
    KeyB: () => panels.toggle("bag"),
    KeyL: () => panels.toggle("quest-log"),
    KeyP: () => panels.toggle("social"),
    KeyH: () => panels.toggle("help"),
    KeyN: () => panels.toggle("network"),
    Enter: () => chat.focus(),
    Escape: () => intentBar.cancel() || panels.closeAll() || pilot.clearTarget(),
  };
  for (const [index, key] of INTENT_KEYS.entries())
    commands[`Key${key}`] = () => intentBar.useSlot(index);

  addEventListener("keydown", (event) => {
    const { code, target } = event;
    const isTyping = target instanceof HTMLInputElement || target instanceof HTMLSelectElement;
    if (event.ctrlKey || event.metaKey || event.altKey || isTyping) return;
    const pressesButton = target !== document.body && (code === "Space" || code === "Enter");
    const direction = DIRECTIONS[code];
    const digit = /^Digit([1-9])$/.exec(code)?.[1];
    if (pressesButton || !(direction || digit || commands[code])) return;
    event.preventDefault();
    if (direction && !held.has(direction)) {
      held.add(direction);
      steer();
    }
    if (event.repeat) return;
    if (digit && !dialogue.choose(Number(digit) - 1)) skillBar.useSlot(Number(digit) - 1);
    commands[code]?.();
  });
  addEventListener("keyup", ({ code }) => {
    const direction = DIRECTIONS[code];
    if (direction && held.delete(direction)) steer();
  });
  // A key that is let go in another window would be held for ever.
  addEventListener("blur", () => {
    held.clear();
    steer();
  });
  // A clicked button would keep the focus, and with it the space bar.
  addEventListener("click", ({ detail }) => {
    const focused = document.activeElement;
    if (detail > 0 && focused instanceof HTMLButtonElement) focused.blur();
  });
}

/** A click or a tap walks or acts. Held down, the player follows the pointer. */
export function listenToPointer(
  canvas: HTMLCanvasElement,
  scene: Scene,
  pilot: Pilot,
  intentBar: IntentBar,
): void {
  let point: Position = { x: 0, y: 0 };
  let following: ReturnType<typeof setInterval> | undefined;
  const walk = () => pilot.walkTo(scene.camera.toWorld(point));

  canvas.addEventListener("pointerdown", (event) => {
    if (!event.isPrimary) return;
    clearInterval(following);
    point = { x: event.clientX, y: event.clientY };
    const entity = scene.entityAt(point);
    if (intentBar.aimAt(scene.camera.toWorld(point), entity)) return;
    if (entity) {
      pilot.engage(entity);
    } else {
      canvas.setPointerCapture(event.pointerId);
      walk();
      following = setInterval(walk, HOLD_MS);
    }
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!event.isPrimary) return;
    point = { x: event.clientX, y: event.clientY };
    scene.pointer = event.pointerType === "mouse" ? point : undefined;
  });
  canvas.addEventListener("pointerleave", () => {
    scene.pointer = undefined;
  });
  for (const name of ["pointerup", "pointercancel", "blur"]) {
    addEventListener(name, () => clearInterval(following));
  }
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
}
