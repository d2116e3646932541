import type { ComponentChildren, JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { useModal } from "../modal.js";
import { NoAnswer, newKey, order } from "./api.js";
import { Button, submitting } from "./parts.js";
import { messageOf } from "./words.js";

export interface Action {
  route: string;
  /** On the button that carries it out. */
  verb: string;
  title: ComponentChildren;
  fields: ComponentChildren;
  bodyOf(form: FormData): object;
}

export interface News {
  text: ComponentChildren;
  tone: "good" | "bad";
}

interface Props {
  action: Action;
  tell(news: News): void;
  onClose(): void;
}

const UNSURE = "It may have been done all the same. Sending it again unchanged cannot do it twice.";

/** Asks for an action's particulars, and carries it out. */
export function ActionDialog({ action, tell, onClose }: Props): JSX.Element {
  const { dialog, close, attributes } = useModal(onClose);
  // Submitting the same again, after an answer was lost, must not do it twice.
  const keys = useRef(new Map<string, string>());
  const [problem, setProblem] = useState("");
  const [isBusy, setBusy] = useState(false);

  const submit = async (form: FormData) => {
    const body = action.bodyOf(form);
    const key = keys.current.get(JSON.stringify(body)) ?? newKey();
    keys.current.set(JSON.stringify(body), key);
    setProblem("");
    setBusy(true);
    try {
      await order(action.route, body, key);
      close();
      tell({ tone: "good", text: <>{action.title}: done</> });
    } catch (cause) {
      const isUnsure = cause instanceof NoAnswer;
      setProblem(isUnsure ? `${cause.message} ${UNSURE}` : messageOf(cause));
      const outcome = isUnsure ? "no answer came. See the audit log" : messageOf(cause);
      if (!dialog.current?.open) tell({ tone: "bad", text: [action.title, `: ${outcome}`] });
    }
    setBusy(false);
  };

  return (
    <dialog class="card" aria-labelledby="action-title" {...attributes}>
      <form class="fields" onSubmit={submitting(submit)}>
        <h2 id="action-title">{action.title}</h2>
        {action.fields}
        <div class="actions">
          <Button class="primary" isOff={isBusy}>
            {action.verb}
          </Button>
          <Button onClick={close}>{isBusy ? "Close" : "Cancel"}</Button>
        </div>
        {isBusy && <p class="faint">Sent. Waiting for the answer…</p>}
        <p class="bad" role="alert">
          {problem}
        </p>
      </form>
    </dialog>
  );
}
