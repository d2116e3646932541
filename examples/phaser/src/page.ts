/** Finds an element of index.html. */
export function element<Kind extends HTMLElement>(selector: string): Kind {
  const found = document.querySelector<Kind>(selector);
  if (!found) throw new Error(`index.html has no ${selector}`);
  return found;
}
