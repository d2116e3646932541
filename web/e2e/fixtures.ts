/** Each test has a server of its own, and fails on a console error or a request to another host. */
import { test as base, expect } from "@playwright/test";
import { overridePages } from "../harness/browser.js";
import { Server, type ServerOptions } from "../harness/server.js";

interface Fixtures {
  world: ServerOptions;
  /** What Chromium itself logs for a failed request, where a test causes one on purpose. */
  expectedErrors: RegExp | undefined;
  server: Server;
  watchfulness: undefined;
}

export const test = base.extend<Fixtures>({
  world: [{}, { option: true }],
  expectedErrors: [undefined, { option: true }],
  server: async ({ world, context }, use) => {
    const server = await new Server(world).start();
    await use(server);
    // Pages that outlived the server would log their attempts to reconnect.
    if (test.info().errors.length === 0) await Promise.all(context.pages().map((it) => it.close()));
    await server.dispose();
  },
  watchfulness: [
    async ({ context, expectedErrors }, use) => {
      const problems: string[] = [];
      await overridePages(context);
      context.on("weberror", (error) => problems.push(String(error.error().stack)));
      context.on("console", (message) => {
        const text = `${message.text()} ${message.location().url}`;
        if (message.type() === "error" && !expectedErrors?.test(text)) problems.push(text);
      });
      context.on("request", (request) => {
        if (new URL(request.url()).hostname !== "127.0.0.1") problems.push(request.url());
      });
      await use(undefined);
      expect(problems).toEqual([]);
    },
    { auto: true },
  ],
});

export { expect };
