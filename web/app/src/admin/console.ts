/** Ties the panels together: which zone is shown, live or replayed, and who is selected. */
import { fetchContent, fetchMap } from "../../../sdk/src/content.js";
import { byId, fill, setText } from "../dom.js";
import { actOn, announce, type World } from "./actions.js";
import { type Marker, metrics, read } from "./api.js";
import { complain, newestOnly, poll } from "./asking.js";
import { Charts } from "./charts.js";
import { ZoneView } from "./map.js";
import { Players } from "./players.js";
import { showLog, Tracer } from "./records.js";
import { Scrubber, type Wish } from "./scrubber.js";
import { reloadContent, showCluster } from "./server.js";
import { count } from "./words.js";

const CENSUS_MS = 400;
const METRICS_MS = 1_000;
const CLUSTER_MS = 2_000;
/** A replay of a transfer begins this long before it. */
const LEAD_IN_TICKS = 50;

export class Console {
  readonly view = new ZoneView((playerId) => this.select(playerId));
  private isLive = true;
  private world: World | undefined;
  private readonly zoneChoice = byId<HTMLSelectElement>("zone");
  private readonly newestGround = newestOnly();
  private readonly scrubber = new Scrubber((markers, caption) => this.show(markers, caption));
  private readonly tracer = new Tracer(({ zoneId, tickId, from, to }) => {
    const playerId = [to, from].map((it) => it?.holder).find((id) => id?.startsWith("player-"));
    this.select(playerId, false);
    this.replay(zoneId, { fromTickId: Math.max(tickId - LEAD_IN_TICKS, 1), atTickId: tickId });
  });
  private readonly players = new Players({
    select: (playerId) => this.select(playerId),
    act: (action, player) => this.world && actOn(action, player, this.world, () => this.refresh()),
    replay: ({ zoneId }) => this.replay(zoneId ?? this.zone),
    trace: (subject) => {
      this.openPanel("trace");
      this.tracer.trace(subject);
    },
  });

  constructor(private zone: string) {
    this.zoneChoice.onchange = () =>
      this.isLive ? this.setZone(this.zoneChoice.value) : this.replay(this.zoneChoice.value);
    byId("go-live").onclick = () => this.setLive(true);
    byId("go-replay").onclick = () => this.replay(this.zone);
    byId("announce").onclick = () => announce(() => this.refresh());
    byId("reload").onclick = reloadContent;
    for (const tab of byId("panels").querySelectorAll("button")) {
      tab.onclick = () => this.openPanel(tab.value);
    }
    this.openPanel("players");
    const charts = new Charts();
    void poll(CENSUS_MS, () => this.takeCensus());
    void poll(METRICS_MS, async () => charts.add(await metrics()));
    void poll(CLUSTER_MS, () => this.survey());
    void poll(CLUSTER_MS, () => this.players.refreshSelected());
  }

  private async takeCensus(): Promise<void> {
    const { zoneId, census } = await read("census", { zoneId: this.zone });
    if (zoneId !== this.zone) return;
    this.players.show(census);
    if (!this.isLive) return;
    if (!census) return this.show([], "Nobody is in this zone, and it sleeps");
    const { tickId, markers, entities } = census;
    const sample =
      markers.length < entities ? `, ${markers.length} of ${count(entities, "thing")}` : "";
    this.show(markers, `Live, tick ${tickId}${sample}`);
  }

  private async survey(): Promise<void> {
    const cluster = await read("cluster");
    showCluster(cluster);
    if (cluster.contentHash === this.world?.content.contentHash) return;
    const content = await fetchContent(location.origin);
    const zones = cluster.zones.map(({ zoneId }) => zoneId);
    this.world = { content, zones };
    setText(byId("world-name"), content.name);
    fill(byId("items"), ...Object.keys(content.items).map((id) => new Option(id)));
    fill(this.zoneChoice, ...zones.map((id) => new Option(id, id, false, id === this.zone)));
    this.setZone(this.zoneChoice.value);
    this.loadGround();
  }

  private loadGround(): void {
    const hash = this.world?.content.contentHash ?? "";
    const ground = fetchMap(location.origin, this.zone).then((map) => ZoneView.groundOf(map, hash));
    this.newestGround(ground, (it) => Object.assign(this.view, { ground: it })).catch(complain);
  }

  private setZone(zone: string): void {
    if (zone === this.zone) return;
    this.zone = this.zoneChoice.value = zone;
    this.view.ground = undefined;
    this.view.fit();
    this.players.show(null);
    this.show([], "");
    this.loadGround();
  }

  private setLive(isLive: boolean): void {
    this.isLive = isLive;
    if (isLive) this.scrubber.close();
    byId("go-live").ariaPressed = String(isLive);
    byId("go-replay").ariaPressed = String(!isLive);
    byId("charts").hidden = !isLive;
    byId("scrubber").hidden = isLive;
  }

  private replay(zoneId: string, when: Partial<Wish> = {}): void {
    const playerId = this.view.selected;
    this.setZone(zoneId);
    this.setLive(false);
    this.view.follow(playerId);
    void this.scrubber.load({ zoneId, playerId, ...when });
  }

  private select(playerId: string | undefined, isShown = true): void {
    this.view.follow(playerId);
    this.players.select(playerId);
    if (!isShown) return;
    this.openPanel("players");
    this.scrubber.follow(playerId);
  }

  private show(markers: Marker[], caption: string): void {
    this.view.markers = markers;
    setText(byId("caption"), caption);
  }

  private openPanel(name: string): void {
    for (const tab of byId("panels").querySelectorAll("button")) {
      tab.ariaPressed = String(tab.value === name);
      byId(`${tab.value}-panel`).hidden = tab.value !== name;
    }
    if (name === "log") showLog();
  }

  private refresh(): void {
    Promise.all([this.players.refreshSelected(), this.players.search()]).catch(complain);
    if (!byId("log-panel").hidden) showLog();
  }
}
