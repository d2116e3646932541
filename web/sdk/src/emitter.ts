/** Typed callbacks. `Events` maps each name to its arguments. */
export class Emitter<Events extends { [Name in keyof Events]: unknown[] }> {
  private readonly listeners: { [Name in keyof Events]?: Set<(...values: Events[Name]) => void> } =
    {};

  /** Returns a function that stops listening. */
  on<Name extends keyof Events>(
    name: Name,
    listener: (...values: Events[Name]) => void,
  ): () => void {
    const listeners = this.listeners[name] ?? new Set();
    this.listeners[name] = listeners.add(listener);
    return () => void listeners.delete(listener);
  }

  protected emit<Name extends keyof Events>(name: Name, ...values: Events[Name]): void {
    for (const listener of [...(this.listeners[name] ?? [])]) {
      try {
        listener(...values);
      } catch (error) {
        // Thrown later, so that a listener's bug cannot leave a snapshot half applied.
        queueMicrotask(() => {
          throw error;
        });
      }
    }
  }
}
