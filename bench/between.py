#!/usr/bin/env python3
"""Measures instances, a market and a large table, with the server on one core."""

import argparse
import re
import statistics
import subprocess
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

from compare import CPU, Figures, run
from idle_players import IdlePlayers, wait_for
from served import ROOT, TRUETICK, Served, serve
from services import cpu_seconds

SERVER_CORE, LOAD_CORE = ["taskset", "-c", "0"], ["taskset", "-c", "1"]
INSTANCES, PLAYERS_IN_EACH = 1000, 4
OPENINGS = 20
COME_AND_GONE = 100_000
# Each buyer orders ten times a second, and over 100,000 listings are left at the end.
LISTINGS, TRADERS, BUYERS = 150_000, 250, 220
ROWS = 1_000_000
CHECKPOINT_SECONDS = 5

WORLD = """
start_zone = "square"

[zones.square]
generate = { width = 64, height = 64 }
start = { x = 16, y = 16, width = 32, height = 32 }

[zones.room]
generate = { width = 64, height = 64 }
start = { x = 16, y = 16, width = 32, height = 32 }

[services]
driver.script = "between"

[items.turnip]

[intents]
enter = {}
stock = {}
deal = {}
go = {}
"""
FARM = ROOT / "crates/content/farm"
WORLD += (FARM / "content/world-wide.toml").read_text().split("# market.rhai")[1]
LIBRARY = FARM / "scripts/lib"
SCRIPTS = {"between.rhai": (ROOT / "bench/between.rhai").read_text()} | {
    f"lib/{name}": (LIBRARY / name).read_text()
    for name in ("market.rhai", "notices.rhai", "parcels.rhai")
}
# The service does all of its work, but the traders' zone draws no panels.
SCRIPTS["lib/market.rhai"] = SCRIPTS["lib/market.rhai"].replace("open_panel(", "// open_panel(")
SCRIPTS["lib/market.rhai"] += """
fn call_tally(market, data) {
    let listings = table("listings").len();
    #{ listings: listings, deals: market.get("listed", 0) - listings }
}
"""


def world(*flags: str) -> AbstractContextManager[Served]:
    return serve(WORLD, SERVER_CORE, flags=["--log-level", "warn", *flags], scripts=SCRIPTS)


def call(node: Served, name: str, /, **data: object) -> Any:
    return node.admin("call", service="driver", name=name, data=data)["result"]


def cpu_us_for_each(node: Served, count: Callable[[], float], seconds: int) -> tuple[float, float]:
    """With how many there were in a second."""
    before, cpu, began = count(), cpu_seconds(node.pid), time.monotonic()
    time.sleep(seconds)
    done = count() - before
    return (cpu_seconds(node.pid) - cpu) * 1e6 / done, done / (time.monotonic() - began)


def instances(seconds: int) -> Figures:
    players = INSTANCES * PLAYERS_IN_EACH
    field = run(TRUETICK, "bench", "field", "--players", players, "--seconds", seconds, "--json")
    with world() as node:
        call(node, "group", size=PLAYERS_IN_EACH)
        command = [*LOAD_CORE, *node.bots("field", players, seconds + 30)]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as bots:
            wait_for("the bots to walk", lambda: node.metric("intents_total") > 50 * players)
            cost, rate = cpu_us_for_each(node, lambda: node.metric("views_total"), seconds)
            figures = {name: node.metric(name) for name in ("zones", "players")}
            bots.terminate()
    return figures | {
        "updates a second": rate / figures["players"],
        "µs for a player in a tick": cost,
        "µs in `field`": field[CPU],
        "ratio": cost / field[CPU],
    }


def opening(_seconds: int) -> Figures:
    """The time between a player's last snapshot in one zone and the first in the next."""
    with world() as node, IdlePlayers([node.port]) as idlers:
        idlers.wait_for_welcomes()
        player = idlers.players[0]

        def gap_ms(intent: str) -> float:
            left = player.known["zoneId"]
            idlers.forget_gaps()
            player.send_intent(intent)
            time.sleep(0.53)
            if player.known["zoneId"] == left:
                raise RuntimeError("the player is still in the same zone")
            return idlers.longest_gap_seconds() * 1000

        new, awake = zip(*[(gap_ms("enter"), gap_ms("go")) for _ in range(OPENINGS)], strict=True)
    return {
        "ms into a new instance": statistics.median(new),
        "at the most": max(new),
        "ms into a zone that is awake": statistics.median(awake),
    }


