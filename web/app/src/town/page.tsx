import type { Town } from "@truetick/sdk";
import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { onEveryFrame } from "../canvas.js";
import { useEscape } from "../dashboard/escape.js";
import { ZoomButtons } from "../dashboard/zoom-buttons.js";
import { clockText } from "./clock.js";
import { Details } from "./details.js";
import type { History } from "./history.js";
import type { Lots } from "./lots.js";
import { type Choice, TownMap } from "./map.js";
import { Activities, Moods, Needs, Population } from "./statistics.js";

const MIN_SILENCE_MS = 3_000;
/** A server may be set to send slowly, so silence is measured in its own intervals. */
const SILENT_INTERVALS = 3;

/** Renders again at each frame of the stream, and says what is wrong with it. */
function useStream(town: Town): string | undefined {
  const [heard, setHeard] = useState({ atMs: Date.now(), isSilent: false });
  useEffect(() => {
    let lastMs = Date.now();
    let timer = 0;
    const hear = () => {
      const atMs = Date.now();
      const patienceMs = Math.max(MIN_SILENCE_MS, (atMs - lastMs) * SILENT_INTERVALS);
      lastMs = atMs;
      setHeard({ atMs, isSilent: false });
      clearTimeout(timer);
      timer = window.setTimeout(() => setHeard({ atMs, isSilent: true }), patienceMs);
    };
    hear();
    const stops = [
      town.on("update", hear),
      town.on("status", () => setHeard((old) => ({ ...old }))),
      () => clearTimeout(timer),
    ];
    return () => {
      for (const stop of stops) stop();
    };
  }, [town]);
  const silence = `Nothing from the server since ${new Date(heard.atMs).toLocaleTimeString()}.`;
  if (town.status === "reconnecting") return `${silence} Reconnecting…`;
  return heard.isSilent ? silence : undefined;
}

interface Props {
  name: string;
  town: Town;
  lots: Lots;
  history: History;
}

export function TownPage({ name, town, lots, history }: Props): JSX.Element {
  const problem = useStream(town);
  const [choice, choose] = useState<Choice>();
  const [map, setMap] = useState<TownMap>();
  const canvas = useRef<HTMLCanvasElement>(null);
  const aside = useRef<HTMLElement>(null);

  useLayoutEffect(() => {
    if (!canvas.current) return undefined;
    const made = new TownMap(canvas.current, town, lots, choose);
    setMap(made);
    return onEveryFrame(() => made.draw());
  }, [town, lots]);
  useLayoutEffect(() => {
    map?.choose(choice);
    if (choice) aside.current?.scrollTo(0, 0);
  }, [map, choice]);
  useEscape(() => choose(undefined));

  return (
    <div id="town">
      <main id="stage">
        <canvas ref={canvas} id="map" aria-label="Map of the town" />
        <header id="heading" class="card">
          <h2>{name}</h2>
          <b id="clock">{clockText(town.time)}</b>
          <span id="connection" class="bad" role="status">
            {problem}
          </span>
        </header>
        {map && <ZoomButtons viewport={map.viewport} />}
        <Moods town={town} />
      </main>
      <aside ref={aside}>
        <section id="details" class="card">
          <Details town={town} lots={lots} choice={choice} choose={choose} />
        </section>
        <a href="/">Walk among them in the game</a>
        <Population history={history} lots={lots} />
        <Needs history={history} />
        <Activities town={town} />
      </aside>
    </div>
  );
}
