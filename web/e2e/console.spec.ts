import { createHmac } from "node:crypto";
import { register } from "@truetick/sdk";
import { enter } from "../harness/browser.js";
import { ADMIN_TOKEN, HATCH, POND } from "../harness/server.js";
import {
  button,
  carryOut,
  expect,
  HOSTILE,
  namesInTheMiddle,
  openConsole,
  press,
  select,
  signIn,
  submit,
  test,
} from "./console-fixtures.js";

const JWT_SECRET = "a-secret-for-the-web-tests-of-32-bytes";

function jwtOf(sub: string): string {
  const parts = [{ alg: "HS256" }, { sub, exp: Math.floor(Date.now() / 1000) + 600 }];
  const signed = parts.map((it) => Buffer.from(JSON.stringify(it)).toString("base64url")).join(".");
  return `${signed}.${createHmac("sha256", JWT_SECRET).update(signed).digest("base64url")}`;
}

test("a moderator bans a player, whose name stays text", async ({ page, context, server }) => {
  const player = await enter(await context.newPage(), server.url, { name: HOSTILE });
  await page.bringToFront();
  await openConsole(page, server.url);
  await select(page, HOSTILE);
  await carryOut(page, "Ban", { Reason: "<i>duping</i>" });
  await expect(player.getByText("<i>duping</i>").first()).toBeVisible();
  await expect(page.locator("#sheet")).toContainText(/Banned until .*: <i>duping<\/i>/);
  await expect(page.locator("#roster-title")).toHaveText("0 players online");
  await expect(page.locator("#phases-legend")).toHaveText(/step (?!0\.00)\d/);

  await press(page, "Past actions");
  const entry = page.locator("#entries li");
  await expect(entry).toContainText(`ban ${HOSTILE} (player-1)donefor 10 minutes“<i>duping</i>”`);
  await expect(entry).toContainText("by <b>Mo</b> from 127.0.0.1");
  await expect(page.locator("img, i, small b")).toHaveCount(0);

  // The tab remembers the token, and nothing that outlives the tab does.
  await page.reload();
  await page.getByLabel("Find a player").fill("ONERROR");
  await page.locator("#roster").getByText("banned").click();
  await carryOut(page, "Unban");
  await player.reload();
  await player.locator("body.playing").waitFor();
  await expect(page.locator("#bytes-legend")).toHaveText(/now (?!0\.00)\d/);
  expect(JSON.stringify(await context.storageState()) + page.url()).not.toContain(ADMIN_TOKEN);
  await press(page, "Sign out");
  await expect(page.getByLabel("Admin token")).toBeFocused();
});

