/** The quest log, and the next step that is always on the screen. */
import type { Game, QuestEntry } from "@truetick/sdk";
import { byId, element, fill, setText, whenChanged } from "../../dom.js";
import type { Art } from "../art.js";
import type { Guide } from "../play/guide.js";
import { creatureName, itemName, objectiveText } from "../words.js";

export function showQuests(game: Game, art: Art, guide: Guide) {
  function entryOf({ questId, status, objectives }: QuestEntry) {
    const quest = game.content.quests[questId];
    if (!quest) return undefined;
    if (status === "completed") return element("p", "faint", `✓ ${quest.name}`);
    const lines = quest.objectives.map((objective, index) => {
      const current = objectives[index]?.current ?? 0;
      const text = `${objectiveText(game, objective)} ${current}/${objective.count}`;
      return element("li", current >= objective.count ? "good" : "", text);
    });
    if (status === "ready" && quest.turnIn) {
      lines.push(element("li", "", `Return to ${creatureName(game, quest.turnIn)}`));
    }
    const rewards = quest.rewardItems.map(({ id, quantity }) => {
      const name = itemName(game, id);
      return element("span", "chip", art.icon("item", id, name), `${quantity} ${name}`);
    });
    const experience = element("span", "chip", `${quest.rewardExperience} experience`);
    return element(
      "article",
      "",
      element("h3", "", quest.name),
      element("p", "faint", quest.description),
      element("ul", "", ...lines),
      element("div", "chips", experience, ...rewards),
    );
  }

  const drawLog = whenChanged(() => {
    const isDone = ({ status }: QuestEntry) => Number(status === "completed");
    const entries = game.self.quests.toSorted((a, b) => isDone(a) - isDone(b)).map(entryOf);
    const none = element("p", "faint", "No quests yet. Look for someone with a ! overhead.");
    fill(byId("quests"), ...entries, entries.length === 0 && none);
  });

  return {
    refresh() {
      drawLog(game.self.quests, game.content);
      const { step } = guide;
      byId("tracker").hidden = !step;
      setText(byId("tracker-title"), step?.title ?? "");
      setText(byId("tracker-text"), step?.text ?? "");
      setText(byId("tracker-advice"), step?.advice ?? "");
    },
  };
}
