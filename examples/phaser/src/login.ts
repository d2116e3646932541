/** The form that joins as a guest, logs in or registers. */
import { connect, type Game, logIn, register } from "@truetick/sdk";
import { element } from "./page.js";

async function join(server: string, fields: FormData, isNew: boolean): Promise<Game> {
  const username = String(fields.get("username"));
  const password = String(fields.get("password"));
  if (!password && !isNew) return connect(server, { name: username });
  const { token } = await (isNew ? register : logIn)(server, { username, password });
  return connect(server, { token });
}

/** Shows each refusal, until an attempt succeeds. */
export function joinByForm(server: string): Promise<Game> {
  const form = element<HTMLFormElement>("#login");
  return new Promise((resolve) => {
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      const isNew = event.submitter?.getAttribute("value") === "register";
      // A second click would join twice.
      form.inert = true;
      try {
        resolve(await join(server, new FormData(form), isNew));
        form.remove();
      } catch (error) {
        element("#login output").textContent = error instanceof Error ? error.message : `${error}`;
        form.inert = false;
      }
    });
  });
}
