import type { Page, WebSocketRoute } from "@playwright/test";
import { deltaFrame, fullFrame, personRow } from "../harness/life-frames.js";
import { expect, test } from "./fixtures.js";

const screenOf = (page: Page, x: number, y: number) =>
  page.evaluate((place) => window.truetickTown.toScreen(place), { x, y });

async function offer(page: Page, lifePort: number | undefined): Promise<void> {
  await page.route("**/client-config.json", (route) =>
    route.fulfill({ json: { worldName: "Mock", lifePort } }),
  );
}

test("the server's town shows people who move, and their needs", async ({ page, server }) => {
  await page.goto(`${server.url}/town`);
  await page.locator("body.playing").waitFor();
  await expect(page.locator("#population")).toHaveText(/^\d\d+$/);
  await expect(page.locator("#needs")).toContainText(/Hunger \d+/i);
  const places = () =>
    page.evaluate(() => [...window.truetickTown.town.people.values()].map((it) => it.position));
  const before = await places();
  await expect.poll(places).not.toEqual(before);

  await expect(async () => {
    const everyone = await places();
    const { x = 0, y = 0 } = everyone[Math.floor(Math.random() * everyone.length)] ?? {};
    const point = await screenOf(page, x + 0.5, y + 0.8);
    await page.mouse.click(point.x, point.y);
    await expect(page.locator("#details")).toContainText(/Age \d+.*Health\d+.*Hunger\d+/i, {
      timeout: 500,
    });
  }).toPass({ timeout: 30_000, intervals: [100] });
});

test("a scripted town is drawn, chosen from, panned and zoomed", async ({ page, server }) => {
  const name = "<i>Zoë</i>";
  await offer(page, Number(new URL(server.url).port));
  const ready: WebSocketRoute[] = [];
  await page.routeWebSocket(/\/\?token=sesame$/, (socket) => {
    socket.onMessage((text) => text === "READY" && ready.push(socket));
    socket.send(fullFrame(33.5, [personRow("a", name, 12, 8), personRow("b", "Bo", 17, 2, 20)]));
  });
  await page.goto(`${server.url}/town?token=sesame`);
  await expect.poll(() => ready.length).toBe(1);
  await page.locator("body.playing").waitFor();
  await expect(page.locator("#clock")).toHaveText("Day 2, 09:30");
  await expect(page.locator("#moods")).toHaveText("Content 1In need 1Suffering 0");

  const details = page.locator("#details");
  const bakery = await screenOf(page, 4.5, 3);
  await page.mouse.click(bakery.x, bakery.y);
  await expect(details).toContainText("BakeryOld Town");
  const zoe = await screenOf(page, 12.5, 8.4);
  await page.mouse.click(zoe.x, zoe.y);
  await expect(details).toHaveText(`${name}Age 31IdleHealth100Hunger80`);
  ready[0]?.send(deltaFrame(36, [], ["b"]));
  await expect(details).toContainText("Hunger70");
  await expect(page.locator("#population")).toHaveText("1");
  for (const chart of ["#population-chart", "#needs-chart"]) {
    // The topmost bright pixel of a column is on the line: the grid is dark.
    const lineY = (share: number) =>
      page.locator(chart).evaluate((canvas: HTMLCanvasElement, across) => {
        const column = canvas
          .getContext("2d")
          ?.getImageData(canvas.width * across, 0, 1, canvas.height);
        return (column?.data.findIndex((value, index) => index % 4 === 0 && value > 200) ?? -4) / 4;
      }, share);
    const [early, late] = [await lineY(0.3), await lineY(0.8)];
    expect(Math.min(early, late)).toBeGreaterThanOrEqual(0);
    expect(late > early, `${chart} falls`).toBe(chart === "#population-chart");
  }

  await page.mouse.down();
  await page.mouse.move(zoe.x - 100, zoe.y - 40);
  await page.mouse.up();
  expect((await screenOf(page, 4.5, 3)).x).toBeCloseTo(bakery.x - 100, -1);
  await page.mouse.wheel(0, -120);
  await expect.poll(async () => (await screenOf(page, 4.5, 3)).x).toBeLessThan(bakery.x - 150);
  await page.getByRole("button", { name: "Fit" }).click();
  await expect.poll(() => screenOf(page, 4.5, 3)).toEqual(bakery);
});

test("without a Life stream, the page says so", async ({ page, server }) => {
  await offer(page, undefined);
  await page.goto(`${server.url}/town`);
  await expect(page.getByRole("heading", { name: "No town to watch" })).toBeVisible();
});
