import type { Person, Town, TownCell } from "@truetick/sdk";
import { byId, element, fill, setMeter } from "../dom.js";
import { seriesColour } from "./colours.js";

/** A person's id, or a building's key in `town.cells`. */
export type Choice = { personId: string; name: string } | { cellKey: string };

export function showDetails(town: Town, choice: Choice | undefined): void {
  const person = choice && "personId" in choice ? town.people.get(choice.personId) : undefined;
  const cell = choice && "cellKey" in choice ? town.cells.get(choice.cellKey) : undefined;
  const hint =
    choice && "name" in choice
      ? `${choice.name} is no longer in the town.`
      : "Click a person or a building to look closer. Drag to pan, and scroll or pinch to zoom.";
  const note =
    town.people.size === 0 ? "Nobody lives here. A zone's town is set up in world.toml." : hint;
  const parts = (person && ofPerson(town, person)) ?? (cell && ofBuilding(town, cell));
  fill(byId("details"), ...(parts ?? [element("p", "faint", note)]));
}

function meterRow(name: string, amount: number, colour: string, threshold?: number): Node[] {
  const meter = element("dd", "meter");
  setMeter(meter, amount, 100, String(Math.round(amount)));
  // Darkened, so that the number on it can be read.
  meter.style.setProperty("--fill", `${colour}b0`);
  if (threshold !== undefined) {
    meter.style.setProperty("--threshold", `${threshold}%`);
    meter.title = `Acts on this below ${threshold}`;
  }
  return [element("dt", "", name), meter];
}

function ofPerson(town: Town, person: Person): Node[] {
  const needs = person.needs.flatMap((need, index) =>
    meterRow(need.name, town.amountOf(person, need), seriesColour(index), need.threshold),
  );
  const age = element("small", "faint", `Age ${person.age}`);
  return [
    element("header", "", element("h2", "", person.name), age),
    element("p", "", person.status),
    element("dl", "figures", ...meterRow("Health", person.health, "#ef5b4c"), ...needs),
  ];
}

function ofBuilding(town: Town, { building, districtId, position }: TownCell): Node[] | undefined {
  if (!building) return undefined;
  const district = element("small", "faint", town.districts.get(districtId)?.name);
  const present = [...town.people.values()].filter(
    (person) => person.position.x === position.x && person.position.y === position.y,
  );
  const rows = building.satisfactions.flatMap(({ needName, amount, timeCostInHours }) => [
    element("dt", "", needName),
    element("dd", "", `+${Math.round(amount)} in ${Number(timeCostInHours.toFixed(2))} h`),
  ]);
  return [
    element("header", "", element("h2", "", building.name), district),
    element("p", "", `${present.length} here now`),
    element("dl", "figures", ...rows),
  ];
}
