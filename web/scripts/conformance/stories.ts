/** What the recorded player does, in the world harness/yard. */
import type { Server } from "../../harness/server.js";
import type { Player } from "./player.js";

export interface Stage {
  server: Server;
  /** The one whose messages are recorded. */
  ada: Player;
  join(name: string): Promise<Player>;
}

export type Story = (stage: Stage) => Promise<void>;

const move = (player: Player, x: number, y: number, direction?: number) =>
  player.act("move", { position: { x, y }, direction });
const custom = (player: Player, name: string, given?: object) =>
  player.act("custom", { name, arguments: given });

function resume(player: Player): void {
  const { tickId, stateHash, zoneId } = player.view;
  player.send({ type: "resume", payload: { tickId, stateHash, zoneId } });
}

/** Turns of every size, into walls and among crates, with a resume and a patch on the way. */
export const walking: Story = async ({ server, ada, join }) => {
  const zoe = await join("Zoë");
  await move(zoe, 39.9, 27.3);
  await move(ada, 23.37, 21.11);
  await ada.wait(0.8);
  await custom(ada, "build");
  for (let turn = 0; turn < 14; turn++) {
    const [x, y] = [22 + 9 * Math.cos(turn * turn), 27 + 5 * Math.sin(turn * turn)];
    await move(ada, x, y, turn % 4 === 3 ? turn * 25 : undefined);
    await ada.wait(0.3);
    if (turn === 4) resume(ada);
    if (turn === 6) await move(zoe, 0.2, 39.5);
    if (turn === 8) await ada.act("aimSkill", { skillId: "leap", position: { x: 30, y: 30 } });
    if (turn === 10) await server.patch({ "world.toml": (text) => text.replace("Yard", "Court") });
  }
  await move(ada, -5, 3);
  await move(ada, 39.99, 39.99);
  await ada.wait(2.2);
  zoe.close();
  await custom(ada, "go-home");
  await ada.wait(0.6);
};

export const fighting: Story = async ({ ada, join }) => {
  const zoe = await join("Zoë 👩‍🚀");
  const zoeId = zoe.find((it) => it.name.startsWith("Zoë"));
  const of = (templateId: string) => ada.find((it) => it.templateId === templateId);
  zoe.send({ type: "chat", payload: { message: "Ça va, señor? 🐀⚔️ 你好" } });
  ada.send({ type: "chat", payload: { message: "psst é", channel: "whisper", to: zoeId } });
  ada.send({ type: "ping", payload: { sent: 1.5 } });
  ada.send({ type: "dance" });
  await ada.act("inventory", { subAction: "equip", itemId: "sword" });
  const blow = { targetId: of("rat") };
  const blowId = await ada.act("attack", blow);
  await ada.act("attack", { targetId: of("post") });
  await ada.act("attack", blow, blowId);
  await ada.act("interact", { targetId: of("bush"), interactionType: "gather" });
  const pile = ada.find((it) => it.kind === "loot");
  await ada.act("interact", { targetId: pile, interactionType: "pickup" });
  await move(zoe, 23.5, 21.5);
  await ada.act("useSkill", { skillId: "bolt", targetId: of("post") });
  await ada.wait(0.4);
  await ada.act("useSkill", { skillId: "bolt", position: { x: 20.5, y: 14 } });
  await ada.act("aimSkill", { skillId: "sweep", position: { x: 19, y: 20.5 } });
  await custom(ada, "suffer", { points: 30 });
  await ada.act("useSkill", { skillId: "mend" });
  await ada.wait(1);
  await custom(zoe, "suffer", { points: 1000 });
  await ada.wait(1.2);
};

/** Ends in the cellar, where nothing happens for long enough that lean ticks come together. */
export const building: Story = async ({ ada }) => {
  await custom(ada, "build");
  await ada.wait(0.3);
  await custom(ada, "clear");
  await move(ada, 20.5, 19.5);
  await ada.until(() => ada.view.zoneId === "cellar");
  await move(ada, 6, 5);
  await ada.wait(5.5);
};

export const longPackets: Story = async ({ ada }) => {
  await custom(ada, "post-signs");
  resume(ada);
  await ada.wait(1.1);
};
