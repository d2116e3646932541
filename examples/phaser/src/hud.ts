/** The status line and the chat, in HTML over the canvas. */
import type { Game } from "@truetick/sdk";
import { element } from "./page.js";

const MAX_LINES = 8;

/** Adds a line to the chat's log. */
export type Log = (text: string) => void;

export function showHud(game: Game): Log {
  const [status, chat, lines] = [element("#status"), element("#chat"), element("#chat div")];
  const input = element<HTMLInputElement>("#chat input");
  status.hidden = chat.hidden = false;

  const showStatus = () => {
    const { name, health, maxHealth } = game.player;
    const vitals = `${name} · ${health}/${maxHealth} health · ${game.self.gold} gold`;
    status.textContent = game.status === "online" ? vitals : game.status;
  };
  showStatus();
  game.on("tick", showStatus);
  game.on("status", showStatus);

  const log: Log = (text) => {
    // Players write these, so they must never be read as HTML.
    lines.appendChild(document.createElement("div")).textContent = text;
    if (lines.children.length > MAX_LINES) lines.firstElementChild?.remove();
  };
  game.on("chat", ({ name, message }) => log(`${name}: ${message}`));
  game.on("dialogue", ({ name, text }) => log(`${name}: ${text}`));
  game.on("fault", ({ message }) => log(message));

  chat.addEventListener("submit", (event) => {
    event.preventDefault();
    if (input.value.trim()) game.chat(input.value);
    input.value = "";
    input.blur();
  });
  // Otherwise the keys would walk while the player types.
  input.addEventListener("keydown", (event) => event.stopPropagation());
  window.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    input.focus();
  });
  return log;
}
