/** Lets a few bots play, one of them badly, and saves docs/images/console.png. */
import { chromium } from "@playwright/test";
import { connect, type Game } from "@truetick/sdk";
import { launchOptions, overridePages } from "../harness/browser.js";
import { ADMIN_TOKEN, ROOT, Server } from "../harness/server.js";

/** Long enough to fill the charts. */
const WATCH_SECONDS = 120;
const NAMES = ["Ada", "Bram", "Cora", "Dov", "Edda", "Finn"];

const server = await new Server().start();
const browser = await chromium.launch(launchOptions());
const games: Game[] = [];
try {
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 } });
  await overridePages(context);
  const page = await context.newPage();
  await page.goto(`${server.url}/admin`);
  await page.getByLabel("Admin token").fill(ADMIN_TOKEN);
  await page.keyboard.press("Enter");

  const wander = (centre: number) => centre + Math.random() * 20 - 10;
  for (let second = 0; second < WATCH_SECONDS; second++) {
    const name = NAMES[Math.floor((second * NAMES.length) / WATCH_SECONDS)];
    if (games.at(-1)?.player.name !== name) games.push(await connect(server.url, { name }));
    for (const game of games) await game.move({ x: wander(128), y: wander(128) });
    if (second % 2 === 0) await games[2]?.move({ x: -1, y: 0 });
    if (second % 5 === 0) await games[2]?.attack("npc-99999");
    await page.waitForTimeout(900 - 100 * games.length);
  }
  await page.locator("#roster").getByText("Cora").click();
  await page.locator("#player").waitFor();
  await page.mouse.move(0, 0);
  await page.screenshot({ path: `${ROOT}docs/images/console.png` });
} finally {
  for (const game of games) game.close();
  await browser.close();
  await server.dispose();
}
