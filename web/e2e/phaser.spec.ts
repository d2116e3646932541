/** examples/phaser, started as its README says, and so on another origin than the game server. */
import { type ChildProcess, spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { Page } from "@playwright/test";
import type { Game } from "@truetick/sdk";
import { build } from "esbuild";
import { HATCH, ROOT, type Server } from "../harness/server.js";
import { expect, test } from "./fixtures.js";

/** What these tests read of the example's `window.example`, without Phaser's types. */
declare const example: {
  game: Game;
  scene: {
    views: Map<string, { x: number; y: number; figure: { type: string } }>;
    children: { list: { tilesDrawn?: number; layer?: { width: number } }[] };
    cameras: { main: { zoom: number; midPoint: { x: number; y: number } } };
  };
};

const EXAMPLE = join(ROOT, "examples/phaser");
const SIZE = { width: 800, height: 560 };
const PASSWORD = "a long enough password";

function readmeBlock(language: string): string {
  const readme = readFileSync(join(EXAMPLE, "README.md"), "utf8");
  return readme.split(`\`\`\`${language}\n`)[1]?.split("```")[0] ?? "";
}

let host: ChildProcess;
let origin: string;

// One worker, since they share the example's folder.
test.describe.configure({ mode: "default" });
test.use({ viewport: SIZE });

test.beforeAll(async () => {
  const env = { ...process.env, npm_config_prefer_offline: "true" };
  host = spawn("bash", ["-ec", readmeBlock("sh")], { cwd: ROOT, env, detached: true });
  origin = await new Promise((resolve, reject) => {
    let output = "";
    const read = (text: Buffer) => {
      output += stripVTControlCharacters(String(text));
      const address = /http:\/\/127\.0\.0\.1:\d+(?=\/)/.exec(output);
      if (address) resolve(address[0]);
    };
    host.stdout?.on("data", read);
    host.stderr?.on("data", read);
    host.on("exit", () => reject(new Error(`the README's start ended:\n${output}`)));
  });
});

test.afterAll(() => {
  if (host.pid && host.exitCode === null) process.kill(-host.pid);
});

async function submit(page: Page, button: string, password = ""): Promise<void> {
  await page.getByLabel("Name").fill("Ada");
  await page.getByLabel("Password").fill(password);
  await page.getByRole("button", { name: button }).click();
}

const open = (page: Page, server: Server) => page.goto(`${origin}/?server=${server.url}`);
const position = (page: Page) => page.evaluate(() => example.game.player.position);
const isDrawn = (page: Page, name: string) =>
  page.waitForFunction((name) => {
    if (!("example" in window)) return false;
    const entity = [...example.game.entities.values()].find((it) => it.name === name);
    return entity && example.scene.views.has(entity.id);
  }, name);

async function clickOn(page: Page, name: string): Promise<void> {
  const { x, y } = await page.evaluate((name) => {
    const entity = [...example.game.entities.values()].find((it) => it.name === name);
    const view = example.scene.views.get(entity?.id ?? "");
    if (!view) throw new Error(`${name} is not drawn`);
    const { midPoint, zoom } = example.scene.cameras.main;
    return { x: (view.x - midPoint.x) * zoom, y: (view.y - midPoint.y) * zoom };
  }, name);
  await page.mouse.click(SIZE.width / 2 + x, SIZE.height / 2 + y - 5);
}

test("a guest sees the starter's art, walks, chats and changes zone", async ({ page, server }) => {
  await open(page, server);
  await submit(page, "Play");
  await isDrawn(page, "Ada");
  await page.waitForFunction(() => example.scene.children.list.some((it) => it.tilesDrawn));
  const figure = await page.evaluate(
    () => example.scene.views.get(example.game.player.id)?.figure.type,
  );
  expect(figure).toBe("Image");

  const start = await position(page);
  await page.keyboard.down("s");
  await expect.poll(async () => (await position(page)).y).toBeGreaterThan(start.y + 0.4);
  await page.keyboard.up("s");

  await page.keyboard.press("Enter");
  await page.keyboard.type("<b>Olá</b>");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("log")).toContainText("Ada: <b>Olá</b>");

  const playerId = await page.evaluate(() => example.game.player.id);
  await server.admin("teleport", { playerId, zoneId: "cave" });
  await page.waitForFunction(() => {
    const { zoneId, width } = example.game.map;
    const layer = example.scene.children.list.find((it) => it.tilesDrawn)?.layer;
    return zoneId === "cave" && layer?.width === width;
  });
});

test.describe("in a world without art", () => {
  const rat = '{ creature = "rat", x = 9.5, y = 10.5 }, { creature = "guard"';
  const addRat = (text: string) => `${text.replace('{ creature = "guard"', rat)}rat = {}\n`;
  test.use({
    world: { folder: HATCH, edits: { "world.toml": addRat } },
    expectedErrors: /404.*sprites\.json|401.*accounts\/login/,
  });

  test("an account fights, takes a portal, and logs in again", async ({ page, server }) => {
    await open(page, server);
    await submit(page, "Register", PASSWORD);
    await isDrawn(page, "Rat");
    await clickOn(page, "Rat");
    await page.waitForFunction(() =>
      [...example.game.entities.values()].some((it) => it.name === "Rat" && it.health === 45),
    );
    await clickOn(page, "Hatch");
    await isDrawn(page, "Cook");

    await open(page, server);
    await submit(page, "Play", "not the password");
    await expect(page.locator("output")).toContainText(/password/);
    await submit(page, "Play", PASSWORD);
    await isDrawn(page, "Cook");
    await page.mouse.click(SIZE.width / 2 + 96, SIZE.height / 2);
    await expect.poll(async () => (await position(page)).x).toBeCloseTo(6.5, 1);
  });

  test("the README's smallest game walks to a click", async ({ page, server }) => {
    const { outputFiles } = await build({
      stdin: {
        contents: `${readmeBlock("ts")}window.example = { game };`,
        loader: "ts",
        resolveDir: EXAMPLE,
      },
      tsconfig: join(EXAMPLE, "tsconfig.json"),
      bundle: true,
      format: "esm",
      write: false,
    });
    const script = { contentType: "text/javascript", body: outputFiles[0]?.text };
    await page.route("**/build/main.js", (route) => route.fulfill(script));
    await open(page, server);
    // Phaser's canvas is 1024 by 768, and ignores clicks until its scene runs.
    await expect(async () => {
      await page.locator("canvas").click({ position: { x: 512, y: 384 + 32 } });
      await page.waitForFunction(() => example.game.player.position.y > 12, null, {
        timeout: 2000,
      });
    }).toPass();
    expect((await position(page)).x).toBeCloseTo(10.5, 1);
  });
});
