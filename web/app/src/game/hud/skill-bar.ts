import type { Game, InventoryStack } from "@truetick/sdk";
import { button, byId, element, fill, setText, whenChanged } from "../../dom.js";
import type { Art } from "../art.js";
import type { Pilot } from "../play/pilot.js";
import { itemName } from "../words.js";

interface Slot {
  cooldownId: string;
  mana: number;
  node: HTMLElement;
  timer: HTMLElement;
  /** The longest wait seen since it was last ready, which the shade is a share of. */
  fullMs: number;
}

/** The known skills, and the bag's first usable item. */
export class SkillBar {
  private slots: Slot[] = [];
  private readonly rebuild = whenChanged(() => this.build());

  constructor(
    private readonly game: Game,
    private readonly art: Art,
    private readonly pilot: Pilot,
  ) {}

  useSlot(index: number): void {
    const skillId = this.game.self.skills[index];
    if (skillId) this.pilot.useSkill(skillId);
  }

  useItem(): void {
    const { item } = this;
    if (item) this.pilot.report(this.game.inventory("use", item.itemId));
  }

  refresh(): void {
    const { self, content, player } = this.game;
    this.rebuild(self.skills.join(), content, this.item?.templateId, this.item?.quantity);
    for (const { node, mana } of this.slots)
      node.classList.toggle("drained", mana > (player.mana ?? 0));
  }

  animate(): void {
    for (const slot of this.slots) {
      const leftMs = this.game.cooldownMs(slot.cooldownId);
      if (leftMs === 0 && slot.fullMs === 0) continue;
      slot.fullMs = leftMs && Math.max(slot.fullMs, leftMs);
      slot.node.style.setProperty("--cooling", String(leftMs && leftMs / slot.fullMs));
      const seconds =
        leftMs > 3000 ? Math.ceil(leftMs / 1000) : (Math.ceil(leftMs / 100) / 10).toFixed(1);
      setText(slot.timer, leftMs ? String(seconds) : "");
    }
  }

  private get item(): InventoryStack | undefined {
    const { self, content } = this.game;
    return self.inventory.find(({ templateId }) => content.items[templateId]?.usable);
  }

  private build(): void {
    const { game, art, item } = this;
    this.slots = [];
    game.self.skills.forEach((id, index) => {
      const skill = game.content.skills[id];
      if (!skill) return;
      const icon = art.icon("skill", id, skill.name);
      const node = this.add(id, skill.mana, skill.name, () => this.useSlot(index), icon);
      node.title = `${skill.name}: ${skill.description}${skill.mana ? ` ${skill.mana} mana.` : ""}`;
      if (index < 9) node.append(element("kbd", "", String(index + 1)));
      if (skill.mana) node.append(element("span", "count cost", String(skill.mana)));
    });
    if (item) {
      const name = itemName(game, item.templateId);
      const icon = art.icon("item", item.templateId, name);
      const node = this.add(item.templateId, 0, name, () => this.useItem(), icon);
      node.title = `${name}: ${game.content.items[item.templateId]?.description}`;
      node.append(element("kbd", "", "Q"), element("span", "count", String(item.quantity)));
    }
    fill(byId("skills"), ...this.slots.map(({ node }) => node));
  }

  private add(cooldownId: string, mana: number, name: string, use: () => void, icon: HTMLElement) {
    const timer = element("span", "timer");
    const node = button("slot", use, icon, timer);
    node.ariaLabel = name;
    this.slots.push({ cooldownId, mana, node, timer, fullMs: 0 });
    return node;
  }
}
