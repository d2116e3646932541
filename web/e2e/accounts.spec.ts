import { createHmac } from "node:crypto";
import type { Page } from "@playwright/test";
import { logIn, logOut } from "@truetick/sdk";
import { enter, positionOf } from "../harness/browser.js";
import { expect, idOf, press, roundTrip, smallWorld, test } from "./players.js";

const SECRET = "a secret of thirty-two bytes, or more";
const PASSWORD = "correct horse";

test.use({ world: smallWorld(), expectedErrors: /status of 40[19]|ERR_FAILED/ });

/** Fills in the form that is in sight, and presses Enter. */
async function submit(page: Page, fields: Record<string, string>): Promise<void> {
  for (const [label, text] of Object.entries(fields)) {
    await page.getByLabel(label, { exact: true }).filter({ visible: true }).fill(text);
  }
  await page.keyboard.press("Enter");
}

async function registerAs(page: Page, username: string, more = {}): Promise<void> {
  await page.getByRole("tab", { name: "New account" }).click();
  await submit(page, {
    Username: username,
    Password: PASSWORD,
    "Password again": PASSWORD,
    ...more,
  });
}

test("a guest keeps the character, changes the password, and logs in again", async ({
  page,
  server,
}) => {
  const [notice, problem] = [
    page.locator("#standing"),
    page.getByRole("dialog").getByRole("alert"),
  ];
  await enter(page, server.url, { name: "Ada" });
  await page.evaluate(() => history.replaceState(null, "", "/?name=Stranger"));
  const start = await positionOf(page);
  await press(page, "Account");
  await page.getByText("You are a guest").click();
  await page.keyboard.press("d", { delay: 150 });
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toBeHidden();
  await roundTrip(page);
  expect(await positionOf(page)).toEqual(start);

  await press(page, "Account");
  await submit(page, { Username: "lovelace", Password: PASSWORD });
  await expect(problem, "Enter makes no account").toHaveText("The username or password is wrong");
  await registerAs(page, "ab");
  await expect(problem).toHaveText(
    "A username has 3 to 32 letters (A to Z), digits, dots, hyphens or underscores",
  );
  await registerAs(page, "lovelace", { "Password again": "correct hose" });
  await expect(problem).toHaveText("The two passwords differ");
  await registerAs(page, "lovelace", { "New name for the character": "Ada L" });
  await expect(notice).toContainText("Your account lovelace is ready");
  await expect(page.locator("#name")).toHaveText("Ada L");

  await press(page, "Account");
  await submit(page, {
    "Current password": PASSWORD,
    "New password": "battery staple",
    "New password again": "battery staple",
  });
  await expect(notice).toContainText("Your password is changed");
  await press(page, "Account");
  await expect(page.getByText("Logged in as lovelace.")).toBeVisible();
  await press(page, "Log out");
  await expect(page.locator("#name")).toHaveText("Stranger");

  await press(page, "Account");
  await submit(page, { Username: "lovelace", Password: "battery staple" });
  await expect(page.locator("#name")).toHaveText("Ada L");

  await logOut(server.url, await page.evaluate(() => window.truetick.game.token));
  await expect(page.locator("#curtain")).toContainText("Your session has ended");
  await press(page, "Continue");
  await expect(page.getByRole("dialog")).toContainText("Log in again");
  await press(page, "Play as a guest");
  await expect(page.locator("#name")).toHaveText("Stranger");
});

test("the dialog opens again at once after Escape", async ({ page, server }) => {
  await enter(page, server.url, { name: "Ada" });
  await press(page, "Account");
  // As Escape does. The button is pressed before the browser has told of the closing.
  await page.getByRole("dialog").evaluate(async (dialog: HTMLDialogElement) => {
    const hasClosed = new Promise((it) => dialog.addEventListener("close", it));
    dialog.requestClose();
    await Promise.resolve();
    document.querySelector<HTMLElement>("#surroundings button")?.click();
    await hasClosed;
  });
  await expect(page.getByRole("dialog")).toBeVisible();
});

test("a registration whose answer is lost still ends in the account", async ({ page, server }) => {
  await enter(page, server.url, { name: "Ada" });
  const playerId = await idOf(page);
  await page.route("**/api/accounts/*", async (route) => {
    await route.fetch();
    await route.abort();
  });
  await press(page, "Account");
  await registerAs(page, "lovelace");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("cannot be reached");
  await page.unroute("**/api/accounts/*");
  await press(page, "Keep my character");
  await expect(page.locator("#standing")).toContainText("The account lovelace is yours");
  expect(await idOf(page)).toBe(playerId);
  expect(await logIn(server.url, { username: "lovelace", password: PASSWORD })).toMatchObject({
    playerId,
  });
});

for (const hasLocks of [true, false]) {
  test(`a guest comes back in a new tab, and a second is another (${hasLocks ? "HTTPS" : "plain HTTP"})`, async ({
    context,
    server,
  }) => {
    if (!hasLocks) await context.addInitScript("delete Navigator.prototype.locks");
    const open = async () => enter(await context.newPage(), server.url, {});
    const [first, second] = [await open(), await open()];
    const ids = [await idOf(first), await idOf(second)];
    expect(ids[0]).not.toBe(ids[1]);
    // What a browser that was killed has on its disk.
    const storage = await second.evaluate(() => ({ ...localStorage }));
    await second.close();
    const third = await open();
    expect(await idOf(third)).toBe(ids[1]);
    await expect(first.locator("#curtain")).toBeHidden();

    await Promise.all([first.close(), third.close()]);
    const page = await context.newPage();
    await page.addInitScript((all) => Object.assign(localStorage, all), storage);
    expect(await idOf(await enter(page, server.url, {}))).toBe(ids[0]);
  });
}

test.describe("with guests off", () => {
  test.use({ world: { flags: ["--no-guests", "--jwt-secret", SECRET] } });

  test("the page asks for an account, or takes a JWT", async ({ context, page, server }) => {
    await page.goto(server.url);
    await page.getByRole("dialog").waitFor();
    await page.keyboard.press("Escape");
    await expect(page.getByRole("textbox", { name: "Username" })).toBeFocused();
    await registerAs(page, "lovelace");
    await expect(page.locator("#name")).toHaveText("lovelace");

    const claims = { sub: "42", name: "Grace", exp: Date.now() / 1000 + 600 };
    const parts = [{ alg: "HS256" }, claims].map((it) => Buffer.from(JSON.stringify(it)));
    const signed = parts.map((it) => it.toString("base64url")).join(".");
    const signature = createHmac("sha256", SECRET).update(signed).digest("base64url");
    const other = await context.newPage();
    await other.goto(`${server.url}/#token=${signed}.${signature}`);
    await expect(other.locator("#name")).toHaveText("Grace");
    expect(other.url()).toBe(`${server.url}/`);
  });
});
