/** What someone says to the player, and the answers on offer. It closes when they part. */
import type { Game, GameEvents, Position } from "@truetick/sdk";
import { button, byId, element, fill, setText } from "../../dom.js";
import { distance } from "../../geometry.js";
import type { Art } from "../art.js";
import type { Pilot } from "../play/pilot.js";
import type { Panels } from "./panels.js";

/** How far beyond reach a conversation carries. */
export const EARSHOT_UNITS = 3;

interface Talk {
  npcId: string;
  tickId: number;
  text: string;
  choices: string[];
  /** Where the speaker stood. A script's may be far off, or nowhere: then where the player did. */
  place: Position;
  reach: number;
}

export class Dialogue {
  private talk: Talk | undefined;

  constructor(
    private readonly game: Game,
    private readonly art: Art,
    private readonly pilot: Pilot,
    private readonly panels: Panels,
  ) {
    game.on("dialogue", (said) => this.show(said));
    byId("trade").addEventListener("click", () => {
      if (this.talk) pilot.interact(this.talk.npcId, "trade");
    });
  }

  /** False when no such answer is on the screen. */
  choose(index: number): boolean {
    const { talk, panels } = this;
    if (!talk || !panels.isOpen("dialogue") || index >= talk.choices.length) return false;
    panels.close("dialogue");
    this.pilot.choose(talk.npcId, index);
    return true;
  }

  refresh(): void {
    const { talk, game } = this;
    if (!talk) return;
    const place = game.entities.get(talk.npcId)?.position ?? talk.place;
    if (distance(place, game.player.position) > talk.reach + EARSHOT_UNITS) {
      this.panels.close("dialogue");
    }
  }

  private show({ npcId, name, text: latest, choices = [] }: GameEvents["dialogue"][0]): void {
    const { game, talk } = this;
    const { tickId } = game;
    // A script speaks in the same tick as the usual line, which may have been a quest's.
    const goesOn = talk?.npcId === npcId && talk.tickId === tickId;
    const text = [goesOn && talk.text, latest].filter(Boolean).join("\n");
    const speaker = game.entities.get(npcId);
    const place = (speaker ?? game.player).position;
    const reach = Math.max(game.content.interactRange, distance(place, game.player.position));
    this.talk = { npcId, tickId, text, choices, place, reach };

    const answer = (choice: string, index: number) => {
      const node = button("", () => this.choose(index), element("kbd", "", `${index + 1}`), choice);
      node.ariaLabel = choice;
      return node;
    };
    fill(byId("speaker-portrait"), speaker && this.art.portrait(speaker));
    setText(byId("speaker"), name);
    setText(byId("speech"), text);
    fill(byId("choices"), ...choices.map(answer));
    byId("trade").hidden = !speaker?.interactions?.includes("trade");
    this.panels.open("dialogue");
  }
}
