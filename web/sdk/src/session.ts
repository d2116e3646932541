/** One player's stay in a world, across connections: the state, the events and raw intents. */
import { BinaryCodec } from "./codec/binary.js";
import { bytesIn, type Codec, jsonCodec } from "./codec/codec.js";
import { type Content, fetchContent, fetchMap, type ZoneMap } from "./content.js";
import { Cooldowns } from "./cooldowns.js";
import { Emitter } from "./emitter.js";
import { type Cast, type GameEvents, isServerEvent } from "./events.js";
import { CurrentWalls, Ground } from "./ground.js";
import { Intents, type Outcome, type PendingIntent } from "./intents.js";
import { type ConnectionError, Link, type Status } from "./link.js";
import { type ConnectOptions, Login } from "./login.js";
import { Meter, type NetworkStats } from "./meter.js";
import { Motion } from "./motion.js";
import type { Projectile } from "./projectiles.js";
import type {
  Action,
  BlockedPlayer,
  ClientMessage,
  Entity,
  Fault,
  GameEvent,
  Invitation,
  Move,
  Own,
  Position,
  Roster,
  Sanction,
  ServerMessage,
  Snapshot,
  Social,
  Surroundings,
  Welcome,
} from "./protocol.js";
import { Sanctions } from "./sanctions.js";
import { type Answer, type Sending, Ties } from "./ties.js";
import { type Changes, View } from "./view.js";
import { USUAL_TICK_RATE } from "./walk.js";
import type { Walls } from "./walls.js";
import type { Id } from "./world-types.js";

export type Channel = "local" | "global" | "party" | "guild";

const HEARTBEAT_MS = 1000;
/** The server allows one `resume` a second. */
const RESUME_GAP_MS = 1200;
/** The server hangs up on a larger one. */
const MAX_MESSAGE_BYTES = 16 * 1024;

export class Session extends Emitter<GameEvents> {
  // `open` resolves only when these are set, and nobody has the session before that.
  /** The world's public content. It is replaced when the server's changes: see the event `world`. */
  content!: Content;
  /** The zone's map. After a portal it is the old one until the event `world`. */
  map!: ZoneMap;
  /** What blocks now: the walls of `map`, with the objects and tiles that the player sees. */
  walls!: Walls;
  /** The player's own character, as the server last showed it. */
  player!: Entity;
  private welcome!: Welcome;
  private motion!: Motion;

  private readonly link: Link;
  private readonly view = new View();
  private readonly ground = new Ground();
  private readonly intents = new Intents();
  private readonly cooldowns = new Cooldowns();
  private readonly ties = new Ties();
  private readonly sanctions = new Sanctions();
  private readonly meter = new Meter();
  private readonly login: Login;
  private codec: Codec = jsonCodec;
  private heartbeat: ReturnType<typeof setInterval> | undefined;
  private resumeAskedMs = Number.NEGATIVE_INFINITY;
  private isUnsound = false;
  private isLoading = false;
  private opening: { resolve(): void; reject(error: unknown): void } | undefined;
  /** A summary can arrive before `connect` returns, and so before anyone listens. */
  private earlyCatchup: GameEvents["catchup"] | undefined;

  protected constructor(
    private readonly server: string | URL,
    private readonly options: ConnectOptions,
    Socket: typeof WebSocket,
  ) {
    super();
    this.login = new Login(server, options);
    this.link = new Link(
      Socket,
      {
        ...(options.getToken && { refresh: () => this.login.refresh() }),
        address: () => this.beginConnection(),
        receive: (frame) => {
          this.meter.countFrame(frame);
          const messages = this.codec.decode(frame);
          const newest = messages.filter(({ type }) => type === "snapshot").at(-1);
          for (const message of messages) {
            if (this.status !== "closed") this.receive(message, message !== newest);
          }
        },
        statusChanged: (status, cause) => this.statusChanged(status, this.sanctions.explain(cause)),
      },
      options.reconnect ?? {},
    );
  }

  get status(): Status {
    return this.link.status;
  }

