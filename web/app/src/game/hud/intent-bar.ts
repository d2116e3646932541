/** A button for each of the world's own intents that a click can fill in. */
import type { Entity, Game, Position } from "@truetick/sdk";
import { button, byId, element, fill, setText, whenChanged } from "../../dom.js";
import { type Aim, aimOf, argumentsOf } from "../play/aim.js";
import type { Pilot } from "../play/pilot.js";
import { sentenceCase } from "../words.js";

export const INTENT_KEYS = ["F", "G", "R", "C"];

interface Slot {
  name: string;
  aim: Aim;
  cooldownMs: number;
  node: HTMLElement;
}

export class IntentBar {
  private slots: Slot[] = [];
  /** The one that waits for a click on the world. */
  private aiming: Slot | undefined;
  private readonly rebuild = whenChanged(() => this.build());

  constructor(
    private readonly game: Game,
    private readonly pilot: Pilot,
  ) {}

  useSlot(index: number): void {
    const slot = this.slots[index];
    if (!slot) return;
    const isDone = slot === this.aiming || this.send(slot, this.pilot.target?.id, undefined);
    this.setAiming(isDone ? undefined : slot);
  }

  /** Whether the click was taken. One that misses what is needed gives up. */
  aimAt(place: Position, entity: Entity | undefined): boolean {
    const slot = this.aiming;
    if (!slot) return false;
    const { target } = this.pilot;
    this.send(slot, (slot.aim.needsPlace ? (target ?? entity) : entity)?.id, place);
    return this.cancel();
  }

  /** Whether one was waiting for a click. */
  cancel(): boolean {
    const wasAiming = this.aiming !== undefined;
    this.setAiming(undefined);
    return wasAiming;
  }

  refresh(): void {
    this.rebuild(this.game.content);
  }

  animate(): void {
    for (const { name, cooldownMs, node } of this.slots) {
      const share = cooldownMs && this.game.cooldownMs(name) / cooldownMs;
      node.style.setProperty("--cooling", String(share));
    }
  }

  private send({ name, aim }: Slot, targetId?: string, place?: Position): boolean {
    const values = argumentsOf(aim, targetId, place);
    if (values) this.pilot.report(this.game.custom(name, values));
    return values !== undefined;
  }

  private setAiming(slot: Slot | undefined): void {
    this.aiming = slot;
    for (const it of this.slots) it.node.ariaPressed = String(it === slot);
    document.body.classList.toggle("aiming", slot !== undefined);
    byId("aim").hidden = !slot;
    setText(byId("aim"), slot?.aim.needsPlace ? "Choose a place" : "Choose a target");
  }

  private build(): void {
    const { content, tickMs } = this.game;
    this.slots = [];
    for (const [name, intent] of Object.entries(content.intents)) {
      const aim = aimOf(intent);
      if (!aim) continue;
      const index = this.slots.length;
      const key = INTENT_KEYS[index];
      const label = sentenceCase(name);
      const node = button(
        "",
        () => this.useSlot(index),
        label,
        " ",
        key && element("kbd", "", key),
      );
      node.ariaLabel = label;
      this.slots.push({ name, aim, cooldownMs: intent.cooldownTicks * tickMs, node });
    }
    fill(byId("intents"), ...this.slots.map(({ node }) => node));
    for (const node of document.querySelectorAll<HTMLElement>(".with-intents")) {
      node.hidden = this.slots.length === 0;
    }
    this.setAiming(this.slots.find(({ name }) => name === this.aiming?.name));
  }
}
