/** A trade with another player: both offers, and the bag to offer from. */
import type { Game, OfferedStack, OpenTrade, TradeOffer } from "@truetick/sdk";
import { button, byId, element, fill, setText, whenChanged } from "../../dom.js";
import type { Art } from "../art.js";
import { itemName, tradeEndText } from "../words.js";
import type { Notices } from "./notices.js";
import type { Panels } from "./panels.js";

/** A click that was meant for the old offer must not confirm the new one. */
const LOOK_AGAIN_MS = 1500;

type Goods = Pick<TradeOffer, "items" | "gold">;

export class TradeWindow {
  private readonly window = byId("exchange");
  private readonly gold = byId<HTMLInputElement>("exchange-gold");
  private readonly confirm = byId<HTMLButtonElement>("exchange-confirm");
  private shown: OpenTrade | undefined;
  private changedAtMs = Number.NEGATIVE_INFINITY;
  private wasTakenBack = false;
  /** The newest offer sent, until it is answered: a quick second click builds on it. */
  private sent: Goods | undefined;
  private refusals = 0;
  private readonly redrawMine = whenChanged(() => this.drawMine());
  private readonly redrawTheirs = whenChanged(() => this.drawTheirs());
  private readonly redrawBag = whenChanged(() => this.drawBag());

  constructor(
    private readonly game: Game,
    private readonly art: Art,
    private readonly panels: Panels,
    private readonly notices: Notices,
  ) {
    this.gold.addEventListener("change", () => this.offer({ gold: wholeNumberIn(this.gold) }));
    this.confirm.addEventListener("click", () => {
      if (this.shown && !this.sent) notices.report(game.confirmTrade(this.shown.revision));
    });
    byId("exchange-cancel").addEventListener("click", () => game.cancelTrade());
    game.on("trade_ended", ({ reason }) =>
      notices.toast(reason === "completed" ? "good" : "", tradeEndText(reason)),
    );
  }

  refresh(): void {
    const { trade, inventory } = this.game.self;
    const before = this.shown?.partnerId === trade?.partnerId ? this.shown : undefined;
    this.shown = trade;
    this.window.hidden = !trade;
    if (!trade) return;
    if (!before) {
      this.panels.closeAll();
      this.wasTakenBack = false;
      this.gold.value = "";
    } else if (before.revision !== trade.revision) {
      this.changedAtMs = performance.now();
      this.wasTakenBack ||= before.mine.confirmed || before.theirs.confirmed;
    }
    if (trade.mine.confirmed || trade.theirs.confirmed) this.wasTakenBack = false;
    this.redrawMine(goodsKey(trade.mine), this.refusals);
    this.redrawTheirs(goodsKey(trade.theirs), trade.partnerName);
    this.redrawBag(inventory);
    this.drawStatus(trade);
  }

  private get mine(): Goods {
    return this.sent ?? this.shown?.mine ?? { items: [], gold: 0 };
  }

  private async offer(change: Partial<Goods>): Promise<void> {
    const goods = { ...this.mine, ...change };
    this.sent = goods;
    const lines = goods.items.map(({ itemId, quantity }) => ({ itemId, quantity }));
    const { success } = await this.notices.report(this.game.offerInTrade(lines, goods.gold));
    if (!success) this.refusals += 1;
    if (this.sent === goods) this.sent = undefined;
  }

  private offerStack({ itemId, templateId }: OfferedStack, quantity: number): void {
    const { items } = this.mine;
    const index = items.findIndex((it) => it.itemId === itemId);
    const lines = quantity > 0 ? [{ itemId, templateId, quantity }] : [];
    this.offer({ items: items.toSpliced(index < 0 ? items.length : index, 1, ...lines) });
  }

  private line({ templateId }: OfferedStack, amount: HTMLElement): HTMLElement {
    const name = itemName(this.game, templateId);
    const icon = this.art.icon("item", templateId, name);
    return element("li", "", icon, element("span", "", name), amount);
  }

  private drawMine(): void {
    const { items, gold } = this.shown?.mine ?? this.mine;
    const rows = items.map((stack) => {
      const input = element("input", "");
      Object.assign(input, { type: "number", min: 0, value: stack.quantity });
      input.ariaLabel = `How many ${itemName(this.game, stack.templateId)}`;
      input.addEventListener("change", () => this.offerStack(stack, wholeNumberIn(input)));
      return this.line(stack, input);
    });
    fill(byId("exchange-mine-items"), ...rows);
    this.gold.value = gold ? String(gold) : "";
  }

  private drawTheirs(): void {
    if (!this.shown) return;
    const { theirs, partnerName } = this.shown;
    const rows = theirs.items.map((it) => this.line(it, element("b", "", `× ${it.quantity}`)));
    fill(byId("exchange-theirs-items"), ...rows);
    setText(byId("exchange-their-gold"), String(theirs.gold));
    setText(byId("exchange-partner"), partnerName);
  }

  private drawBag(): void {
    const cells = this.game.self.inventory.map((stack) => {
      const name = itemName(this.game, stack.templateId);
      const addOne = () => {
        const offered = this.mine.items.find((it) => it.itemId === stack.itemId)?.quantity ?? 0;
        if (offered < stack.quantity) this.offerStack(stack, offered + 1);
      };
      const cell = button(
        "slot",
        addOne,
        this.art.icon("item", stack.templateId, name),
        stack.quantity > 1 && element("span", "count", String(stack.quantity)),
      );
      cell.title = cell.ariaLabel = `Offer ${name}`;
      return cell;
    });
    fill(byId("exchange-bag"), ...cells);
  }

  private drawStatus({ mine, theirs }: OpenTrade): void {
    const isFresh = performance.now() - this.changedAtMs < LOOK_AGAIN_MS;
    for (const [side, { confirmed }] of Object.entries({ mine, theirs })) {
      byId(`exchange-${side}`).classList.toggle("confirmed", confirmed);
      setText(byId(`exchange-${side}-state`), confirmed ? "✓ Confirmed" : "Not confirmed");
    }
    this.window.classList.toggle("changed", isFresh || this.wasTakenBack);
    this.confirm.disabled = isFresh || mine.confirmed || this.sent !== undefined;
    setText(byId("exchange-purse"), `You have ${this.game.self.gold} gold`);
    let status = "Nothing changes hands until both confirm.";
    if (mine.confirmed) status = "Waiting for them to confirm.";
    if (isFresh) status = "The offer changed.";
    if (this.wasTakenBack) status = "The offer changed. Both must confirm again.";
    setText(byId("exchange-status"), status);
  }
}

const goodsKey = ({ items, gold }: Goods) => JSON.stringify([items, gold]);

const wholeNumberIn = ({ valueAsNumber }: HTMLInputElement) =>
  Math.min(Math.max(Math.floor(valueAsNumber) || 0, 0), Number.MAX_SAFE_INTEGER);
