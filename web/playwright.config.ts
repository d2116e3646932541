import { defineConfig } from "@playwright/test";
import { launchOptions } from "./harness/browser.js";

// Every wait is for a condition, so generous limits cost a fast machine nothing.
export default defineConfig({
  testDir: "e2e",
  fullyParallel: true,
  workers: 2,
  forbidOnly: true,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  use: {
    launchOptions: launchOptions(),
    viewport: { width: 1100, height: 720 },
    actionTimeout: 30_000,
    screenshot: "only-on-failure",
  },
});