test.describe("in two zones", () => {
  const edits = {
    "content/hat.toml": () => "[items.hat]\nname = 'Hat'\nequip = { slot = 'head' }\n[items.pin]",
  };
  test.use({ world: { folder: HATCH, edits, flags: ["--jwt-secret", JWT_SECRET] } });

  test("a sheet shows the whole character, online or not", async ({ page, server, join }) => {
    const emile = await join("Émile", { token: jwtOf("auth0|4711") });
    const playerId = emile.player.id;
    await server.admin("give", { playerId, itemId: "hat", quantity: 1 });
    await emile.inventory("equip", "hat");
    await server.admin("mute", { playerId, seconds: 600, reason: "shouting" });
    await openConsole(page, server.url);
    await page.getByLabel("Find a player").fill("auth0|4711");
    await expect(page.locator("#roster-title")).toHaveText("1 player found");
    await select(page, "Émile");
    const sheet = page.locator("#sheet");
    await expect(sheet).toContainText(/Muted until .*: shouting/);
    await expect(sheet).toContainText("Onlinein field at 10.5, 10.5LoginJWT auth0|4711");
    await expect(page.locator("#bag")).toHaveText("Gold100Gem5");
    await expect(page.locator("#equipment")).toHaveText("Hathead");

    emile.close();
    await page.getByLabel("Find a player").fill("émile");
    await expect(page.locator("#roster")).toHaveText(/^Émileoffline/);
    await expect(sheet).toContainText("Offlinein field at 10.5, 10.5");
    await expect(button(page, "Kick")).toBeDisabled();
    await expect.poll(() => namesInTheMiddle(page)).toContain("Émile (offline)");
    await press(page, "Take");
    const held = ["Gold (has 100)", "Gem (has 5)", "Hat (has 1)"];
    await expect(page.getByRole("dialog").getByRole("option")).toHaveText(held);
    await submit(page, { Item: "gem", Quantity: "2" });
    await expect(page.locator("#bag")).toHaveText("Gold100Gem3");

    // Esc closes one thing at a time, and gives the focus back.
    await press(page, "Give");
    await page.keyboard.press("Escape");
    await expect(button(page, "Give")).toBeFocused();
    await page.keyboard.press("Escape");
    await expect(sheet).toBeHidden();
    await expect(button(page, "Players")).toBeFocused();
    await select(page, "Émile");
    await press(page, "Close the sheet");
    await expect(page.locator("#roster button")).toBeFocused();

    await register(server.url, { username: "newcomer", password: "long enough", name: "Flo" });
    await page.getByLabel("Find a player").fill("newcomer");
    await select(page, "Flo");
    await expect(sheet).toContainText("Offlinehas never playedLoginaccount newcomer");
  });

  test("all who are online are listed and followed, and lists stay fresh", async ({
    page,
    server,
    join,
  }) => {
    const [ada, bob] = [await join("Ada"), await join("Bob")];
    await server.admin("teleport", { playerId: bob.player.id, zoneId: "cellar" });
    await openConsole(page, server.url);
    const rows = page.locator("#roster button");
    await expect(rows).toHaveText([/Ada.*in field/, /Bob.*in cellar/]);
    await select(page, "Bob");
    const zone = page.getByLabel("Zone", { exact: true });
    await expect(zone).toHaveValue("cellar");
    await expect.poll(() => namesInTheMiddle(page)).toContain("Bob");
    await carryOut(page, "Teleport", { Zone: "field", Position: "40, 40" });
    await expect(zone).toHaveValue("field");
    await expect.poll(() => namesInTheMiddle(page)).toEqual(["Bob"]);

    // The most refused come first, but not while the pointer is on the list.
    await rows.first().hover();
    await bob.attack("npc-99999");
    await expect(rows).toHaveText([/Ada/, /Bob.*1 refusal/]);
    await expect(page.locator("#refusals")).toHaveText("invalid target1");
    await page.getByLabel("Find a player").hover();
    await expect(rows).toHaveText([/Bob/, /Ada/]);

    await page.getByLabel("Find a player").fill("ad");
    await expect(rows).toHaveText([/Ada/]);
    await server.admin("mute", { playerId: ada.player.id });
    await expect(rows).toHaveText([/Ada.*muted/]);
    await expect(page.getByLabel("Find a player")).toBeFocused();
    await press(page, "Audit log");
    await expect(page.locator("#entries li").first()).toContainText("mute Ada");
    for (let sent = 1; sent <= 50; sent++)
      await server.admin("announce", { message: `News ${sent}` });
    await expect(page.locator("#entries li").first()).toContainText("News 50");
    await press(page, "Older →");
    await expect(page.locator("#entries li")).toHaveText([/^mute/, /^teleport/, /^teleport/]);
  });

  test.describe(() => {
    test.use({ expectedErrors: /ERR_FAILED/ });

    test("a gift is made once, and a silent server is noticed", async ({ page, server, join }) => {
      const ada = await join("Ada");
      await openConsole(page, server.url);
      await select(page, "Ada");
      await page.route("**/give", (route) => route.fetch().then(() => route.abort()), { times: 1 });
      await press(page, "Give");
      const dialog = page.getByRole("dialog");
      await press(dialog, "Give");
      await expect(dialog).toContainText("does not answer. It may have been done");
      await button(dialog, "Give").dblclick();
      await expect(dialog).toBeHidden();
      await carryOut(page, "Rename", { "New name": "Cy" });
      await expect(page.locator("#roster")).toContainText("Cy");
      await expect.poll(() => [ada.player.name, ada.self.gold]).toEqual(["Cy", 101]);

      await press(page, "Server");
      await expect(page.getByRole("row", { name: /^field 127\.0\.0\.1:\d+ \d+ 1$/ })).toBeVisible();
      server.freeze();
      await expect(page.locator("#silence")).toContainText("The server does not answer.");
      await expect(page.locator("#caption")).toHaveText(/^As at .*does not answer/);
      await expect(page.locator("#nodes")).toContainText("(this one)no answer");
      server.thaw();
      await expect(page.locator("#caption")).toContainText("Live, tick");
      await expect(page.locator("#nodes")).toContainText("(this one)up");
      await expect(page.locator("#silence")).toBeHidden();

      // A zone that answers, but whose ticks have stopped.
      let census: unknown;
      await page.route("**/census?*", async (route) => {
        census ??= await (await route.fetch()).json();
        await route.fulfill({ json: census });
      });
      await expect(page.locator("#caption")).toContainText("Stuck at tick");
    });
  });

  test("on a phone all fits, and a double click does nothing else", async ({
    page,
    server,
    join,
  }) => {
    await join("Ada Lovelace the Longer");
    await page.setViewportSize({ width: 320, height: 568 });
    await openConsole(page, server.url);
    await select(page, "Ada Lovelace the Longer");
    await expect(button(page, "Trace goods")).toBeInViewport({ ratio: 1 });

    // The dialog's own button comes up under the pointer, between the two clicks.
    await press(page, "Kick");
    await button(page.getByRole("dialog"), "Kick").hover();
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    await press(page, "Cancel");
    // So does its field, under a held Enter.
    await page.keyboard.down("Enter");
    await page.keyboard.down("Enter");
    await page.keyboard.up("Enter");
    // The next dialog is opened before the browser has told of this one's closing.
    await button(page, "Cancel").evaluate(async (cancel: HTMLElement) => {
      const hasClosed = new Promise((it) =>
        cancel.closest("dialog")?.addEventListener("close", it),
      );
      cancel.click();
      await Promise.resolve();
      (document.activeElement as HTMLElement).click();
      await hasClosed;
    });
    await press(page, "Cancel");
    await press(page, "Past actions");
    await expect(page.getByText("Nothing is logged yet.")).toBeInViewport();

    await press(page, "Watch");
    await expect(page.locator("#caption")).toBeInViewport();
    await expect(button(page, "Play")).toBeInViewport({ ratio: 1 });
    await expect(page.locator("#timeline li").first()).toBeVisible();
    const overflowing = () =>
      page.evaluate(() =>
        [...document.querySelectorAll("button, input, select")]
          .filter(
            (it) =>
              it.getBoundingClientRect().right > innerWidth ||
              (it.matches(".tabs *") && it.scrollWidth > it.clientWidth),
          )
          .map((it) => it.outerHTML),
      );
    for (const width of [320, 390, 1000]) {
      await page.setViewportSize({ width, height: 700 });
      expect(await overflowing()).toEqual([]);
    }
  });
});

