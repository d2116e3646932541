import { ConnectionError } from "@truetick/sdk";
import { Button } from "../ui/button.js";
import { capitalised, sanctionText } from "../words.js";
import { BAD_TOKEN, rejoin, rejoinAsNewGuest } from "./join.js";

const REPLACED = 4001;
const KICKED = 4004;

function wordsFor(cause: unknown): [title: string, text: string, action: string] {
  const { code, ban, reason = "" } = cause instanceof ConnectionError ? cause : {};
  switch (code) {
    case REPLACED:
      return ["Playing in another tab", "This character was opened somewhere else.", "Play here"];
    case KICKED:
      return ["Removed by a moderator", ban ? `banned ${sanctionText(ban)}` : reason, "Try again"];
    case BAD_TOKEN:
      return ["Your session has ended", "It ran out, or was ended somewhere else.", "Continue"];
    default: {
      const text = cause instanceof Error ? cause.message : "the connection was closed";
      return ["Not connected", text, "Try again"];
    }
  }
}

/** Covers the page when the game cannot start or go on. */
export function Ending({ cause }: { cause: unknown }) {
  const [title, text, action] = wordsFor(cause);
  const isReplaced = cause instanceof ConnectionError && cause.code === REPLACED;
  return (
    <div id="curtain" role="alert">
      <h1>{title}</h1>
      <p>{capitalised(text)}</p>
      <div class="actions">
        <Button class="primary" onClick={() => rejoin()}>
          {action}
        </Button>
        {isReplaced && <Button onClick={rejoinAsNewGuest}>New character</Button>}
      </div>
    </div>
  );
}
