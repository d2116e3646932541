/** The player's frame, and the target's. */
import type { Entity, Game } from "@truetick/sdk";
import { byId, element, fill, setMeter, setText, whenChanged } from "../../dom.js";
import type { Art } from "../art.js";
import { isFoe, type Pilot } from "../play/pilot.js";
import { fieldTexts, itemName, sentenceCase } from "../words.js";

export function showVitals(game: Game, art: Art, pilot: Pilot) {
  const effectNames = ({ effects = [] }: Entity) =>
    effects.map((id) => game.content.effects[id]?.name ?? sentenceCase(id));

  const drawPlayer = whenChanged(() => {
    const { player, self, content } = game;
    const { health = 0, maxHealth = 0, mana = 0, maxMana = 0, level = 1 } = player;
    setText(byId("name"), player.name);
    setText(byId("level"), `Level ${level}`);
    setMeter(byId("health"), health, maxHealth, `${health} / ${maxHealth}`);
    setMeter(byId("mana"), mana, maxMana, `${mana} / ${maxMana}`);
    const floor = content.levelExperience[level - 2] ?? 0;
    const ceiling = content.levelExperience[level - 1] ?? self.experience;
    setMeter(byId("experience"), self.experience - floor, ceiling - floor, "");
    byId("experience").title = `${self.experience} / ${ceiling} experience`;
    fill(byId("effects"), ...effectNames(player).map((name) => element("span", "chip", name)));
    const fields = fieldTexts({ ...player.fields, ...self.fields });
    fill(
      byId("fields"),
      ...fields.map((text) => element("span", "chip", element("bdi", "", text))),
    );
  });

  const drawPortrait = whenChanged(() => {
    if (pilot.target) fill(byId("target-portrait"), art.portrait(pilot.target));
  });

  const drawTarget = whenChanged(() => {
    const { target } = pilot;
    byId("target").hidden = !target;
    if (!target) return;
    const { health = 0, maxHealth = 0 } = target;
    const fights = isFoe(target) || target.kind === "player";
    setText(byId("target-name"), target.name);
    setText(byId("target-level"), fights ? `Level ${target.level}` : "");
    byId("target-health").hidden = !fights;
    setMeter(byId("target-health"), health, maxHealth, `${health} / ${maxHealth}`);
    const notes = [
      target.status,
      target.remaining !== undefined && `${target.remaining} left`,
      ...(target.items ?? []).map(({ id, quantity }) => `${quantity} ${itemName(game, id)}`),
      ...effectNames(target),
      ...fieldTexts(target.fields),
    ];
    setText(byId("target-notes"), notes.filter(Boolean).join(" · "));
  });

  const drawIdentity = whenChanged(() => {
    fill(byId("portrait"), art.portrait(game.player));
    document.title = `${game.player.name} in ${game.content.name}`;
  });

  return {
    refresh() {
      drawIdentity();
      drawPlayer(game.player, game.self);
      drawPortrait(pilot.target?.id, pilot.target?.state === "depleted");
      drawTarget(pilot.target);
    },
  };
}
