/** The town page. All that it shows comes from the Life stream. */
import { fetchConfig, watchTown } from "@truetick/sdk";
import { button, byId, element, fill, setText } from "../dom.js";
import { Census, clockText } from "./census.js";
import { showDetails } from "./details.js";
import { TownMap } from "./map.js";

function explain(title: string, text: string): void {
  const play = element("a", "", "Go to the game");
  play.href = "/";
  const retry = button("primary", () => location.reload(), "Try again");
  fill(byId("curtain"), element("h1", "", title), element("p", "", text), retry, play);
  byId("curtain").classList.add("drawn");
}

function explainFailure(cause: unknown): void {
  const reason = cause instanceof Error ? cause.message : "the connection was closed";
  explain(
    "The town cannot be watched",
    `The Life stream did not answer: ${reason}. If it is private, add ?token=… to this address.`,
  );
}

async function watch(): Promise<void> {
  const { lifePath, worldName } = await fetchConfig(location.origin);
  if (lifePath === undefined) {
    explain(
      "No town to watch",
      "This page follows the townsfolk through the Life stream, which this server does not offer.",
    );
    return;
  }
  const token = new URLSearchParams(location.search).get("token") ?? undefined;
  const town = await watchTown(new URL(lifePath, location.origin), { token });
  document.title = `The town of ${worldName}`;
  setText(byId("town-name"), worldName);

  const census = new Census(town);
  const map = new TownMap(town, () => showDetails(town, map.chosen));
  const refresh = () => {
    setText(byId("clock"), clockText(town.time));
    census.update();
    showDetails(town, map.chosen);
  };
  town.on("update", refresh);
  town.on("status", (status, cause) => {
    setText(byId("connection"), status === "reconnecting" ? "Reconnecting…" : "");
    if (status === "closed") explainFailure(cause);
  });
  refresh();

  const frame = () => {
    requestAnimationFrame(frame);
    map.draw();
  };
  frame();
  document.body.classList.add("playing");
}

watch().catch(explainFailure);
