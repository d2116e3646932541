/** Nodes, zones and the content. */
import { byId, element, fill, setText } from "../dom.js";
import { type Cluster, order } from "./api.js";
import { messageOf } from "./asking.js";
import { spaced } from "./words.js";

function fillTable(id: string, heads: string[], rows: (Node | string)[][]): void {
  const line = (tag: "th" | "td", cells: (Node | string)[]) =>
    element("tr", "", ...cells.map((cell) => element(tag, "", cell)));
  fill(byId(id), line("th", heads), ...rows.map((cells) => line("td", cells)));
}

export function showCluster({ contentHash, nodes, zones }: Cluster): void {
  setText(byId("content-hash"), contentHash);
  const nodeRows = nodes.map(({ name, isThis, state, players }) => [
    isThis ? `${name} (this one)` : name,
    element("span", state === "up" ? "good" : "bad", spaced(state)),
    `${players}`,
  ]);
  fillTable("nodes", ["Name", "State", "Players"], nodeRows);
  const zoneRows = zones.map(({ zoneId, node, tickId, players }) => [
    zoneId,
    node ?? element("span", "faint", "asleep"),
    tickId === null ? element("span", "bad", node ? "no answer" : "") : `${tickId}`,
    `${players}`,
  ]);
  fillTable("zones", ["Zone", "Node", "Tick", "Players"], zoneRows);
}

export async function reloadContent(): Promise<void> {
  const [trigger, result] = [byId<HTMLButtonElement>("reload"), byId("reloaded")];
  const show = (tone: string, lines: string[]) =>
    Object.assign(result, { className: tone, textContent: lines.join("\n") });
  trigger.disabled = true;
  show("faint", ["Reading the folder…"]);
  try {
    type Patched = { changed: boolean; tickId: number; warnings: string[] };
    const { changed, tickId, warnings } = await order<Patched>("reload", {});
    show("good", [changed ? `Patched in tick ${tickId}.` : "Nothing has changed.", ...warnings]);
  } catch (cause) {
    show("bad", [messageOf(cause)]);
  }
  trigger.disabled = false;
}
