import type { Entity } from "@truetick/sdk";
import { disc } from "../../canvas.js";
import type { Figure } from "../art.js";

export const PORTAL_COLOUR = "#d9b3ff";
const SPARKS = 7;
const RISE_MS = 1800;

/** A glow over the tiles that it covers, which leaves the map's own door or cave mouth in sight. */
export function portalFigure({ width = 1, height = 1 }: Entity): Figure {
  return {
    width,
    height: height / 2 + 0.6,
    isPlain: true,
    draw(pen, scale) {
      const phase = performance.now() / RISE_MS;
      const [across, down] = [width * scale, height * scale];
      pen.beginPath();
      pen.roundRect(-across / 2, -down / 2, across, down, scale / 4);
      pen.globalAlpha = 0.4 + 0.12 * Math.sin(phase * 2 * Math.PI);
      Object.assign(pen, { fillStyle: "#9d5cff" }).fill();
      pen.globalAlpha = 0.9;
      Object.assign(pen, { strokeStyle: PORTAL_COLOUR, lineWidth: 2 }).stroke();
      for (let spark = 0; spark < SPARKS; spark++) {
        const risen = (phase + spark * 0.618) % 1;
        const x = ((spark + 0.5) / SPARKS - 0.5) * across;
        pen.globalAlpha = Math.sin(risen * Math.PI);
        disc(pen, x, down / 2 - risen * (down + scale / 2), scale / 16, "#ffffff");
      }
    },
  };
}
