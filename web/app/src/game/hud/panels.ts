import { byId } from "../../dom.js";

type PanelId = "bag" | "quest-log" | "social" | "help" | "shop" | "dialogue" | "network";

/** These take the same place on the screen. */
const EXCLUSIVE: PanelId[] = ["bag", "quest-log", "social", "help", "shop", "dialogue"];

/** Opens and closes the panels. A button with `data-panel` toggles the one that it names. */
export class Panels {
  constructor() {
    for (const node of document.querySelectorAll<HTMLElement>("[data-panel]")) {
      node.addEventListener("click", () => this.toggle(node.dataset.panel as PanelId));
    }
  }

  isOpen(id: PanelId): boolean {
    return !byId(id).hidden;
  }

  open(id: PanelId): void {
    if (EXCLUSIVE.includes(id)) this.closeAll();
    byId(id).hidden = false;
  }

  close(id: PanelId): void {
    byId(id).hidden = true;
  }

  toggle(id: PanelId): void {
    if (this.isOpen(id)) this.close(id);
    else this.open(id);
  }

  /** Whether any was open. */
  closeAll(): boolean {
    const open = EXCLUSIVE.filter((id) => this.isOpen(id));
    for (const id of open) this.close(id);
    return open.length > 0;
  }
}