  /** Logs in as this character again. Keep it secret. */
  get token(): string {
    return this.welcome.sessionToken;
  }

  get zoneId(): string {
    return this.view.zoneId;
  }

  /** Belongs to the zone, so it may fall at a portal. */
  get tickId(): number {
    return this.view.tickId;
  }

  /** Belongs to the zone, so a portal or a patch may change it. */
  get tickMs(): number {
    return 1000 / this.view.tickRate;
  }

  /** The tick, with its fraction, as of which the others are drawn now. */
  get seenTick(): number {
    return this.motion.seenTick(performance.now());
  }

  get stateHash(): string {
    return this.view.stateHash;
  }

  /** All that the player sees, itself included. An entity is replaced when it changes. */
  get entities(): ReadonlyMap<string, Entity> {
    return this.view.entities;
  }

  /** What only the player knows: bag, gold, quests and so on. */
  get self(): Own {
    return this.view.self;
  }

  /** The time of day and the weather. */
  get world(): Surroundings {
    return this.view.world;
  }

  /** After connecting it is known a tick or two late: see the event `society`. */
  get party(): Roster | undefined {
    return this.ties.society.party;
  }

  get guild(): Roster | undefined {
    return this.ties.society.guild;
  }

  /** The ids of the party's and the guild's members who are in the world. See the event `presence`. */
  get online(): readonly string[] {
    return this.ties.society.online ?? [];
  }

  /** To parties and guilds: those that have not lapsed, the oldest first. */
  get invitations(): Invitation[] {
    return this.ties.invitations;
  }

  /** Those whose chat and invitations do not reach the player. */
  get blocked(): BlockedPlayer[] {
    return this.ties.society.blocked ?? [];
  }

  /** While the player is muted: why, and until when. See the events `muted` and `unmuted`. */
  get mute(): Sanction | undefined {
    return this.sanctions.mute;
  }

  get stats(): Readonly<NetworkStats> {
    return this.meter.stats;
  }

  /** Where to draw an entity now: predicted for the player, and interpolated for the rest. */
  positionOf(entity: Entity): Position {
    return this.motion.positionOf(entity, performance.now());
  }

  /** Those to draw now. The player's own start at once. */
  projectiles(): Projectile[] {
    return this.motion.projectiles(performance.now());
  }

  /** The tile that a script has laid on the cell that holds this position. */
  tileAt({ x, y }: Position): Id<"tile"> | undefined {
    return this.ground.tileAt(x, y);
  }

  /**
   * Until a skill, item, custom intent or kind of resource is ready. An intent that is sent then is
   * never early. In a fast zone it is not late either: the round trip is taken off.
   */
  cooldownMs(id: string): number {
    const leadMs = this.view.tickRate > USUAL_TICK_RATE ? this.stats.roundTripMs : 0;
    return this.cooldowns.remainingMs(id, performance.now(), leadMs);
  }

  /** Sends any intent. The promise never rejects: a refusal is an outcome like any other. */
  act(action: Action): Promise<Outcome> {
    if (this.status === "closed") return Promise.resolve(failure("", "closed"));
    if (action.action === "move" && !isEncodable(action.data)) {
      return Promise.resolve(failure("", "malformed"));
    }
    if (action.action === "move" && this.status !== "online") {
      const moves = this.intents.all().filter((intent) => intent.action.action === "move");
      for (const { id } of moves) this.settle(failure(id, "superseded"));
    }
    if (this.intents.isFull) return Promise.resolve(failure("", "queue_full"));

    const holdsAnywhere = action.action === "inventory" || action.action === "trade";
    const zoneId = holdsAnywhere ? undefined : this.zoneId;
    const [intent, outcome] = this.intents.add(structuredClone(action), zoneId);
    if (isTooLarge(this.codec.encode(messageOf(intent)))) {
      this.intents.take(intent.id);
      return Promise.resolve(failure("", "malformed"));
    }
    const cast = this.castOf(action);
    const cooldownId = cast?.skillId ?? this.cooldownOf(action);
    if (this.status === "online") this.transmit(intent);
    // A cast's cooldown begins only when the cast is finished.
    if (cooldownId !== undefined && !(cast && this.content.skills[cast.skillId]?.cast)) {
      const known = this.content[action.action === "custom" ? "intents" : "skills"][cooldownId];
      const seconds = known?.cooldownSeconds ?? (known?.cooldownTicks ?? 1) / USUAL_TICK_RATE;
      this.cooldowns.expect(intent.id, cooldownId, seconds * 1000);
    }
    if (cast) this.emit("cast", { ...cast, intentId: intent.id });
    return outcome;
  }

