import type { Game } from "@truetick/sdk";
import { byId, element } from "../../dom.js";
import { messageOf, refusalText } from "../words.js";

const MAX_LINES = 100;

export class Chat {
  private readonly log = byId("chat-log");
  private readonly input = byId<HTMLInputElement>("chat-input");

  constructor(game: Game) {
    // In a `bdi`, right-to-left text cannot rearrange the rest of the line.
    const words = (className: string, text: string) => element("bdi", className, text);
    game.on("chat", ({ name, message }) =>
      this.add("", words("who", name), " ", words("", message)),
    );
    game.on("player_join", ({ name }) => this.add("faint", words("", name), " has arrived."));
    game.on("custom", ({ data }) => {
      const text = messageOf(data);
      if (text) this.add("good", words("", text));
    });
    game.on("fault", ({ code }) => this.add("faint", refusalText(code)));

    this.input.addEventListener("keydown", (event) => {
      if (event.isComposing || (event.key !== "Enter" && event.key !== "Escape")) return;
      const message = this.input.value.trim();
      if (event.key === "Enter" && message && !game.chat(message)) {
        this.add("faint", "Not sent: you are offline.");
        return;
      }
      this.input.value = "";
      this.input.blur();
    });
    byId("chat-button").addEventListener("click", () => this.focus());
  }

  focus(): void {
    this.input.focus();
  }

  private add(className: string, ...parts: (Node | string)[]): void {
    this.log.append(element("p", className, ...parts));
    if (this.log.childElementCount > MAX_LINES) this.log.firstElementChild?.remove();
    this.log.scrollTop = this.log.scrollHeight;
  }
}
