/** Elements are built from nodes and text, never from markup, so that players' words stay text. */

type Child = Node | string | false | undefined;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const node = document.createElement(tag);
  if (className) node.className = className;
  fill(node, ...children);
  return node;
}

export function fill(node: Element, ...children: Child[]): void {
  node.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
}

export function button(className: string, onClick: () => void, ...children: Child[]) {
  const node = element("button", className, ...children);
  node.type = "button";
  node.addEventListener("click", onClick);
  return node;
}

export function byId<Found extends HTMLElement = HTMLElement>(id: string): Found {
  const node = document.getElementById(id);
  if (!node) throw new Error(`the page has no #${id}`);
  return node as Found;
}

/** Leaves an unchanged node alone, since this is called on every tick. */
export function setText(node: Element, text: string): void {
  if (node.textContent !== text) node.textContent = text;
}

/** A meter is an element of the class `meter`, whose style sheet draws `--share` of it. */
export function setMeter(node: HTMLElement, value: number, most: number, text: string): void {
  node.style.setProperty("--share", String(most > 0 ? Math.min(Math.max(value / most, 0), 1) : 0));
  setText(node, text);
}

let edition = 0;

/** Makes every `whenChanged` draw at its next call: any name or picture may be new. */
export function redrawEverything(): void {
  edition += 1;
}

/** Calls `draw` only when one of the values differs from the last call's. */
export function whenChanged(draw: () => void): (...values: unknown[]) => void {
  let last: unknown[] | undefined;
  return (...given) => {
    const values = [edition, ...given];
    if (last?.length === values.length && last.every((old, index) => old === values[index])) return;
    last = values;
    draw();
  };
}