  /** Sends any request about a party or a guild. It is not sent again, and never rejects. */
  social(payload: Social): Promise<Answer> {
    return this.ties.request((id) => this.send({ type: "social", clientIntentId: id, payload }));
  }

  /** `local` reaches all who see the player. False when offline or over 16 KiB, and never resent. */
  chat(message: string, channel: Channel = "local"): boolean {
    return this.send({ type: "chat", payload: { message, channel } }) === "sent";
  }

  /** Like `chat`, to a player's id or to a name that only one player online has. */
  whisper(to: string, message: string): boolean {
    return this.send({ type: "chat", payload: { message, channel: "whisper", to } }) === "sent";
  }

  /** Leaves for good. Unanswered intents resolve with the reason `closed`. */
  close(): void {
    this.link.close();
  }

  protected open(): Promise<void> {
    return new Promise((resolve, reject) => {
      this.opening = { resolve, reject };
      this.link.open();
      this.heartbeat = setInterval(() => this.beat(), HEARTBEAT_MS);
    });
  }

  protected changeBlockList(type: "block" | "unblock", player: string): Promise<Answer> {
    return this.ties.request((id) => this.send({ type, clientIntentId: id, payload: { player } }));
  }

  protected stepEnd(): Position {
    return this.motion.stepEnd(performance.now());
  }

  private beginConnection(): { url: URL; protocols: string[] } {
    this.codec = this.options.codec === "json" ? jsonCodec : new BinaryCodec();
    return this.login.address();
  }

  private statusChanged(status: Status, cause?: ConnectionError): void {
    if (status === "online") {
      for (const intent of this.intents.all()) this.transmit(intent);
    } else {
      this.motion?.halt();
      this.ties.interrupt();
    }
    if (status === "closed") {
      clearInterval(this.heartbeat);
      for (const { id } of this.intents.all()) this.settle(failure(id, "closed"));
      this.opening?.reject(cause);
    }
    this.emit("status", status, cause);
  }

  private send(message: ClientMessage): Sending {
    const frame = this.codec.encode(message);
    if (isTooLarge(frame)) return "malformed";
    return this.link.send(frame) ? "sent" : "offline";
  }

  private transmit(intent: PendingIntent): void {
    const { id, action, zoneId } = intent;
    intent.sendings += 1;
    intent.isDue = false;
    this.send(messageOf(intent));
    const skillId = this.castOf(action)?.skillId;
    const isEarly = skillId !== undefined && this.cooldownMs(skillId) > 0;
    if (zoneId === this.zoneId && !isEarly) this.motion.predict(id, action, performance.now());
  }

  private beat(): void {
    const nowMs = performance.now();
    this.meter.endPeriod(nowMs);
    if (this.status !== "online") return;
    this.send({ type: "ping", payload: nowMs });
    for (const intent of this.intents.all()) if (intent.isDue) this.transmit(intent);
    this.loadWorld();
  }

  private askToResume(): void {
    const { tickId, stateHash, zoneId } = this.view;
    this.resumeAskedMs = performance.now();
    this.send({ type: "resume", payload: { tickId, stateHash, zoneId } });
  }

