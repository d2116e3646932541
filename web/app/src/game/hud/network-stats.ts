import type { Game } from "@truetick/sdk";
import { byId, element, fill } from "../../dom.js";

export function showNetworkStats(game: Game) {
  const panel = byId("network");
  return {
    refresh() {
      if (panel.hidden) return;
      const { roundTripMs, bytesPerSecond, predictionError, hashesChecked, desyncs } = game.stats;
      const figures = {
        Tick: String(game.tickId),
        Hash: game.stateHash,
        "Round trip": roundTripMs === undefined ? "…" : `${Math.round(roundTripMs)} ms`,
        Received: `${Math.round(bytesPerSecond)} B/s`,
        "Prediction error": `${predictionError.toFixed(2)} units`,
        "View hashes": `${hashesChecked} checked, ${desyncs} wrong`,
        "In view": String(game.entities.size),
      };
      const rows = Object.entries(figures).flatMap(([name, value]) => [
        element("dt", "", name),
        element("dd", "", value),
      ]);
      fill(panel, ...rows);
    },
  };
}
