/** The starter's dungeon and the farm's mail and market, and what the console shows of them. */
import type { Page } from "@playwright/test";
import { cellOnScreen, enter } from "../harness/browser.js";
import { FARM, type Server } from "../harness/server.js";
import { openConsole } from "./console-fixtures.js";
import { bagOf, expect, goldOf, idOf, press, recordToasts, test } from "./players.js";

const zoneOf = (page: Page) => page.evaluate(() => window.truetick.game.zoneId);

async function farmer(page: Page, server: Server, name: string): Promise<Page> {
  await enter(page, server.url, { name });
  await press(page, "Be a grower");
  return page;
}

async function open(page: Page, feature: string) {
  await page.bringToFront();
  await page.keyboard.press("Escape");
  await press(page, "World");
  await press(page.locator("#scripted"), feature);
  await expect(page.getByRole("heading", { name: feature, exact: true })).toBeVisible();
  return page.locator("#scripted");
}

test.describe("on the farm", () => {
  test.use({ world: { folder: FARM } });

  test("goods go by mail and market, and a moderator sees them on their way", async ({
    page,
    context,
    server,
  }) => {
    const ada = await farmer(page, server, "Ada");
    const bob = await farmer(await context.newPage(), server, "Bob");
    const toasts = await recordToasts(ada);
    const mail = await open(ada, "Mail");
    await press(mail.getByLabel("Click to pack"), /^Hoe/);
    await mail.getByLabel("To", { exact: true }).fill("bob");
    await mail.getByLabel("Text").fill("<b>Hello</b>");
    await mail.getByRole("button", { name: "Send" }).dblclick();
    await expect.poll(toasts).toContain("Your letter to Bob is sent.");

    const mailbox = await open(bob, "Mail");
    await expect(mailbox).toContainText("From Ada: <b>Hello</b>");
    await press(mailbox, "Collect");
    await expect(mailbox).toContainText("Letters: 0");
    await expect.poll(() => bagOf(bob)).toMatchObject({ hoe: 2 });
    const stall = await open(bob, "Market");
    await press(stall.getByLabel("Click to offer"), /^Axe/);
    await expect(stall).toContainText("For sale: 1");
    const bobsId = await idOf(bob);
    // He lingers for a moment, and would still take the gold himself.
    const isBobHere = () => ada.evaluate((id) => window.truetick.game.entities.has(id), bobsId);
    await expect.poll(isBobHere).toBe(true);
    await bob.close();
    await expect.poll(isBobHere).toBe(false);

    const moderator = await context.newPage();
    await openConsole(moderator, server.url);
    await expect(moderator.locator("#roster")).toContainText("Ada");
    await expect(moderator.locator("#roster")).not.toContainText("Bob");
    await press(await open(ada, "Market"), "Buy for 10");
    await expect.poll(() => bagOf(ada)).toMatchObject({ axe: 2 });
    expect(await goldOf(ada)).toBe(20);
    await moderator.bringToFront();
    await press(moderator, "Instances");
    await expect(moderator.locator("#parcels")).toContainText(`10 Gold@market → ${bobsId}`);
  });
});

test.describe("in the starter", () => {
  const retiresSoon = (text: string) => text.replace("retire_seconds = 120", "retire_seconds = 1");
  test.use({ world: { edits: { "world.toml": retiresSoon } } });

  test("a player goes into the dungeon, which a moderator replays once it has retired", async ({
    page,
    context,
    server,
  }) => {
    await enter(page, server.url, { name: "Ada" });
    const playerId = await idOf(page);
    await server.admin("teleport", { playerId, position: { x: 122.5, y: 117.5 } });
    await expect(async () => {
      const warden = await cellOnScreen(page, 122, 115);
      await page.mouse.click(warden.x, warden.y);
      await expect(page.locator("#scripted")).toContainText("The Barrow", { timeout: 2_000 });
    }).toPass();
    await press(page, "Go in");
    await expect.poll(() => zoneOf(page)).toBe(`barrow:${playerId}`);
    await expect(page.locator("#place")).toHaveText("Barrow Stairs");

    const moderator = await context.newPage();
    await openConsole(moderator, server.url);
    await press(moderator, "Instances");
    await expect(moderator.locator("#services")).toContainText("@dungeon");
    await press(moderator.locator("#instances"), `barrow:${playerId}`);
    await expect(moderator.getByLabel("Zone", { exact: true })).toHaveValue(`barrow:${playerId}`);
    await server.admin("teleport", { playerId, zoneId: "vale" });
    await press(moderator.locator("#retired"), /^barrow:player-\d+~/);
    await expect(moderator.locator("#stage")).toContainText("Replay at");
  });
});
