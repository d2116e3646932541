/** The town page. All that it shows comes from the Life stream. */
import { ConnectionError, fetchConfig, watchTown } from "@truetick/sdk";
import { type JSX, render } from "preact";
import { dropStrayRepeats } from "../dashboard/stray-repeats.js";
import { History } from "./history.js";
import { Lots } from "./lots.js";
import { TownPage } from "./page.js";

const BAD_TOKEN = 4003;

const show = (page: JSX.Element): void => render(page, document.body);

function explain(title: string, text: string): void {
  show(
    <main class="splash">
      <h1>{title}</h1>
      <p>{text}</p>
      <button type="button" class="primary" onClick={() => location.reload()}>
        Try again
      </button>
      <a href="/">Go to the game</a>
    </main>,
  );
}

function explainFailure(cause: unknown): void {
  if (cause instanceof ConnectionError && cause.code === BAD_TOKEN) {
    explain("This town is private", "Add the Life stream's token to this address, as ?token=…");
  } else {
    explain(
      "The town cannot be reached",
      "The server may be down. Or a proxy in front of it does not let the Life stream through.",
    );
  }
}

async function watch(): Promise<void> {
  const { lifePath, lifePort, worldName } = await fetchConfig(location.origin);
  if (lifePath === undefined && lifePort === undefined) {
    explain(
      "No town to watch",
      "This page follows the townsfolk through the Life stream, which is off on this server (--life-listen).",
    );
    return;
  }
  const token = new URLSearchParams(location.search).get("token") ?? undefined;
  const stream = new URL(lifePath ?? "/", location.origin);
  if (lifePath === undefined) stream.port = String(lifePort);
  const town = await watchTown(stream, { token });
  town.on("status", (status, cause) => status === "closed" && explainFailure(cause));
  document.title = `The town of ${worldName}`;
  show(<TownPage name={worldName} town={town} lots={new Lots(town)} history={new History(town)} />);
}

dropStrayRepeats();
show(
  <main class="splash">
    <h1>Looking for the town…</h1>
  </main>,
);
watch().catch(explainFailure);
