/** Nodes, zones and the content. */
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Cluster } from "../answers.js";
import { newKey, order } from "../api.js";
import { Button, Table } from "../parts.js";
import type { Reading } from "../reading.js";
import { messageOf, spaced } from "../words.js";

interface Patched {
  changed: boolean;
  tickId: number;
  warnings: string[];
}

function Reload({ contentHash }: { contentHash: string | undefined }): JSX.Element {
  const [result, setResult] = useState({ tone: "", text: "" });
  const reload = async () => {
    setResult({ tone: "faint", text: "Reading the folder…" });
    try {
      const { changed, tickId, warnings } = await order<Patched>("reload", {}, newKey());
      const outcome = changed ? `Patched in tick ${tickId}.` : "Nothing has changed.";
      setResult({ tone: "good", text: [outcome, ...warnings].join("\n") });
    } catch (cause) {
      setResult({ tone: "bad", text: messageOf(cause) });
    }
  };
  return (
    <section class="card">
      <header>
        <h3>Content</h3>
        <Button isOff={result.tone === "faint"} onClick={reload}>
          Reload the folder
        </Button>
      </header>
      <small class="faint">{contentHash}</small>
      <pre id="reloaded" class={result.tone} role="status">
        {result.text}
      </pre>
    </section>
  );
}

export function Server(props: { isShown: boolean; cluster: Reading<Cluster> }): JSX.Element {
  const { value, problem } = props.cluster;
  const { contentHash, nodes = [], zones = [] } = value ?? {};
  const stateOf = ({ state, isThis }: Cluster["nodes"][number]) =>
    problem ? (isThis ? "no answer" : "unknown") : spaced(state);
  return (
    <div class="panel" hidden={!props.isShown}>
      <div class="scrolling">
        <Reload contentHash={contentHash} />
        <Table id="nodes" title="Nodes" heads={["Name", "State", "Players", "Rules"]}>
          {nodes.map((node) => (
            <tr key={node.name}>
              <td>{node.isThis ? `${node.name} (this one)` : node.name}</td>
              <td class={stateOf(node) === "up" ? "good" : "bad"}>{stateOf(node)}</td>
              <td>{node.players}</td>
              <td>{node.rulesVersion}</td>
            </tr>
          ))}
        </Table>
        <Table id="zones" title="Zones" heads={["Zone", "Node", "Tick", "Players"]}>
          {zones.map(({ zoneId, node, tickId, players }) => (
            <tr key={zoneId}>
              <td>{zoneId}</td>
              <td>{node ?? <span class="faint">asleep</span>}</td>
              <td>{tickId ?? (node && <span class="bad">no answer</span>)}</td>
              <td>{players}</td>
            </tr>
          ))}
        </Table>
      </div>
    </div>
  );
}
