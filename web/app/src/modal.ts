import { useLayoutEffect, useRef } from "preact/hooks";

/** Opens the `<dialog>` that is given `attributes`. Without `onClose`, it cannot be closed. */
export function useModal(onClose: (() => void) | undefined) {
  const dialog = useRef<HTMLDialogElement>(null);
  const open = () => dialog.current?.showModal();
  useLayoutEffect(open, []);
  // The `close` event comes late, and by then the next dialog may have been opened.
  const close = () => {
    if (!dialog.current) return;
    dialog.current.close();
    onClose?.();
  };
  // Some browsers ignore `closedby`.
  const closing = onClose
    ? { onCancel: close, onClose: close }
    : { closedby: "none" as const, onClose: open };
  return { dialog, close, attributes: { ref: dialog, ...closing } };
}