test.describe(() => {
  test.use({ world: { folder: POND }, expectedErrors: /status of (400|401|409|422)/ });

  test("what is refused is explained", async ({ page, server, join }) => {
    await join("Ada");
    await page.goto(`${server.url}/admin`);
    await expect(page.locator("button, input, select, a")).toHaveCount(3);
    await signIn(page, "wrong");
    await expect(page.getByRole("alert")).toHaveText("That is not this server's admin token.");
    await signIn(page, "пароль");
    await expect(page.getByRole("alert")).toContainText(/not this server's.*check the keyboard/);
    await signIn(page);
    await select(page, "Ada");
    await press(page, "Give");
    await page.getByRole("dialog").getByLabel("Item").selectOption("worm");
    await page.getByLabel("Quantity").fill("9999");
    await page.keyboard.press("Enter");
    await expect(page.getByRole("dialog")).toContainText("nothing was changed: bag full");
    await expect(page.getByLabel("Quantity")).toHaveValue("9999");
    await press(page, "Cancel");

    await press(page, "Server");
    server.edit({ "content/extra.toml": () => "[items.stone]\nvalue = '<b>'" });
    await press(page, "Reload the folder");
    await expect(page.locator("#reloaded")).toContainText(/extra\.toml:2.*cannot be `'<b>'`/);
    server.edit({ "content/extra.toml": () => "[items.stone]\nvalue = 1" });
    await press(page, "Reload the folder");
    await expect(page.locator("#reloaded")).toContainText("Patched in tick");
    await expect(page.locator("#items option[value=Stone]")).toBeAttached();

    await page.route("**/cluster?*", (route) => route.fulfill({ status: 401 }));
    await expect(page.getByRole("alert")).toHaveText("The server no longer takes that token.");
  });
});
