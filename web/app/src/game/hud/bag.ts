import type { Game, ItemInfo } from "@truetick/sdk";
import { button, byId, element, fill, whenChanged } from "../../dom.js";
import type { Art } from "../art.js";
import type { Pilot } from "../play/pilot.js";
import { itemName, sentenceCase } from "../words.js";

interface Held {
  itemId: string;
  templateId: string;
  /** Absent when it is worn. */
  quantity?: number;
}

const BONUS_WORDS: Record<string, string> = {
  maxHealth: " health",
  maxMana: " mana",
  power: " power",
  armour: " armour",
  critPercent: "% critical",
  speedPercent: "% speed",
};

/** What wearing an item gives and needs, or nothing. */
export function gearText({ bonus = {}, minLevel = 1 }: ItemInfo): string {
  const parts = Object.entries(bonus).map(
    ([name, amount]) => `${amount > 0 ? "+" : ""}${amount}${BONUS_WORDS[name] ?? ` ${name}`}`,
  );
  return [...parts, ...(minLevel > 1 ? [`needs level ${minLevel}`] : [])].join(", ");
}

/** The inventory, what is worn, and the chosen item's details. */
export class Bag {
  private chosenId: string | undefined;
  private readonly redraw = whenChanged(() => this.draw());

  constructor(
    private readonly game: Game,
    private readonly art: Art,
    private readonly pilot: Pilot,
  ) {}

  refresh(): void {
    const { inventory, equipment, gold, stats, owed } = this.game.self;
    this.redraw(inventory, equipment, gold, stats, owed, this.game.content);
  }

  private draw(): void {
    const { self, content } = this.game;
    const slotNames = new Set(Object.values(content.items).flatMap(({ slot }) => slot ?? []));
    const worn = [...slotNames]
      .sort()
      .map((name) => element("div", "worn", this.cell(self.equipment[name]), sentenceCase(name)));
    const { power, armour, critPercent } = self.stats;
    const figures = { Gold: self.gold, Power: power, Armour: armour, Critical: `${critPercent}%` };
    const rows = Object.entries(figures).flatMap(([name, value]) => [
      element("dt", "", name),
      element("dd", "", String(value)),
    ]);
    fill(byId("equipment"), ...worn, element("dl", "figures", ...rows));

    const bySlot = new Map(self.inventory.map((stack) => [stack.slot, stack]));
    const cells = Array.from({ length: content.bagSlots }, (_, targetSlot) => {
      const cell = this.cell(bySlot.get(targetSlot));
      cell.addEventListener("dragover", (event) => event.preventDefault());
      cell.addEventListener("drop", (event) => {
        event.preventDefault();
        const held = this.find(event.dataTransfer?.getData("text/plain"));
        const subAction = held?.quantity ? "move" : "unequip";
        if (held) this.pilot.report(this.game.inventory(subAction, held.itemId, { targetSlot }));
      });
      return cell;
    });
    fill(byId("inventory"), ...cells);
    this.drawDetails();
  }

  private find(id: string | undefined): Held | undefined {
    const { inventory, equipment } = this.game.self;
    return [...inventory, ...Object.values(equipment)].find(({ itemId }) => itemId === id);
  }

  private cell(held: Held | undefined): HTMLElement {
    if (!held) return element("div", "slot empty");
    const name = itemName(this.game, held.templateId);
    const choose = () => {
      this.chosenId = held.itemId;
      byId("bag").querySelector(".chosen")?.classList.remove("chosen");
      cell.classList.add("chosen");
      this.drawDetails();
    };
    const cell = button(
      held.itemId === this.chosenId ? "slot chosen" : "slot",
      choose,
      this.art.icon("item", held.templateId, name),
      (held.quantity ?? 1) > 1 && element("span", "count", String(held.quantity)),
    );
    cell.title = cell.ariaLabel = name;
    cell.draggable = true;
    cell.addEventListener("dragstart", (event) => {
      event.dataTransfer?.setData("text/plain", held.itemId);
    });
    return cell;
  }

  private drawDetails(): void {
    const { game } = this;
    const held = this.find(this.chosenId);
    const item = held && game.content.items[held.templateId];
    if (!held || !item) {
      const owed = game.self.owed.map(({ id, quantity }) => `${quantity} ${itemName(game, id)}`);
      const text = owed.length
        ? `Make room to receive ${owed.join(", ")}.`
        : "Choose an item to use it, wear it or drop it.";
      fill(byId("item"), element("p", "faint", text));
      return;
    }
    const action = (subAction: "equip" | "unequip" | "use" | "drop") =>
      button(
        subAction === "drop" ? "" : "primary",
        () => this.pilot.report(game.inventory(subAction, held.itemId)),
        sentenceCase(subAction),
      );
    const actions = held.quantity
      ? [item.slot !== undefined && action("equip"), item.usable && action("use"), action("drop")]
      : [action("unequip")];
    fill(
      byId("item"),
      element("h3", "", item.name),
      element("p", "faint", item.description, " ", element("span", "good", gearText(item))),
      element("div", "actions", ...actions),
    );
  }
}
