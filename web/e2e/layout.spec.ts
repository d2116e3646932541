import type { Locator } from "@playwright/test";
import { enter } from "../harness/browser.js";
import { FARM } from "../harness/server.js";
import { button, expect, idOf, press, test } from "./players.js";

const SIZES = [
  [320, 568],
  [390, 750],
  [667, 340],
  [1280, 720],
] as const;

const allSkills = (text: string) => text.replace(/, level = \d/g, ", level = 1");

async function overlap(a: Locator, b: Locator): Promise<boolean> {
  const [p, q] = [await a.boundingBox(), await b.boundingBox()];
  if (!p || !q) return false;
  return p.x < q.x + q.width && q.x < p.x + p.width && p.y < q.y + q.height && q.y < p.y + p.height;
}

for (const [width, height] of SIZES) {
  test.describe(`at ${width} by ${height}`, () => {
    const isPhone = width < 760;
    test.use({
      viewport: { width, height },
      hasTouch: isPhone,
      isMobile: isPhone,
      world: { edits: { "world.toml": allSkills } },
    });

    test("nothing hides what the player needs", async ({ page, server, joinAs }) => {
      await enter(page, server.url, { name: "Ada" });
      const [skills, menu] = [page.locator("#skills"), page.locator("#menu")];
      for (const control of await page.locator("#bottom button:visible").all()) {
        await expect(control).toBeInViewport({ ratio: 1 });
      }
      expect((await menu.boundingBox())?.height, "the menu is one row").toBeLessThan(50);
      await expect(skills.getByText("Fireball")).toBeVisible({ visible: isPhone });

      for (const name of ["Help", "Social", "Quests", "Bag"]) {
        await press(menu, new RegExp(`^${name}`));
        await expect(page.locator(".panel")).toBeInViewport({ ratio: 1 });
        for (const bar of [skills, menu])
          expect(await overlap(page.locator(".panel"), bar)).toBe(false);
      }
      await press(page.locator("#bag"), "Health Potion");
      for (const name of ["Use", "Drop"])
        await expect(button(page, name)).toBeInViewport({ ratio: 1 });
      await press(page, "Close");

      await page.keyboard.press("t");
      await (await joinAs("Bob")).invite("party", await idOf(page));
      await server.admin("announce", { message: "The server restarts at noon." });
      await expect(page.locator("#announcement")).toBeVisible();
      await expect(button(page, "Accept")).toBeInViewport({ ratio: 1 });
      await expect(page.locator("#target-name")).toBeVisible();
      expect(await overlap(page.locator("#notices"), page.locator("#target"))).toBe(false);
    });
  });
}

test.describe("on the farm", () => {
  test.use({ world: { folder: FARM } });

  test("a panel covers none of the world's actions", async ({ page, server }) => {
    await enter(page, server.url, { name: "Ada" });
    const [panel, actions] = [page.locator("#scripted"), page.locator("#intents")];
    await panel.waitFor();
    for (const width of [390, 760, 1100, 1920]) {
      await page.setViewportSize({ width, height: 700 });
      await expect(actions).toBeInViewport({ ratio: 1 });
      expect(await overlap(panel, actions), `at a width of ${width}`).toBe(false);
    }
    await expect(page.locator("#skills"), "a farmer has no skills").toBeHidden();
  });
});

test("a key moves panels at once, and not under the next click", async ({ page, server }) => {
  await enter(page, server.url, { name: "Ada" });
  const showedBag = await page.evaluateHandle(() => {
    const afterEachKey: boolean[] = [];
    addEventListener("keydown", () => afterEachKey.push(document.getElementById("bag") !== null));
    return afterEachKey;
  });
  await page.keyboard.press("b");
  await page.keyboard.press("Escape");
  expect(await showedBag.jsonValue()).toEqual([true, false]);
});
