"""What a tick costs while a few players heap loot up, or flood a costly script."""

import contextlib
import time
from collections.abc import Callable, Iterator

from compare import Figures
from idle_players import IdlePlayers, wait_for
from served import Served, serve
from services import cpu_seconds

BYSTANDERS = 250
PILES = 25_000
PILES_IN_A_HOOK = 20
HEAPING_TIMERS = 10
FLOODERS = 16
TICK_SECONDS = 0.1

WORLD = """
[rules]
loot_seconds = 3600

[zones.square]
generate = { width = 64, height = 64 }
start = { x = 32.5, y = 32.5 }

[intents.heap]

[intents.burn]
cooldown_seconds = 10
"""
SCRIPT = f"""
fn intent_heap(player, arguments) {{
    let piles = {PILES // HEAPING_TIMERS};
    for number in 0..{HEAPING_TIMERS} {{ after(world(), 0, `timer-${{number}}`, piles); }}
}}

fn on_timer(owner, name, left) {{
    for pile in 0..{PILES_IN_A_HOOK} {{ drop_loot("gold", 1, roll(24, 40), roll(24, 40)); }}
    if left > {PILES_IN_A_HOOK} {{ after(owner, 0, name, left - {PILES_IN_A_HOOK}); }}
}}

fn intent_burn(player, arguments) {{ loop {{}} }}
"""


@contextlib.contextmanager
def square(binary: str, players: int) -> Iterator[tuple[Served, IdlePlayers]]:
    flags, scripts = ["--log-level", "error"], {"nuisances.rhai": SCRIPT}
    with (
        serve(WORLD, binary=binary, flags=flags, scripts=scripts) as node,
        IdlePlayers([node.port] * players) as idlers,
    ):
        idlers.wait_for_welcomes()
        yield node, idlers


def tick_cost_ms(
    node: Served, idlers: IdlePlayers, seconds: int, each_tick: Callable[[], None] = lambda: None
) -> float:
    cpu, snapshots, end = cpu_seconds(node.pid), idlers.snapshots(), time.monotonic() + seconds
    while time.monotonic() < end:
        each_tick()
        time.sleep(TICK_SECONDS)
    idlers.ensure_nobody_was_dropped()
    ticks = (idlers.snapshots() - snapshots) / len(idlers.players)
    return (cpu_seconds(node.pid) - cpu) * 1000 / ticks


def measure_heap(binary: str, seconds: int) -> Figures:
    with square(binary, BYSTANDERS) as (node, idlers):
        bare = tick_cost_ms(node, idlers, seconds)
        idlers.players[0].send_intent("heap")
        hooks = PILES // PILES_IN_A_HOOK
        wait_for("the piles", lambda: node.metric("script_hooks_total") > hooks)
        return {
            "ms of CPU a tick on bare ground": bare,
            f"ms of CPU a tick on {PILES:,} piles": tick_cost_ms(node, idlers, seconds),
        }


def measure_flood(binary: str, seconds: int) -> Figures:
    with square(binary, FLOODERS) as (node, idlers):

        def flood() -> None:
            for player in idlers.players:
                player.send_intent("burn")

        return {"ms of CPU a tick": tick_cost_ms(node, idlers, seconds, flood)}
