/** A TCP proxy on loopback that makes the network bad. */
import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

export class BadNetwork {
  /** While true, the server's answers are lost, though what the client sends still arrives. */
  losesAnswers = false;
  private readonly sockets = new Set<Socket>();
  private readonly listener = createServer({ noDelay: true }, (client) => this.accept(client));
  private seed = 1;

  /** Each way takes half of `roundTripMs`, and up to `jitterMs` more. */
  constructor(
    private readonly serverUrl: string,
    private readonly delays = { roundTripMs: 0, jitterMs: 0 },
  ) {}

  get url(): string {
    return `http://127.0.0.1:${(this.listener.address() as AddressInfo).port}`;
  }

  async start(): Promise<this> {
    await once(this.listener.listen(0, "127.0.0.1"), "listening");
    return this;
  }

  cutConnections(): void {
    for (const socket of this.sockets) socket.destroy();
  }

  close(): void {
    this.listener.close();
    this.cutConnections();
  }

  private accept(client: Socket): void {
    const port = Number(new URL(this.serverUrl).port);
    const server = connect({ host: "127.0.0.1", port, noDelay: true });
    this.forward(client, server, () => false);
    this.forward(server, client, () => this.losesAnswers);
  }

  private forward(from: Socket, to: Socket, isLost: () => boolean): void {
    this.sockets.add(from);
    // Each delivery waits for the one before it, since TCP keeps order.
    let queue = Promise.resolve();
    const later = (deliver: () => void) => {
      this.seed = (this.seed * 48271) % 0x7fffffff;
      const delayMs = this.delays.roundTripMs / 2 + (this.seed / 0x7fffffff) * this.delays.jitterMs;
      const due = new Promise((resolve) => setTimeout(resolve, delayMs));
      queue = Promise.all([queue, due]).then(deliver);
    };
    from.on("data", (bytes) => isLost() || later(() => to.writable && to.write(bytes)));
    from.on("error", () => to.destroy());
    from.on("close", () => {
      this.sockets.delete(from);
      later(() => to.end());
    });
  }
}
