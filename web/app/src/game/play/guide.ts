/** Works out from any world's quests what the player might do next, and where. */
import type { Entity, Game, Position, QuestEntry, QuestInfo } from "@truetick/sdk";
import { byDistance } from "../../geometry.js";
import { creatureName, objectiveText } from "../words.js";

export interface Step {
  title: string;
  text: string;
  /** How to do it, for a newcomer. */
  advice?: string;
  place?: Position;
  /** What is to be fought, gathered or talked to. */
  templateIds: string[];
}

export class Guide {
  step: Step | undefined;
  private readonly marks = new Map<string, string>();
  /** Where each kind of creature or resource was last seen. */
  private readonly places = new Map<string, Position>();

  constructor(private readonly game: Game) {
    game.on("tick", () => this.update());
    game.on("world", () => this.places.clear());
    this.update();
  }

  /** `!` offers a quest, `?` takes one in, and `▼` is wanted for one. */
  markOf({ templateId = "", state }: Entity): string | undefined {
    if (state === "depleted" || state === "dead") return undefined;
    const isWanted = this.step?.templateIds.includes(templateId);
    return this.marks.get(templateId) ?? (isWanted ? "▼" : undefined);
  }

  private update(): void {
    const { game } = this;
    const farthestFirst = byDistance(game.player.position, game.entities.values()).reverse();
    for (const { templateId, position, state } of farthestFirst) {
      if (templateId && state !== "dead" && state !== "depleted") {
        this.places.set(templateId, position);
      }
    }

    const offered = this.offeredQuests();
    const open = game.self.quests.filter(({ status }) => status !== "completed");
    this.marks.clear();
    for (const { giver } of offered) this.marks.set(giver, "!");
    for (const { questId, status } of open) {
      const turnIn = game.content.quests[questId]?.turnIn;
      if (status === "ready" && turnIn) this.marks.set(turnIn, "?");
    }
    const step = (open[0] && this.stepOf(open[0])) ?? (offered[0] && this.invitation(offered[0]));
    if (step) step.place ??= step.templateIds.map((id) => this.places.get(id)).find(Boolean);
    this.step = step;
  }

  private offeredQuests(): QuestInfo[] {
    const { self, content, player } = this.game;
    const statusOf = (id: string) => self.quests.find(({ questId }) => questId === id)?.status;
    return Object.entries(content.quests)
      .filter(([id, quest]) => !statusOf(id) && (player.level ?? 1) >= quest.minLevel)
      .filter(([, quest]) => quest.requires.every((id) => statusOf(id) === "completed"))
      .map(([, quest]) => quest);
  }

  private invitation({ giver }: QuestInfo): Step {
    const name = creatureName(this.game, giver);
    return {
      title: this.game.self.quests.length === 0 ? "Your first quest" : "A new quest",
      text: `Talk to ${name}`,
      advice: `${name} has work for you. Look for the golden mark, and click or tap.`,
      templateIds: [giver],
    };
  }

  private stepOf(entry: QuestEntry): Step | undefined {
    const { game } = this;
    const quest = game.content.quests[entry.questId];
    if (!quest) return undefined;
    const index = entry.objectives.findIndex(({ current, target }) => current < target);
    const objective = quest.objectives[index];
    if (!objective) {
      const { turnIn = quest.giver } = quest;
      const text = `Return to ${creatureName(game, turnIn)}`;
      return { title: quest.name, text, templateIds: [turnIn] };
    }
    const count =
      objective.count > 1 ? ` ${entry.objectives[index]?.current}/${objective.count}` : "";
    const step = {
      title: quest.name,
      text: objectiveText(game, objective) + count,
      advice: quest.description,
    };
    if (objective.type === "reach") {
      const region = game.map.regions.find(({ id }) => id === objective.id);
      const place = region && { x: region.x + region.width / 2, y: region.y + region.height / 2 };
      return { ...step, place, templateIds: [] };
    }
    if (objective.type !== "gather") return { ...step, templateIds: [objective.id] };
    const sources = Object.entries(game.content.resources).filter(
      ([, it]) => it.item === objective.id,
    );
    return { ...step, templateIds: sources.map(([id]) => id) };
  }
}
