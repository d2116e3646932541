import type { Person, Town } from "@truetick/sdk";
import { element } from "../dom.js";

const SERIES = ["#f2a93b", "#5aa9f0", "#e87fb4", "#5fc98a", "#b594f5", "#e8dd6a", "#6fd6d6"];

export const MOODS = {
  Content: "#8fe38a",
  "In need": "#ffc857",
  Suffering: "#ff6b5e",
} as const;

export const seriesColour = (index: number): string =>
  SERIES[Math.abs(index) % SERIES.length] ?? "#ffffff";

export function moodOf(town: Town, person: Person): keyof typeof MOODS {
  const amounts = person.needs.map((need) => [town.amountOf(person, need), need] as const);
  if (amounts.some(([amount]) => amount === 0)) return "Suffering";
  return amounts.some(([amount, need]) => amount < need.threshold) ? "In need" : "Content";
}

export function legendEntry(colour: string, text: string): HTMLElement {
  const entry = element("span", "", text);
  entry.style.setProperty("--fill", colour);
  return entry;
}
