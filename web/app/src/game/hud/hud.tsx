/** All that lies over the world. It is a function of the game and of `Play`. */
import type { Game } from "@truetick/sdk";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Pen } from "../../canvas.js";
import { AccountDialog } from "../account/account-dialog.js";
import type { Play } from "../play/play.js";
import { useWorld } from "../ui/world-context.js";
import { CustomActionBar, SkillBar } from "./action-bars.js";
import { Bag } from "./bag.js";
import { Chat } from "./chat.js";
import { Dialogue } from "./dialogue.js";
import { Help } from "./help.js";
import { Menu } from "./menu.js";
import { NetworkStats } from "./network-stats.js";
import { Death, Hint, NoticeStack } from "./notices.js";
import { Owed, QuestLog, Tracker } from "./quests.js";
import { ScriptedPanel } from "./scripted-panel.js";
import { Shop } from "./shop.js";
import { Social } from "./social.js";
import { Surroundings } from "./surroundings.js";
import { TargetFrame } from "./target.js";
import { TradeWindow } from "./trade.js";
import { PartyFrame, Vitals } from "./vitals.js";

interface Props {
  play: Play;
  hasAccounts: boolean;
  drawMinimap(pen: Pen): void;
}

/** Notices run out also while no ticks come. */
const IDLE_REDRAW_MS = 250;

/** State changes only when the server speaks, the player acts, or time passes. */
function useRedrawing(game: Game): void {
  const [, setCount] = useState(0);
  useLayoutEffect(() => {
    const redraw = () => setCount((count) => count + 1);
    const fromServer = (["tick", "event", "fault", "status"] as const).map((it) =>
      game.on(it, redraw),
    );
    const fromPlayer = ["click", "pointerdown", "keydown", "input", "change"];
    // The window hears last, so what listens on the document has acted by then.
    for (const name of fromPlayer) addEventListener(name, redraw);
    const timer = setInterval(redraw, IDLE_REDRAW_MS);
    return () => {
      for (const stop of fromServer) stop();
      for (const name of fromPlayer) removeEventListener(name, redraw);
      clearInterval(timer);
    };
  }, [game]);
}

export function Hud({ play, hasAccounts, drawMinimap }: Props) {
  const { game } = useWorld();
  const { pilot, panels, guide, requests, notices, chat, trading } = play;
  const [showsAccount, setShowsAccount] = useState(false);
  useRedrawing(game);
  const title = `${game.player.name} in ${game.content.name}`;
  useLayoutEffect(() => {
    document.title = title;
  }, [title]);

  return (
    <>
      <Death />
      <div id="stage">
        <div id="left">
          <Vitals />
          <PartyFrame pilot={pilot} panels={panels} />
          {pilot.target && (
            <TargetFrame
              target={pilot.target}
              onClose={() => pilot.clearTarget()}
              {...{ requests, chat, trading }}
            />
          )}
          {panels.showsNetwork && <NetworkStats />}
        </div>
        <NoticeStack notices={notices} requests={requests} recap={play.recap} />
        <div id="right">
          <Surroundings
            drawMinimap={drawMinimap}
            onAccount={hasAccounts ? () => setShowsAccount(true) : undefined}
          />
          <Owed id="owed" />
          {guide.step && <Tracker step={guide.step} />}
        </div>
        <div id="dock">
          <OpenPanel play={play} />
        </div>
      </div>
      <div id="bottom">
        <div id="above-bars">
          <Hint />
          <CustomActionBar actions={play.actions} />
        </div>
        <Chat log={play.log} draft={chat} />
        <SkillBar play={play} />
        <Menu panels={panels} chat={chat} />
      </div>
      {showsAccount && <AccountDialog onClose={() => setShowsAccount(false)} />}
    </>
  );
}

function OpenPanel({ play }: { play: Play }) {
  const { panels, trading, requests, chat, notices } = play;
  const { panel } = useWorld().game.self;
  const onClose = () => panels.close();
  if (trading.draft) return <TradeWindow draft={trading.draft} onCancel={() => trading.cancel()} />;
  switch (panels.current) {
    case "bag":
      return <Bag requests={requests} quickItem={play.quickItem} onClose={onClose} />;
    case "quest-log":
      return <QuestLog guide={play.guide} onClose={onClose} />;
    case "social":
      return <Social {...{ requests, chat, notices, onClose }} />;
    case "help":
      return <Help hasActions={play.actions.all.length > 0} onClose={onClose} />;
    case "shop":
      return <Shop shopping={play.shopping} onClose={onClose} />;
    case "dialogue":
      return <Dialogue conversation={play.conversation} />;
    case "scripted":
      return panel && <ScriptedPanel key={panel.name} {...{ panel, requests, onClose }} />;
    default:
      return null;
  }
}
