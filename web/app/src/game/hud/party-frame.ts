/** The rest of the party, under the player's own frame. */
import type { Game, Member } from "@truetick/sdk";
import { button, byId, element, fill, setMeter, whenChanged } from "../../dom.js";
import type { Pilot } from "../play/pilot.js";
import type { Panels } from "./panels.js";

export function showParty(game: Game, pilot: Pilot, panels: Panels) {
  const meters = new Map<string, HTMLElement>();

  function row({ playerId, name, rank }: Member) {
    const meter = element("span", "meter health");
    meters.set(playerId, meter);
    const select = () => {
      const entity = game.entities.get(playerId);
      if (entity) pilot.engage(entity);
      else panels.open("social");
    };
    return button(rank, select, element("bdi", "", name), meter);
  }

  const drawRows = whenChanged(() => {
    const others = game.party?.members.filter(({ playerId }) => playerId !== game.player.id) ?? [];
    meters.clear();
    fill(byId("party"), ...others.map(row));
    byId("party").hidden = others.length === 0;
  });

  return {
    refresh() {
      drawRows(game.party);
      for (const [id, meter] of meters) {
        // The server shows only what is in view, a party's health too.
        const { health = 0, maxHealth = 0 } = game.entities.get(id) ?? {};
        setMeter(meter, health, maxHealth, maxHealth ? `${health} / ${maxHealth}` : "Out of sight");
      }
    },
  };
}
