/** The town page. All that it shows comes from the Life stream. */
import { ConnectionError, fetchConfig, watchTown } from "@truetick/sdk";
import { button, byId, element, fill, setText } from "../dom.js";
import { Census, clockText } from "./census.js";
import { showDetails } from "./details.js";
import { TownMap } from "./map.js";

const BAD_TOKEN = 4003;

function explain(title: string, text: string): void {
  const play = element("a", "", "Go to the game");
  play.href = "/";
  const retry = button("primary", () => location.reload(), "Try again");
  fill(byId("curtain"), element("h1", "", title), element("p", "", text), retry, play);
  byId("curtain").classList.add("drawn");
}

function explainFailure(cause: unknown): void {
  if (cause instanceof ConnectionError && cause.code === BAD_TOKEN) {
    explain("This town is private", "Add the Life stream's token to this address, as ?token=…");
  } else {
    explain(
      "The town cannot be reached",
      "The Life stream has a port of its own, which may be open only on the server's machine.",
    );
  }
}

async function watch(): Promise<void> {
  const { lifePort, worldName } = await fetchConfig(location.origin);
  if (lifePort === undefined) {
    explain(
      "No town to watch",
      "This page follows the townsfolk through the Life stream, which is off on this server (--life-listen).",
    );
    return;
  }
  const token = new URLSearchParams(location.search).get("token") ?? undefined;
  const stream = Object.assign(new URL(location.origin), { port: String(lifePort) });
  const town = await watchTown(stream, { token });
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
