/** Who connects, and how that is told to the server. */
import { BAD_TOKEN, ConnectionError, type ReconnectOptions, socketUrl } from "./link.js";

type MaybeToken = string | null | undefined;

export interface ConnectOptions {
  /** A new character's name: a guest's, or that of a JWT's player who comes for the first time. */
  name?: string;
  /** An earlier `game.token`, to play the same character. */
  token?: string;
  /** For tokens that soon expire, as JWTs do: asked before each connection, in place of `token`. */
  getToken?: () => MaybeToken | Promise<MaybeToken>;
  /** Default `binary`. */
  codec?: "json" | "binary";
  /** Default `snapshot`. */
  sync?: "snapshot" | "relay";
  /**
   * Default `full`. `lean` takes far fewer bytes in the binary codec: `serverTruth` then has only
   * its `tickId`, moves are no `action` events, and ticks in which nothing happens may come late.
   */
  verbosity?: "lean" | "full";
  reconnect?: ReconnectOptions;
}

const PROTOCOL_VERSION = "2";

export class Login {
  token: string | undefined;
  private readonly clientId = crypto.getRandomValues(new Uint32Array(4)).join("-");

  constructor(
    private readonly server: string | URL,
    private readonly options: ConnectOptions,
  ) {
    this.token = options.token;
  }

  async refresh(): Promise<void> {
    const token = await this.options.getToken?.();
    // A player who has signed out must not come back as a guest.
    if (!token) throw new ConnectionError(BAD_TOKEN, "getToken gave no token");
    this.token = token;
  }

  address(): { url: URL; protocols: string[] } {
    const { name, codec = "binary", sync = "snapshot", verbosity = "full" } = this.options;
    const url = socketUrl(this.server, "/ws");
    const query = { v: PROTOCOL_VERSION, client: this.clientId, codec, sync, verbosity };
    url.search = String(new URLSearchParams({ ...query, ...(name && { name }) }));
    // Unlike a query, a subprotocol stays out of proxies' logs.
    return { url, protocols: this.token ? ["truetick", `token.${this.token}`] : [] };
  }
}