def start_ms(node: Served) -> float:
    """Of a second server, on a backup."""
    copy = node.folder / f"copy-{time.monotonic_ns()}"
    subprocess.run(
        [TRUETICK, "backup", "--data", node.folder / "data", copy], check=True, capture_output=True
    )
    command = [TRUETICK, "serve", str(node.folder / "world"), "--data", str(copy)]
    command += ["--listen", "127.0.0.1:0", "--life-listen", "off", "--log-level", "error"]
    began = time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        if not (server.stdout and server.stdout.readline()):
            raise RuntimeError("the copy did not start")
        taken = time.monotonic() - began
        server.terminate()
    return taken * 1000


def churn(_seconds: int) -> Figures:
    figures: Figures = {}
    with world() as node:
        began = time.monotonic()
        for count in (COME_AND_GONE // 10, COME_AND_GONE):
            call(node, "churn", total=count)
            while call(node, "get", name="closed") < count:
                time.sleep(1)
            figures["a second"] = count / (time.monotonic() - began)
            wait_for("the last to retire", lambda: node.metric("zones") <= 2)
            figures[f"MB after {count:,}"] = node.rss_mb()
            figures[f"ms to start after {count:,}"] = min(start_ms(node) for _ in range(3))
    return figures


def market(seconds: int) -> Figures:
    with world() as node, IdlePlayers([node.port] * TRADERS) as idlers:
        idlers.wait_for_welcomes()

        def count(name: str) -> float:
            return float(node.admin("call", service="market", name="tally")["result"][name])

        for player in idlers.players:
            player.send_intent("stock")
        wait_for("the listings", lambda: count("listings") >= LISTINGS)
        for player in idlers.players[:BUYERS]:
            player.send_intent("deal")
        time.sleep(1)
        cost, rate = cpu_us_for_each(node, lambda: count("deals"), seconds)
        return {"deals a second": rate, "µs for each": cost}


def longest_tick_ms(before: str, after: str) -> float:
    """The upper bound of the last bucket that has grown."""
    pattern = r'^truetick_tick_seconds_bucket\{le="(.+)"\} (\d+)$'
    old, new = (dict(re.findall(pattern, text, re.M)) for text in (before, after))
    grown = {float(bound): int(new[bound]) - int(old[bound]) for bound in new}
    return 1000 * min(bound for bound, count in grown.items() if count == max(grown.values()))


def ranks(seconds: int) -> Figures:
    with world("--checkpoint-seconds", str(CHECKPOINT_SECONDS)) as node:
        call(node, "fill", rows=ROWS)
        while call(node, "rows") < ROWS:
            time.sleep(1)
        costs = {}
        for work in ("len", "rank"):
            call(node, "repeat", kind=work)
            costs[work], _ = cpu_us_for_each(node, lambda: call(node, "get", name="done"), seconds)
        call(node, "repeat", kind="change")
        time.sleep(1)
        before, taken = node.request("/metrics"), node.metric("checkpoints_total")
        # One may be under way, and one the other zone's. Without inputs they would be rare.
        while node.metric("checkpoints_total") < taken + 3:
            call(node, "rows")
        return {
            "µs for a rank, with the script's loop": costs["rank"],
            "µs for that loop with `len`": costs["len"],
            "ms of the longest tick across checkpoints": longest_tick_ms(
                before, node.request("/metrics")
            ),
            "MB": node.rss_mb(),
        }


GROUPS = {it.__name__: it for it in (instances, opening, churn, market, ranks)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", help=f"of {', '.join(GROUPS)} (default: all)")
    parser.add_argument("--seconds", type=int, default=15, help="of a window")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.groups if name not in GROUPS]:
        parser.error(f"there is no group {unknown[0]}")
    for name in arguments.groups or GROUPS:
        for key, figure in GROUPS[name](arguments.seconds).items():
            print(f"| {name}, {key} | {figure:,.2f} |", flush=True)


if __name__ == "__main__":
    main()
