/** A shop, which closes when the player walks away. */
import type { Game, Outcome, ShopOffer } from "@truetick/sdk";
import { button, byId, element, fill, setText, whenChanged } from "../../dom.js";
import { distance } from "../../geometry.js";
import type { Art } from "../art.js";
import type { Pilot } from "../play/pilot.js";
import { itemName } from "../words.js";
import { gearText } from "./bag.js";
import { EARSHOT_UNITS } from "./dialogue.js";
import type { Panels } from "./panels.js";

const GOLD = "gold";

export function showShop(game: Game, art: Art, pilot: Pilot, panels: Panels) {
  let npcId = "";
  let offers: ShopOffer[] = [];

  game.on("shop", (shop) => {
    ({ npcId, offers } = shop);
    setText(byId("shop-name"), shop.name);
    refresh();
    if (!panels.isOpen("shop")) panels.open("shop");
  });
  game.on("world", () => panels.isOpen("shop") && game.interact(npcId, "trade"));

  async function deal(answer: Promise<Outcome>): Promise<void> {
    const { reason } = await pilot.report(answer);
    if (reason === "price_changed" || reason === "out_of_stock") game.interact(npcId, "trade");
  }

  function row(itemId: string, note: string, action: HTMLButtonElement, verb: string) {
    const name = itemName(game, itemId);
    action.ariaLabel = `${verb} ${name}`;
    const words = element("div", "", element("b", "", name), element("small", "faint", note));
    return element("li", "", art.icon("item", itemId, name), words, action);
  }

  function buyRow({ itemId, price, stock }: ShopOffer) {
    const item = game.content.items[itemId];
    const buy = () => deal(game.buy(npcId, { itemId, maxPrice: price }));
    const action = button("primary", buy, stock === 0 ? "Sold out" : `${price} ${GOLD}`);
    action.disabled = stock === 0 || price > game.self.gold;
    const note = [item && (gearText(item) || item.description), stock && `${stock} left`];
    return row(itemId, note.filter(Boolean).join(" · "), action, "Buy");
  }

  function sellRows() {
    const counts = new Map<string, number>();
    for (const { templateId, quantity } of game.self.inventory) {
      counts.set(templateId, (counts.get(templateId) ?? 0) + quantity);
    }
    return [...counts].flatMap(([itemId, count]) => {
      const offer = offers.find((it) => it.itemId === itemId);
      const minPrice = offer?.sellPrice ?? game.content.items[itemId]?.value;
      if (!minPrice) return [];
      const sell = () => deal(game.sell(npcId, { itemId, minPrice }));
      return row(itemId, `You have ${count}`, button("", sell, `${minPrice} ${GOLD}`), "Sell");
    });
  }

  const drawShop = whenChanged(() => {
    setText(byId("purse"), `${game.self.gold} ${GOLD}`);
    fill(byId("offers"), ...offers.map(buyRow));
    const sellable = sellRows();
    fill(
      byId("sellable"),
      ...sellable,
      !sellable.length && element("li", "faint", "Nothing to sell."),
    );
  });

  function refresh(): void {
    drawShop(offers, game.self.inventory, game.self.gold);
    const npc = game.entities.get(npcId);
    const gap = npc ? distance(npc.position, game.player.position) : Number.POSITIVE_INFINITY;
    if (gap > game.content.interactRange + EARSHOT_UNITS) panels.close("shop");
  }

  return { refresh };
}
