/** Counts the town, and charts the counts since the page was opened. */
import type { Town } from "@truetick/sdk";
import { disc, FONT, fitToScreen, penOf } from "../canvas.js";
import { byId, element, fill, setText } from "../dom.js";
import { legendEntry, MOODS, moodOf, seriesColour } from "./colours.js";

interface Sample {
  time: number;
  population: number;
  needs: Map<string, number>;
}

interface Series {
  colour: string;
  valueOf(sample: Sample): number | undefined;
}

const MAX_SAMPLES = 600;
const SHOWN_ACTIVITIES = 5;
const CHART_MARGIN = { left: 30, right: 6, top: 7, bottom: 18 };

function timeOfDay(hours: number): string {
  const minutes = Math.floor(hours * 60);
  const parts = [Math.floor(minutes / 60) % 24, minutes % 60];
  return parts.map((part) => String(part).padStart(2, "0")).join(":");
}

export const clockText = (hours: number): string =>
  `Day ${Math.floor(hours / 24) + 1}, ${timeOfDay(hours)}`;

function tally(names: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return counts;
}

export class Census {
  private samples: Sample[] = [];
  /** The least time between samples. It grows, so that the charts always reach back to the start. */
  private gapHours = 0;

  constructor(private readonly town: Town) {}

  update(): void {
    const { town } = this;
    const people = [...town.people.values()];
    const now = { time: town.time, population: people.length, needs: this.averageNeeds() };
    this.remember(now);
    const samples = [...this.samples, now];

    setText(byId("population"), String(people.length));
    const most = Math.max(...samples.map(({ population }) => population));
    const population = { colour: "#f3eee4", valueOf: (sample: Sample) => sample.population };
    drawChart(
      "population-chart",
      samples,
      [0, Math.ceil((most * 1.2 + 1) / 10) * 10],
      [population],
    );

    const needs = [...now.needs].map(([name, average], index) => ({
      text: `${name} ${Math.round(average)}`,
      colour: seriesColour(index),
      valueOf: (sample: Sample) => sample.needs.get(name),
    }));
    // Averages move little, so the axis spans only what they have reached.
    const averages = samples.flatMap((sample) => [...sample.needs.values()]);
    const least = Math.floor(Math.min(90, ...averages) / 10) * 10;
    const top = Math.ceil(Math.max(least + 10, ...averages) / 10) * 10;
    drawChart("needs-chart", samples, [least, top], needs);
    fill(byId("needs"), ...needs.map(({ colour, text }) => legendEntry(colour, text)));

    const moods = tally(people.map((person) => moodOf(town, person)));
    const entries = Object.entries(MOODS).map(([mood, colour]) =>
      legendEntry(colour, `${mood} ${moods.get(mood) ?? 0}`),
    );
    fill(byId("moods"), ...entries);

    const rows = [...tally(people.map(({ status }) => status))]
      .sort((a, b) => b[1] - a[1])
      .slice(0, SHOWN_ACTIVITIES)
      .flatMap(([status, count]) => [element("dt", "", status), element("dd", "", String(count))]);
    fill(byId("activities"), ...rows);
  }

  private averageNeeds(): Map<string, number> {
    const totals = new Map<string, { sum: number; count: number }>();
    for (const person of this.town.people.values()) {
      for (const need of person.needs) {
        const { sum, count } = totals.get(need.name) ?? { sum: 0, count: 0 };
        totals.set(need.name, { sum: sum + this.town.amountOf(person, need), count: count + 1 });
      }
    }
    return new Map([...totals].map(([name, { sum, count }]) => [name, sum / count]));
  }

  private remember(sample: Sample): void {
    // A server that was started afresh has gone back in time.
    this.samples = this.samples.filter(({ time }) => time < sample.time);
    const [first, last] = [this.samples[0], this.samples.at(-1)];
    if (last && sample.time - last.time < this.gapHours) return;
    if (this.samples.push(sample) > MAX_SAMPLES && first) {
      this.samples = this.samples.filter((_, index) => index % 2 === 0);
      this.gapHours = (sample.time - first.time) / this.samples.length;
    }
  }
}

function drawChart(
  id: string,
  samples: Sample[],
  [least, most]: [number, number],
  series: Series[],
): void {
  const pen = penOf(byId<HTMLCanvasElement>(id));
  const { width, height } = fitToScreen(pen);
  const { left, right, top, bottom } = CHART_MARGIN;
  const start = samples[0]?.time ?? 0;
  const end = samples.at(-1)?.time ?? 0;
  const xOf = (time: number) =>
    left + ((time - start) / (end - start || 1)) * (width - left - right);
  const yOf = (value: number) => top + ((most - value) / (most - least)) * (height - top - bottom);

  pen.clearRect(0, 0, width, height);
  pen.font = `11px ${FONT}`;
  pen.textAlign = "right";
  for (const value of [least, (least + most) / 2, most]) {
    pen.fillStyle = "#3d3654";
    pen.fillRect(left, Math.round(yOf(value)), width - left - right, 1);
    pen.fillStyle = "#b9b0c6";
    pen.fillText(String(value), left - 5, yOf(value) + 4, left - 5);
  }
  pen.fillText("now", width - right, height - 3);
  pen.textAlign = "left";
  pen.fillText(clockText(start), left, height - 3);

  for (const { colour, valueOf: read } of series) {
    const points = samples.flatMap((sample) => {
      const value = read(sample);
      return value === undefined ? [] : [[xOf(sample.time), yOf(value)] as const];
    });
    pen.beginPath();
    for (const point of points) pen.lineTo(...point);
    Object.assign(pen, { strokeStyle: colour, lineWidth: 2, lineJoin: "round" }).stroke();
    const last = points.at(-1);
    if (last) disc(pen, ...last, 3, colour);
  }
}
