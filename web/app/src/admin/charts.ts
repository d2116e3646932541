/** Charts of the node that answers, from the differences between readings of its `/metrics`. */
import { FONT, fitToScreen, penOf } from "../canvas.js";
import { byId, fill } from "../dom.js";
import { legendEntry, seriesColour } from "../town/colours.js";

const PHASES = ["receive", "step", "publish"];
const SHOWN_MS = 120_000;
const MARGIN = { left: 36, right: 4, top: 8, bottom: 18 };

interface Sample {
  atMs: number;
  values: number[];
}

/** Of every series with this name, and with this among its labels. */
function total(text: string, name: string, label = ""): number {
  const series = text.matchAll(new RegExp(`^truetick_${name}(\\{.*\\})? (\\S+)$`, "gm"));
  return [...series].reduce(
    (sum, [, labels = "", value]) => sum + (labels.includes(label) ? Number(value) : 0),
    0,
  );
}

export class Charts {
  private last: Sample | undefined;
  private samples: Sample[] = [];

  add(text: string): void {
    const atMs = performance.now();
    const seconds = PHASES.map((phase) => total(text, "phase_seconds_sum", `phase="${phase}"`));
    const values = [total(text, "tick_seconds_count"), total(text, "sent_bytes_total"), ...seconds];
    const { last } = this;
    this.last = { atMs, values };
    const changes = values.map((value, index) => value - (last?.values[index] ?? 0));
    const [ticks = 0, bytes = 0, ...work] = changes;
    // Counters fall when the server has restarted.
    if (last && changes.every((change) => change >= 0)) {
      const perTick = work.map((it) => (it * 1000) / (ticks || 1));
      this.samples.push({ atMs, values: [bytes / (atMs - last.atMs), ...perTick] });
    }
    this.samples = this.samples.filter((sample) => sample.atMs >= atMs - SHOWN_MS);
    const part = (from: number, to?: number) =>
      this.samples.map((it) => ({ atMs: it.atMs - atMs, values: it.values.slice(from, to) }));
    drawStacked("phases", part(1), PHASES, 0);
    drawStacked("bytes", part(0, 1), ["now"], PHASES.length);
  }
}

/** The next of 1, 2, 4, 10, 20, 40, …, so that its half is round too. */
function roundUp(value: number): number {
  const power = 10 ** Math.floor(Math.log10(value));
  return ([1, 2, 4].find((step) => step * power >= value) ?? 10) * power;
}

/** Times count back from 0, which is now. */
function drawStacked(id: string, samples: Sample[], names: string[], firstColour: number): void {
  const newest = (index: number) => samples.at(-1)?.values[index]?.toFixed(2) ?? "…";
  const legend = names.map((name, at) =>
    legendEntry(seriesColour(firstColour + at), `${name} ${newest(at)}`),
  );
  fill(byId(`${id}-legend`), ...legend);

  const pen = penOf(byId<HTMLCanvasElement>(`${id}-chart`));
  const { width, height } = fitToScreen(pen);
  const { left, right, top, bottom } = MARGIN;
  const stacked = ({ values }: Sample, layers: number) =>
    values.slice(0, layers).reduce((a, b) => a + b, 0);
  const most = roundUp(Math.max(0.1, ...samples.map((sample) => stacked(sample, names.length))));
  const xOf = (atMs: number) => left + (1 + atMs / SHOWN_MS) * (width - left - right);
  const yOf = (value: number) => top + (1 - value / most) * (height - top - bottom);

  pen.clearRect(0, 0, width, height);
  pen.font = `11px ${FONT}`;
  pen.textAlign = "right";
  for (const value of [0, most / 2, most]) {
    pen.fillStyle = "#3d3654";
    pen.fillRect(left, Math.round(yOf(value)), width - left - right, 1);
    pen.fillStyle = "#b9b0c6";
    pen.fillText(String(Number(value.toPrecision(3))), left - 5, yOf(value) + 4, left - 5);
  }
  pen.fillText("now", width - right, height - 3);
  pen.textAlign = "left";
  pen.fillText("2 minutes ago, on this node", left, height - 3);
  for (let layers = names.length; layers > 0; layers--) {
    pen.beginPath();
    pen.moveTo(xOf(samples[0]?.atMs ?? 0), yOf(0));
    for (const sample of samples) pen.lineTo(xOf(sample.atMs), yOf(stacked(sample, layers)));
    pen.lineTo(xOf(samples.at(-1)?.atMs ?? 0), yOf(0));
    pen.fillStyle = seriesColour(firstColour + layers - 1);
    pen.fill();
  }
}
