import assert from "node:assert/strict";
import { test } from "node:test";
import { Server } from "../../harness/server.js";
import { changePassword, connect, logIn, logOut, register } from "../src/index.js";

test("an account is made, played, given a new password and left", async (context) => {
  const server = await new Server().start();
  context.after(() => server.dispose());
  const credentials = { username: "ada", password: "correct horse" };
  const first = await register(server.url, { ...credentials, name: "Ada L." });
  await assert.rejects(register(server.url, credentials), { code: "username_taken" });

  const passwords = { password: credentials.password, newPassword: "battery staple" };
  const { token } = await changePassword(server.url, first.token, passwords);
  await assert.rejects(logIn(server.url, credentials), { code: "wrong_password" });
  await assert.rejects(connect(server.url, { token: first.token }), { code: 4003 });
  const game = await connect(server.url, { token });
  assert.equal(game.player.name, "Ada L.");
  game.close();

  await logOut(server.url, token);
  await assert.rejects(connect(server.url, { token }), { code: 4003 });
});
