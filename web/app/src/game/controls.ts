/** The keyboard, and the pointer on the world. */
import type { Game, Position } from "@truetick/sdk";
import { distance } from "../geometry.js";
import { isAimed } from "./play/aiming.js";
import { ACTION_KEYS } from "./play/custom-actions.js";
import type { Play } from "./play/play.js";
import { isFighter, isFoe } from "./play/sides.js";
import type { Scene } from "./scene/scene.js";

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
const DOUBLE_CLICK_MS = 500;
const DOUBLE_CLICK_PIXELS = 12;
const MAIN_BUTTON = 0;

/** 0 for any other key. */
const digitOf = (code: string) => Number(/^Digit([1-9])$/.exec(code)?.[1] ?? 0);

export function listenToKeys(game: Game, play: Play): void {
  const { pilot, panels, actions, conversation, quickItem, chat, trading, aiming } = play;
  const held = new Set<Position>();
  const steer = () => {
    const sum = (axis: "x" | "y") => [...held].reduce((total, it) => total + it[axis], 0);
    pilot.steer({ x: Math.sign(sum("x")), y: Math.sign(sum("y")) });
  };
  const skillOf = (code: string) =>
    code === "Space" ? game.content.basicAttack : (game.self.skills[digitOf(code) - 1] ?? "");
  const useSkill = (id: string) => (isAimed(game, id) ? aiming.hold(id) : pilot.useSkill(id));
  const commands: Record<string, () => void> = {
    Space: () => useSkill(skillOf("Space")),
    KeyE: () => pilot.engageNearest(),
    KeyQ: () => quickItem.use(),
    KeyT: () => pilot.targetNextFoe(),
    KeyB: () => panels.toggle("bag"),
    KeyL: () => panels.toggle("quest-log"),
    KeyP: () => panels.toggle("social"),
    KeyH: () => panels.toggle("help"),
    KeyN: () => panels.toggleNetwork(),
    Enter: () => chat.focus(),
    Escape: () => actions.cancel() || trading.cancel() || panels.close() || pilot.clearTarget(),
  };
  for (const [index, key] of ACTION_KEYS.entries())
    commands[`Key${key}`] = () => actions.use(index);

  document.addEventListener("keydown", (event) => {
    const { target } = event;
    const code = event.code === "NumpadEnter" ? "Enter" : event.code;
    if (game.status === "closed" || document.querySelector("dialog[open]")) return;
    const isTyping = target instanceof HTMLInputElement || target instanceof HTMLSelectElement;
    if (isTyping && code === "Escape" && !event.isComposing) target.blur();
    if (event.ctrlKey || event.metaKey || event.altKey || isTyping) return;
    const isControl = target instanceof HTMLButtonElement || target instanceof HTMLAnchorElement;
    const pressesButton = isControl && (code === "Space" || code === "Enter");
    const direction = DIRECTIONS[code];
    const digit = digitOf(code);
    if (pressesButton || !(direction || digit || commands[code])) return;
    event.preventDefault();
    if (direction && !held.has(direction)) {
      held.add(direction);
      steer();
    }
    if (event.repeat) return;
    if (digit && !conversation.choose(digit - 1)) useSkill(skillOf(code));
    commands[code]?.();
  });
  addEventListener("keyup", ({ code }) => {
    const direction = DIRECTIONS[code];
    if (direction && held.delete(direction)) steer();
    aiming.letGo(skillOf(code));
  });
  // A key that is let go in another window would be held for ever.
  addEventListener("blur", () => {
    held.clear();
    aiming.letGo();
    steer();
  });
  // A clicked button would keep the focus, and with it the space bar.
  addEventListener("click", ({ detail }) => {
    const focused = document.activeElement;
    if (detail === 0 || !(focused instanceof HTMLButtonElement) || focused.closest("dialog"))
      return;
    focused.blur();
    focused.closest<HTMLElement>(".panel")?.focus();
  });
}

/**
 * A click or a tap walks or acts. Held down, the player follows the pointer.
 * Where the basic attack is aimed, a mouse shoots with its main button and walks with the other.
 */
export function listenToPointer(
  canvas: HTMLCanvasElement,
  game: Game,
  scene: Scene,
  play: Play,
): void {
  const { pilot, actions, aiming } = play;
  let point: Position = { x: 0, y: 0 };
  /** The other thumb may be on a skill. */
  let following: { pointerId: number; timer: ReturnType<typeof setInterval> } | undefined;
  const walk = () => pilot.walkTo(scene.camera.toWorld(point));
  const stopFollowing = () => {
    clearInterval(following?.timer);
    following = undefined;
  };
  const track = ({ clientX: x, clientY: y, pointerType }: PointerEvent) => {
    point = { x, y };
    scene.pointer = pointerType === "mouse" ? point : undefined;
  };

  // By the second half of a double click, what the first was for may have closed or moved.
  let lastAct: { point: Position; atMs: number } | undefined;
  document.addEventListener("pointerdown", (event) => {
    const { clientX: x, clientY: y, timeStamp, pointerId } = event;
    if (following && following.pointerId !== pointerId) return;
    stopFollowing();
    const isSecondHalf =
      lastAct &&
      timeStamp - lastAct.atMs < DOUBLE_CLICK_MS &&
      distance({ x, y }, lastAct.point) < DOUBLE_CLICK_PIXELS;
    if (isSecondHalf && event.target === canvas) return;
    lastAct = { point: { x, y }, atMs: timeStamp };
    if (event.target !== canvas) return;
    track(event);
    const entity = scene.entityAt(point);
    if (actions.aimAt(scene.camera.toWorld(point), entity)) return;
    const { basicAttack } = game.content;
    const shoots = isAimed(game, basicAttack) && event.button === MAIN_BUTTON;
    const isInTheFight = entity && (isFoe(game, entity) || (isFighter(entity) && entity.team));
    if (entity && !(shoots && isInTheFight)) return pilot.engage(entity);
    lastAct = undefined;
    canvas.setPointerCapture(pointerId);
    if (shoots && scene.pointer) {
      aiming.pointer = scene.camera.toWorld(point);
      aiming.hold(basicAttack);
    } else if (entity && isFoe(game, entity)) {
      aiming.use(basicAttack, () => game.positionOf(entity));
    } else {
      walk();
      following = { pointerId, timer: setInterval(walk, HOLD_MS) };
    }
  });
  canvas.addEventListener("pointermove", (event) => {
    if (event.pointerType === "mouse" || event.pointerId === following?.pointerId) track(event);
  });
  canvas.addEventListener("pointerleave", () => {
    scene.pointer = undefined;
  });
  for (const name of ["pointerup", "pointercancel"] as const) {
    addEventListener(name, ({ pointerId, pointerType }) => {
      if (pointerId === following?.pointerId) stopFollowing();
      if (pointerType === "mouse") aiming.letGo(game.content.basicAttack);
    });
  }
  addEventListener("blur", stopFollowing);
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
}
