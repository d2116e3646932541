#!/usr/bin/env python3
"""Measures what a world's own rules cost: hooks in a battle, idle crops, and the farm's tests."""

import argparse
import statistics
import subprocess
import time

from compare import CPU, Figures, run
from idle_players import IdlePlayers, wait_for
from nuisances import tick_cost_ms
from served import ROOT, TRUETICK, serve

FIGHTERS = 2000
CROPS = 100_000
ROW = 100
ROWS_A_TICK = 20
# Memory is read once a checkpoint has come and gone.
SETTLING_SECONDS = 40

WORLD = """
[zones.field]
generate = { width = 400, height = 256 }
start = { x = 200.5, y = 128.5 }

[objects.turnip]
[tiles.soil]
[intents.sow]
"""
SCRIPT = f"""
fn intent_sow(player, arguments) {{
    for row in 0..{ROWS_A_TICK} {{ after(world(), 0, `sower-${{row}}`, [row, player]); }}
}}

fn on_timer(owner, name, data) {{
    let row = data[0];
    for x in row % 4 * {ROW}..(row % 4 + 1) * {ROW} {{
        set_tile(x, row / 4, "soil");
        let crop = place("turnip", x, row / 4);
        crop.set("owner", data[1]);
        crop.after(86400, "ripe");
    }}
    let next = row + {ROWS_A_TICK};
    if next < {CROPS // ROW} {{ after(owner, 0, name, [next, data[1]]); }}
}}
"""


def battle(binary: str, seconds: int) -> Figures:
    command = [binary, "bench", "battle", "--players", FIGHTERS, "--seconds", seconds, "--json"]
    plain = run(*command)[CPU]
    scripted = run(*command, "--script", ROOT / "bench/rules.rhai")[CPU]
    return {"µs without hooks": plain, "µs with them": scripted, "ratio": scripted / plain}


def crops(binary: str, seconds: int) -> Figures:
    flags = ["--log-level", "error"]
    with (
        serve(WORLD, binary=binary, flags=flags, scripts={"crops.rhai": SCRIPT}) as node,
        IdlePlayers([node.port]) as idlers,
    ):
        idlers.wait_for_welcomes()
        bare_ms, bare_mb = tick_cost_ms(node, idlers, seconds), node.rss_mb()
        idlers.players[0].send_intent("sow")
        # Each timer sets the next, so a hook that failed would leave the count short.
        wait_for("the crops", lambda: node.metric("script_hooks_total") > CROPS // ROW)
        time.sleep(SETTLING_SECONDS)
        return {
            "ms of CPU a tick on bare ground": bare_ms,
            f"ms of CPU a tick with {CROPS:,}": tick_cost_ms(node, idlers, seconds),
            "bytes for each": (node.rss_mb() - bare_mb) * 2**20 / CROPS,
        }


def farm_tests(binary: str, _seconds: int) -> Figures:
    began = time.monotonic()
    subprocess.run([binary, "test", ROOT / "crates/content/farm"], check=True, capture_output=True)
    return {"seconds": time.monotonic() - began}


GROUPS = {"battle": battle, "crops": crops, "farm-tests": farm_tests}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", help=f"of {', '.join(GROUPS)} (default: all)")
    parser.add_argument("--binary", default=TRUETICK)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--seconds", type=int, default=15, help="of a window")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.groups if name not in GROUPS]:
        parser.error(f"there is no group {unknown[0]}")
    for name in arguments.groups or GROUPS:
        runs = [GROUPS[name](arguments.binary, arguments.seconds) for _ in range(arguments.runs)]
        for key in runs[0]:
            print(f"| {name}, {key} | {statistics.median(it[key] for it in runs):.2f} |")


if __name__ == "__main__":
    main()
