/** Plays a window of kept history, and lists the intents of the player that is followed. */
import { button, byId, element, fill, setText } from "../dom.js";
import { type Marker, type Replay, read } from "./api.js";
import { messageOf } from "./asking.js";
import { Film } from "./film.js";
import { actionText, count, dateText, nameOf, spaced } from "./words.js";

const TICK_MS = 100;
const WINDOW_TICKS = 600;
/** A flood can have 36,000 in a window. */
const MAX_INTENTS = 2_000;

/** With neither `fromTickId` nor `fromMs`, the newest ticks. */
export interface Wish {
  zoneId: string;
  playerId: string | undefined;
  fromTickId?: number;
  fromMs?: number;
  /** Where the playhead starts. */
  atTickId?: number;
}

export class Scrubber {
  private loaded: { wish: Wish; replay: Replay; film: Film } | undefined;
  private wish: Wish | undefined;
  private isLoading = false;
  private timer: number | undefined;
  private rows: { index: number; row: HTMLElement }[] = [];
  private current: HTMLElement | undefined;
  private readonly playhead = byId<HTMLInputElement>("playhead");

  constructor(private readonly show: (markers: Marker[], caption: string) => void) {
    byId("play").onclick = () => this.setPlaying(this.timer === undefined);
    this.playhead.oninput = () => this.stopAt(this.playhead.valueAsNumber);
    byId("earlier").onclick = () => {
      const { oldestTickId = 0, frames } = this.loaded?.replay ?? {};
      this.move({ fromTickId: Math.max((frames?.[0]?.tickId ?? 0) - WINDOW_TICKS, oldestTickId) });
    };
    byId("later").onclick = () =>
      this.move({ fromTickId: this.loaded?.replay.frames.at(-1)?.tickId });
    byId("latest").onclick = () => this.move({});
    byId("jump").onsubmit = (event) => {
      event.preventDefault();
      this.move({
        fromMs: Math.max(new Date(byId<HTMLInputElement>("jump-time").value).getTime(), 0),
      });
    };
    byId("only-refused").onchange = () => this.listIntents();
  }

  /** The server runs one replay at a time, so only the newest wish waits for its turn. */
  async load(wish: Wish): Promise<void> {
    this.close();
    this.wish = wish;
    this.show([], "Running history again…");
    if (this.isLoading) return;
    this.isLoading = true;
    const { atTickId, ...query } = wish;
    const replay = await read("replay", { ...query, ticks: WINDOW_TICKS }).catch(messageOf);
    this.isLoading = false;
    if (this.wish !== wish) return this.wish && this.load(this.wish);
    if (typeof replay === "string") return this.show([], replay);
    this.loaded = { wish, replay, film: new Film(replay.frames) };
    this.describe();
    this.seek(
      Math.max(
        replay.frames.findIndex(({ tickId }) => tickId === atTickId),
        0,
      ),
    );
  }

  /** The same moment, with another player's intents. */
  follow(playerId: string | undefined): void {
    const frames = this.loaded?.replay.frames;
    const moment = frames && {
      fromTickId: frames[0]?.tickId,
      fromMs: undefined,
      atTickId: frames[this.playhead.valueAsNumber]?.tickId,
    };
    if (this.wish) void this.load({ ...this.wish, ...moment, playerId });
  }

  close(): void {
    this.setPlaying(false);
    this.loaded = this.wish = undefined;
    this.describe();
  }

  private move(to: Partial<Wish>): void {
    if (this.wish)
      void this.load({ zoneId: this.wish.zoneId, playerId: this.wish.playerId, ...to });
  }

  private describe(): void {
    const { frames = [], oldestTickId, newestTickId, isCut, fromMs } = this.loaded?.replay ?? {};
    const [first, last] = [frames[0]?.tickId, frames.at(-1)?.tickId];
    this.playhead.max = String(Math.max(frames.length - 1, 0));
    this.playhead.disabled = byId<HTMLButtonElement>("play").disabled = !this.loaded;
    byId<HTMLButtonElement>("earlier").disabled = first === oldestTickId;
    byId<HTMLButtonElement>("later").disabled = last === newestTickId;
    const cut = isCut ? ", cut short for size" : "";
    const text = `Ticks ${first} to ${last}${cut}. Kept: ${oldestTickId} to ${newestTickId}.`;
    setText(byId("window"), this.loaded ? text : "");
    if (fromMs !== undefined) {
      const localMs = fromMs - new Date(fromMs).getTimezoneOffset() * 60_000;
      byId<HTMLInputElement>("jump-time").value = new Date(localMs).toISOString().slice(0, 19);
    }
    this.listIntents();
  }

  private listIntents(): void {
    const { frames = [] } = this.loaded?.replay ?? {};
    const playerId = this.loaded?.wish.playerId;
    const onlyRefused = byId<HTMLInputElement>("only-refused").checked;
    const intents = frames
      .flatMap(({ tickId, intents }, index) => intents.map((it) => ({ ...it, tickId, index })))
      .filter(({ reason }) => reason !== null || !onlyRefused);
    this.rows = intents.slice(0, MAX_INTENTS).map(({ index, tickId, action, reason }) => {
      const outcome = element("span", reason ? "bad" : "good", spaced(reason ?? "done"));
      const cells = [
        element("small", "faint", `${tickId}`),
        element("span", "", actionText(action)),
        outcome,
      ];
      return { index, row: button("row", () => this.stopAt(index), ...cells) };
    });
    const name = frames.flatMap(({ markers }) => markers).find(({ id }) => id === playerId)?.name;
    const heading = playerId
      ? [`${count(intents.length, "intent")} of `, nameOf(name ?? playerId)]
      : ["Intents"];
    fill(byId("intents-title"), ...heading);
    const note = !playerId
      ? "Select a player, on the map or in the list, to follow them."
      : name === undefined
        ? "They were not in this zone in these ticks."
        : intents.length > MAX_INTENTS && `Only the first ${MAX_INTENTS} are listed.`;
    fill(
      byId("intents"),
      ...this.rows.map(({ row }) => row),
      !!this.loaded && note && element("p", "faint", note),
    );
  }

  private setPlaying(isPlaying: boolean): void {
    clearInterval(this.timer);
    this.timer = undefined;
    setText(byId("play"), isPlaying ? "Pause" : "Play");
    if (!isPlaying) return;
    const isAtEnd = () => this.playhead.value === this.playhead.max;
    if (isAtEnd()) this.seek(0);
    const step = () =>
      isAtEnd() ? this.setPlaying(false) : this.seek(this.playhead.valueAsNumber + 1);
    this.timer = window.setInterval(step, TICK_MS);
  }

  private stopAt(index: number): void {
    this.setPlaying(false);
    this.seek(index);
  }

  private seek(index: number): void {
    if (!this.loaded) return;
    const { replay, film } = this.loaded;
    const [first = 0, tickId = 0] = [replay.frames[0]?.tickId, replay.frames[index]?.tickId];
    this.playhead.valueAsNumber = index;
    const time = dateText(replay.fromMs + (tickId - first) * TICK_MS);
    this.show(film.at(index), `Replay, tick ${tickId}, about ${time}`);

    const current = this.rows.findLast((it) => it.index <= index)?.row;
    if (current === this.current) return;
    this.current?.removeAttribute("aria-pressed");
    this.current = current;
    current?.setAttribute("aria-pressed", "true");
    const list = byId("intents");
    if (current) list.scrollTop = current.offsetTop - list.clientHeight / 2;
  }
}
