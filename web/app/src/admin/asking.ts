/** Asking again and again, and telling the operator how it went. */
import { byId } from "../dom.js";

const NEWS_MS = 8_000;
let newsTimer = 0;

export const messageOf = (cause: unknown): string =>
  cause instanceof Error ? cause.message : String(cause);

export function tell(text: string, tone: "good" | "bad" = "good"): void {
  Object.assign(byId("news"), { textContent: text, title: text, className: tone });
  clearTimeout(newsTimer);
  newsTimer = window.setTimeout(() => byId("news").replaceChildren(), NEWS_MS);
}

export const complain = (cause: unknown): void => tell(messageOf(cause), "bad");

/** One request at a time, and none while the tab is hidden. */
export async function poll(everyMs: number, ask: () => Promise<void>): Promise<never> {
  for (;;) {
    if (!document.hidden) await ask().catch(complain);
    await new Promise((resolve) => setTimeout(resolve, everyMs));
  }
}

/** Passes an answer on only if nothing has been asked since, so that a slow one cannot win. */
export function newestOnly() {
  let asked = 0;
  return async <Answer>(request: Promise<Answer>, use: (answer: Answer) => void): Promise<void> => {
    const number = ++asked;
    const answer = await request;
    if (number === asked) use(answer);
  };
}
