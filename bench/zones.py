#!/usr/bin/env python3
"""Measures what zones, patches and players cost in two or more builds of the server.

The builds take turns. Each figure is a median, and each ratio is to the first build.
"""

import argparse
import contextlib
import os
import sqlite3
import statistics
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from compare import BYTES, CPU, Figures, run
from many_zones import TIMERS, AwakeWorld, awake_world
from nuisances import BYSTANDERS, FLOODERS, measure_flood, measure_heap
from served import Served, serve
from services import Services, cpu_seconds

ZONES = 200
FEW_ZONES = 20
STARTER_WARMUP_SECONDS = 10
LOADS = [("field", 500), ("field", 2000), ("battle", 1000)]
LARGEST_LOAD = ("battle", 2000)
TOWNSFOLK = 100_000
ONE_NUMBER = {"max_health = 100": "max_health = 101"}
REMOVAL = {"[items.unheld]": ""}
RENAMING = {'"ore"': '"iron"', "[items.ore]": '[items.iron]\n[replaced.items]\nore = "iron"'}


@dataclass
class Plan:
    # Paths by name.
    binaries: dict[str, str]
    runs: int
    seconds: int

    def take_turns(self, what: str, measure: Callable[[str], Figures]) -> None:
        def once(name: str) -> Figures:
            figures = measure(self.binaries[name])
            print(f"{what}, {name}: {figures}", file=sys.stderr)
            return figures

        self.show(what, [[once(name) for name in self.binaries] for _ in range(self.runs)])

    def show(self, what: str, rounds: list[list[Figures]]) -> None:
        for key in rounds[0][0]:
            sides = zip(*rounds, strict=True)
            first, *others = (statistics.median(it[key] for it in side) for side in sides)
            ratios = [f"{other / first:.2f}" if first > 0 else "none" for other in others]
            row(f"{what}, {key}", *(f"{round(it, 2):,g}" for it in [first, *others]), *ratios)


def row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def idle_zones(plan: Plan) -> None:
    def measure(binary: str) -> Figures:
        with awake_world(binary, FEW_ZONES) as world:
            few_threads = world.nodes[0].threads()
        with awake_world(binary, ZONES) as world:
            (node,) = world.nodes

            def counters() -> Figures:
                return {
                    "CPU, % of a core": cpu_seconds(node.pid) * 100,
                    "KB written a second": node.written_bytes() / 1000,
                    "snapshots a second to a player": world.idlers.snapshots() / ZONES,
                }

            began, before = time.monotonic(), counters()
            time.sleep(plan.seconds)
            after, seconds = counters(), time.monotonic() - began
            world.idlers.ensure_nobody_was_dropped()
            return {
                f"threads with {FEW_ZONES} zones": few_threads,
                "threads": node.threads(),
                "resident MB": node.rss_mb(),
            } | {key: (after[key] - before[key]) / seconds for key in before}

    plan.take_turns(f"{ZONES} idle zones", measure)


def idle_starter(plan: Plan) -> None:
    def side_by_side() -> list[Figures]:
        with contextlib.ExitStack() as stack:
            start = partial(serve, flags=["--log-level", "warn"], has_life_stream=True)
            nodes = [stack.enter_context(start(binary=it)) for it in plan.binaries.values()]
            time.sleep(STARTER_WARMUP_SECONDS)
            before = [node.written_bytes() for node in nodes]
            time.sleep(plan.seconds)
            written = [node.written_bytes() - it for node, it in zip(nodes, before, strict=True)]
        return [{"KB written a second": it / 1000 / plan.seconds} for it in written]

    plan.show("idle starter", [side_by_side() for _ in range(plan.runs)])


def sqlite_sizes(node: Served) -> Figures:
    address = f"{(node.folder / 'data/world.sqlite').as_uri()}?mode=ro"
    used = """SELECT (page_count - freelist_count) * page_size
              FROM pragma_page_count, pragma_freelist_count, pragma_page_size"""
    with contextlib.closing(sqlite3.connect(address, uri=True)) as database:
        (stored,) = database.execute(used).fetchone()
    return {"MB stored": stored / 1e6, "MB written": node.written_bytes() / 1e6}


def postgres_sizes(services: Services, url: str) -> Figures:
    """What PostgreSQL wrote is its write-ahead log."""
    stored, written = services.database_bytes(url), services.wal_bytes()
    return {"MB stored": stored / 1e6, "MB written": written / 1e6}


def measure_patches(world: AwakeWorld, sizes: Callable[[], Figures], seconds: int) -> Figures:
    """A window ends `seconds` after the patch has reached everyone. Its sizes include the ordinary
    ticks and checkpoints of that time, which the window without a patch shows."""

    def window(what: str, edits: dict[str, str]) -> Figures:
        before = sizes()
        world.idlers.forget_gaps()
        if edits:
            world.patch(edits)
        time.sleep(seconds)
        gap = {f"{what}, longest gap in ms": world.idlers.longest_gap_seconds() * 1000}
        return {f"{what}, {key}": size - before[key] for key, size in sizes().items()} | gap

    figures = window("no patch", {})
    figures |= window("one number", ONE_NUMBER)
    figures |= window("unheld item removed", REMOVAL)
    world.start_timers()
    time.sleep(seconds)
    figures |= window(f"item renamed under {TIMERS} timers", RENAMING)
    return figures | {"players dropped": len(world.idlers.endings())}


