import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { fetchMap } from "../../../../sdk/src/content.js";
import { onEveryFrame } from "../../canvas.js";
import { Legend } from "../../dashboard/legend.js";
import { ZoomButtons } from "../../dashboard/zoom-buttons.js";
import { declaredZone } from "../../zone-ids.js";
import type { Marker, SeenHit } from "../answers.js";
import { useLinks } from "../links.js";
import { useReading } from "../reading.js";
import { COLOURS, groundOf, ZoneView } from "./zone-view.js";

declare global {
  interface Window {
    /** For tests, and for the curious. */
    truetickConsole: ZoneView;
  }
}

export interface Picture {
  markers: Marker[];
  /** Where to look. It need not be among the markers yet. */
  focused?: Marker;
  hits?: SeenHit[];
  caption: string;
  isBad?: boolean;
}

interface Props {
  zoneId: string;
  contentHash: string;
  picture: Picture;
  focus: { id: string } | undefined;
}

const RETRY_MS = 2_000;
const KINDS = Object.entries(COLOURS).map(([text, colour]) => ({ colour, text }));

/** The map, with its caption and buttons. */
export function Stage({ zoneId, contentHash, picture, focus }: Props): JSX.Element {
  const { showPlayer } = useLinks();
  const canvas = useRef<HTMLCanvasElement>(null);
  const [view, setView] = useState<ZoneView>();
  const load = async () =>
    groundOf(await fetchMap(location.origin, declaredZone(zoneId)), contentHash);
  const ground = useReading(`${zoneId} ${contentHash}`, load, { retryMs: RETRY_MS });

  useLayoutEffect(() => {
    if (!canvas.current) return undefined;
    const made = new ZoneView(canvas.current, showPlayer);
    window.truetickConsole = made;
    setView(made);
    return onEveryFrame(() => made.draw());
  }, [showPlayer]);
  useLayoutEffect(() => view?.viewport.showAll(), [view, zoneId]);
  useLayoutEffect(() => {
    if (view) view.viewport.isFollowing = focus !== undefined;
  }, [view, zoneId, focus]);
  useLayoutEffect(() => {
    if (!view) return;
    view.ground = ground.value;
    view.markers = picture.markers;
    view.hits = picture.hits;
    view.focus = picture.focused;
  });

  const problem = ground.problem && `The map cannot be loaded: ${ground.problem}`;
  return (
    <main id="stage">
      <canvas ref={canvas} id="map" aria-label="Map of the zone" />
      <p id="caption" class={picture.isBad || problem ? "card bad" : "card"}>
        {problem ?? picture.caption}
      </p>
      <Legend id="kinds" entries={KINDS} isCard />
      {view && <ZoomButtons viewport={view.viewport} />}
    </main>
  );
}