  /** A snapshot that came with a later one was held back by the server. */
  private receive(message: ServerMessage, wasHeld: boolean): void {
    switch (message.type) {
      case "welcome":
        this.welcome = message.payload;
        this.login.token = message.payload.sessionToken;
        if (this.status === "reconnecting") this.askToResume();
        // A new connection is told only of the ties that there are.
        if (!this.ties.isEmpty)
          this.receiveEvent({ eventType: "society", data: { invitations: [] } });
        if (this.mute) this.receiveEvent({ eventType: "unmuted", data: {} });
        break;
      case "snapshot":
        this.receiveSnapshot(message, wasHeld);
        break;
      case "event":
        this.receiveEvent(message.payload);
        break;
      case "player_join":
        this.emit("player_join", message.payload);
        break;
      case "player_leave":
        this.emit("player_leave", message.payload);
        break;
      case "pong":
        if (typeof message.payload !== "number") break;
        this.meter.countRoundTrip(performance.now() - message.payload - message.heldMs);
        break;
      case "resumed":
        this.emit("resumed", message.payload.status);
        break;
      case "causal_catchup_summary":
        if (this.opening) this.earlyCatchup = [message.payload];
        else this.emit("catchup", message.payload);
        break;
      case "error":
        this.receiveFault(message.payload);
        break;
    }
  }

  private receiveFault(fault: Fault): void {
    const { clientIntentId: id, code, reason = code } = fault;
    if (id) {
      const isLimit = code === "rate_limited" || code === "queue_full";
      if (isLimit && this.intents.postpone(id)) return;
      this.ties.settle(id, reason);
      this.settle(failure(id, reason));
    } else if (!this.sanctions.take(fault)) {
      this.emit("fault", fault);
    }
  }

  private receiveSnapshot(snapshot: Snapshot, wasHeld: boolean): void {
    const nowMs = performance.now();
    const { view } = this;
    const oldZoneId = view.zoneId;
    const isRelay = this.options.sync === "relay";
    // Others are walked by the map alone: the server says where anything else holds them up.
    const walls = this.motion?.walls && this.map.walls;
    const changes = view.fold(snapshot, { isRelay, walls });
    this.ground.follow(changes);
    this.player = view.entities.get(this.welcome.playerId) ?? this.player;
    const isNewZone = view.zoneId !== oldZoneId;
    if (isNewZone || view.tickRate !== this.motion.tickRate) {
      this.motion = new Motion(this, view.tickRate, nowMs);
      // The player may be back before the other zone's map has come.
      if (this.map?.zoneId === view.zoneId) this.motion.walls = this.walls;
    }

    const confirmations = snapshot.payload.confirmations ?? [];
    this.motion.noteSnapshot(confirmations, changes, nowMs, wasHeld);
    this.meter.countError(this.motion.error);
    this.cooldowns.sync(view.tickId, this.tickMs, view.self.cooldowns, nowMs);

    if (!("delta" in snapshot.payload)) {
      this.isUnsound = false;
      this.loadWorld();
    }
    if (snapshot.viewHash !== undefined) this.meter.stats.hashesChecked += 1;
    this.repair(changes.isSound, nowMs);
    for (const confirmation of confirmations) this.settle(confirmation);
    if (isNewZone) this.cooldowns.forgetRefusals();
    this.link.markOnline();
    if (isNewZone && oldZoneId) this.emit("zone", view.zoneId, oldZoneId);
    this.announce(changes);
  }

  private repair(isSound: boolean, nowMs: number): void {
    if (!isSound && !this.isUnsound) {
      this.isUnsound = true;
      this.meter.stats.desyncs += 1;
      this.emit("desync", this.view.tickId);
    }
    if (this.isUnsound && nowMs - this.resumeAskedMs >= RESUME_GAP_MS) this.askToResume();
  }

  private announce({ entered, changed, left }: Changes): void {
    for (const entity of left) this.emit("leave", entity);
    for (const entity of entered) this.emit("enter", entity);
    for (const [entity, before] of changed) this.emit("change", entity, before);
    this.emit("tick", this.view.tickId);
  }