def patch(plan: Plan) -> None:
    def on_sqlite(binary: str) -> Figures:
        with awake_world(binary, ZONES) as world:
            return measure_patches(world, partial(sqlite_sizes, world.nodes[0]), plan.seconds)

    def on_postgres(nodes: int, binary: str) -> Figures:
        # New services for each run, so that no vacuum of an earlier one counts as written.
        with Services() as services:
            url = services.new_database()
            flags = ["--store", url, *(["--nats", services.nats_url] if nodes > 1 else [])]
            with awake_world(binary, ZONES, flags, nodes) as world:
                return measure_patches(world, partial(postgres_sizes, services, url), plan.seconds)

    plan.take_turns("SQLite", on_sqlite)
    plan.take_turns("PostgreSQL", partial(on_postgres, 1))
    plan.take_turns("cluster of two", partial(on_postgres, 2))


def load(plan: Plan) -> None:
    def measure(scenario: str, players: int, binary: str) -> Figures:
        flags = ["--players", players, "--seconds", plan.seconds, "--json"]
        *_, bots = plan.binaries.values()
        figures = run(bots, "bench", scenario, "--server-binary", binary, *flags)
        return {
            "µs of CPU for a player in a tick": figures[CPU],
            "bytes a second to a player": figures[BYTES],
            "updates a second to a player": figures["updates_per_client_s"],
        }

    def side_by_side(scenario: str, players: int) -> list[Figures]:
        with ThreadPoolExecutor(len(plan.binaries)) as pool:
            return list(pool.map(partial(measure, scenario, players), plan.binaries.values()))

    # At once and on the same core, so that the machine's drift is the same for all.
    for scenario, players in LOADS:
        rounds = [side_by_side(scenario, players) for _ in range(plan.runs)]
        plan.show(f"{scenario} {players:,}", rounds)
    # One core cannot hold two of these.
    scenario, players = LARGEST_LOAD
    plan.take_turns(f"{scenario} {players:,}", partial(measure, scenario, players))


def town(plan: Plan) -> None:
    def measure(binary: str) -> Figures:
        flags = ["--seconds", plan.seconds, "--warmup-seconds", 0, "--server-binary", binary]
        newest = list(plan.binaries.values())[-1]
        figures = run(newest, "bench", "town", "--players", TOWNSFOLK, "--json", *flags)
        return {"ms of CPU in a tick": figures["cpu_ms_per_tick"], "MB": figures["rss_mb"]}

    plan.take_turns(f"town {TOWNSFOLK:,}", measure)


def nuisances(plan: Plan) -> None:
    plan.take_turns(f"{BYSTANDERS} standing", partial(measure_heap, seconds=plan.seconds))
    plan.take_turns(f"{FLOODERS} flooding a script", partial(measure_flood, seconds=plan.seconds))


# With their default runs and seconds, which fit two builds into 20 minutes. An idle window holds
# whole periods between checkpoints.
GROUPS: dict[str, tuple[Callable[[Plan], None], int, int]] = {
    "idle-zones": (idle_zones, 1, 30),
    "idle-starter": (idle_starter, 1, 300),
    "patch": (patch, 1, 3),
    "load": (load, 3, 15),
    "town": (town, 3, 15),
    "nuisances": (nuisances, 1, 10),
}


def named_binary(text: str) -> tuple[str, str]:
    name, _, path = text.partition("=")
    if not (name and path):
        raise argparse.ArgumentTypeError(f"{text} is not NAME=PATH")
    if not (Path(path).is_file() and os.access(path, os.X_OK)):
        raise argparse.ArgumentTypeError(f"there is no program at {path}")
    return name, str(Path(path).resolve())


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("it must be at least 1")
    return int(text)


def main() -> None:
    runs_of = ", ".join(f"{name} {runs}" for name, (_, runs, _) in GROUPS.items())
    seconds_of = ", ".join(f"{name} {seconds}" for name, (_, _, seconds) in GROUPS.items())
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", help=f"of {', '.join(GROUPS)} (default: all)")
    parser.add_argument("--binary", type=named_binary, action="append", metavar="NAME=PATH")
    parser.add_argument("--runs", type=positive, help=f"of each build (default: {runs_of})")
    parser.add_argument("--seconds", type=positive, help=f"of a window (default: {seconds_of})")
    arguments = parser.parse_args()
    binaries = dict(arguments.binary or [])
    if len(binaries) < 2 or len(binaries) < len(arguments.binary):
        parser.error("give --binary twice or more, each with a name of its own")
    if unknown := [name for name in arguments.groups if name not in GROUPS]:
        parser.error(f"there is no group {unknown[0]}")
    first, *others = binaries
    row("measure", *binaries, *(f"{other} to {first}" for other in others))
    row(*["---"] * 2 * len(binaries))
    for name in arguments.groups or GROUPS:
        (group, runs, seconds), began = GROUPS[name], time.monotonic()
        group(Plan(binaries, arguments.runs or runs, arguments.seconds or seconds))
        print(f"{name} took {time.monotonic() - began:.0f} s", file=sys.stderr)


if __name__ == "__main__":
    main()
