/** The audit log, and traces through the ledger. */
import { button, byId, element, fill, setText } from "../dom.js";
import { type AuditEntry, type Place, read, type Transfer } from "./api.js";
import { complain, messageOf, newestOnly } from "./asking.js";
import { count, dateText, detailsText, nameOf, spaced } from "./words.js";

const PAGE = 50;
const TONES = { done: "good", refused: "bad", unknown: "bad" };

function entryRow(entry: AuditEntry): HTMLElement {
  const { atMs, action, playerId, name, details, reason, moderator, address, outcome } = entry;
  const whom = name === null ? [] : [" ", nameOf(name), ` (${playerId})`];
  const origin = [dateText(atMs), moderator && `by ${moderator}`, address && `from ${address}`];
  const lines = [
    detailsText(details),
    reason && `“${reason}”`,
    entry.answer?.message?.split("\n")[0],
  ];
  return element(
    "article",
    "entry",
    element(
      "header",
      "",
      element("span", "", element("b", "", action), ...whom),
      element("span", TONES[outcome], outcome),
    ),
    ...lines.map((line) => !!line && element("p", "", line)),
    element("small", "faint", origin.filter(Boolean).join(" ")),
  );
}

const newestPage = newestOnly();

/** Without `before`, it starts over from the newest entry. */
export function showLog(before?: number): void {
  const shown = newestPage(read("log", { before, limit: PAGE }), ({ entries }) => {
    if (before === undefined)
      fill(
        byId("entries"),
        entries.length === 0 && element("p", "faint", "No moderator has done anything yet."),
      );
    byId("entries").append(...entries.map(entryRow));
    byId("older").hidden = entries.length < PAGE;
    byId("older").onclick = () => showLog(entries.at(-1)?.number);
  });
  shown.catch(complain);
}

export class Tracer {
  private readonly subject = byId<HTMLInputElement>("subject");
  private readonly newest = newestOnly();

  constructor(private readonly watch: (transfer: Transfer) => void) {
    byId("trace-form").onsubmit = (event) => {
      event.preventDefault();
      this.trace(this.subject.value.trim());
    };
  }

  trace(subject: string): void {
    const summary = byId("trace-summary");
    this.subject.value = subject;
    setText(summary, "Reading the ledger…");
    fill(byId("transfers"));
    const shown = this.newest(read("trace", { subject }), ({ transfers, total }) => {
      const part = total > transfers.length ? `The last ${transfers.length} of ` : "";
      setText(summary, `${part}${count(total, "transfer")} in the kept history, the newest first.`);
      fill(byId("transfers"), ...transfers.toReversed().map((transfer) => this.row(transfer)));
    });
    shown.catch((cause) => setText(summary, messageOf(cause)));
  }

  private row(transfer: Transfer): HTMLElement {
    const { zoneId, tickId, good, quantity, from, to, cause } = transfer;
    const place = (it: Place, nowhere: string) => {
      const stack = it?.stack;
      return [
        it?.holder ?? nowhere,
        " ",
        !!stack && button("link", () => this.trace(stack), stack),
      ];
    };
    const when = button("link", () => this.watch(transfer), `${zoneId}, tick ${tickId}`);
    return element(
      "article",
      "entry",
      element(
        "header",
        "",
        element("span", "", element("b", "", `${quantity} ${good}`), ` ${spaced(cause)}`),
        when,
      ),
      element("p", "", ...place(from, "created"), " → ", ...place(to, "destroyed")),
    );
  }
}