  private receiveEvent(event: GameEvent): void {
    this.sanctions.learn(event);
    this.motion?.noteEvent(event, performance.now());
    if (event.eventType === "society") this.ties.learn(event.data);
    if (event.eventType === "presence")
      this.ties.learnPresence(event.data.playerId, event.data.online);
    if (event.eventType === "social_done") this.ties.settle(event.data.clientIntentId);
    // A later server's event must not pass for one of the SDK's own.
    if (isServerEvent(event.eventType)) this.emit(event.eventType, ...([event.data] as never));
    this.emit("event", event);
    if (event.eventType !== "action" || event.data.characterId === this.player.id) return;
    const { characterId, action, skillId, targetId, target } = event.data;
    if (!this.opening && (action === "attack" || action === "useSkill")) {
      const skill = skillId ?? this.content.basicAttack;
      this.emit("cast", { characterId, skillId: skill, targetId, position: target });
    }
  }

  private settle(outcome: Outcome): void {
    const intent = this.intents.take(outcome.clientIntentId);
    if (!intent) return;
    if (!outcome.success) this.motion.noteRefused(intent.id);
    this.cooldowns.settle(intent.id, outcome);
    intent.resolve(outcome);
    const cast = outcome.success ? undefined : this.castOf(intent.action);
    if (cast) this.emit("cast_cancelled", { ...cast, intentId: intent.id }, outcome);
  }

  private castOf({ action, data }: Action): Cast | undefined {
    if (action !== "attack" && action !== "useSkill" && action !== "aimSkill") return undefined;
    return {
      characterId: this.player.id,
      skillId: data.skillId ?? this.content.basicAttack,
      targetId: action === "aimSkill" ? undefined : data.targetId,
      position: action === "attack" ? undefined : data.position,
    };
  }

  private cooldownOf({ action, data }: Action): string | undefined {
    if (action === "custom") return data.name;
    if (action === "interact" && data.interactionType === "gather") {
      return this.entities.get(data.targetId)?.templateId;
    }
    if (action !== "inventory" || data.subAction !== "use") return undefined;
    return this.self.inventory.find((it) => it.itemId === data.itemId)?.templateId ?? data.itemId;
  }

  /** Fetches the content and the map if they changed. After a failure, each heartbeat tries again. */
  private async loadWorld(): Promise<void> {
    const { zoneId, contentHash } = this.view;
    if (this.isLoading || this.holds(zoneId, contentHash)) return;
    this.isLoading = true;
    try {
      const [content, map] = await Promise.all([
        fetchContent(this.server),
        fetchMap(this.server, zoneId),
      ]);
      // A node may serve another patch than the snapshot's. The next heartbeat then asks again.
      if (this.opening || zoneId === this.zoneId) {
        [this.content, this.map] = [content, map];
        this.walls = new CurrentWalls(map.walls, this.ground);
        if (zoneId === this.zoneId) this.motion.walls = this.walls;
        this.emit("world");
        this.finishOpening();
      }
    } catch (error) {
      this.opening?.reject(error);
      if (this.opening) this.close();
    }
    this.isLoading = false;
    if (zoneId !== this.zoneId) this.loadWorld();
  }

  private holds(zoneId: string, contentHash: string): boolean {
    return this.map?.zoneId === zoneId && this.content.contentHash === contentHash;
  }

  private finishOpening(): void {
    this.opening?.resolve();
    this.opening = undefined;
    const summary = this.earlyCatchup;
    this.earlyCatchup = undefined;
    if (summary) setTimeout(() => this.emit("catchup", ...summary));
  }
}

/** The binary codec would turn NaN, or hundredths beyond 32 bits, into some real place. */
const isEncodable = ({ position, from = position, direction = 0 }: Move) =>
  [position.x, position.y, from.x, from.y, direction].every((value) => Math.abs(value) < 2e7);

const isTooLarge = (frame: string | Uint8Array) => bytesIn(frame) > MAX_MESSAGE_BYTES;

const messageOf = ({ id, zoneId, action }: PendingIntent): ClientMessage => ({
  type: "intent",
  clientIntentId: id,
  zoneId,
  payload: action,
});

const failure = (clientIntentId: string, reason: string): Outcome => ({
  clientIntentId,
  success: false,
  reason,
});
