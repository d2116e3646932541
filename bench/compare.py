#!/usr/bin/env python3
"""Measures Truetick beside its peers, and prints the tables of docs/performance.md.

Each figure is the median of three runs, and the two sides of a ratio take turns.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable

from chart import draw
from served import ROOT, TRUETICK
from services import Services

ROUNDS = 3
FULL_RATE = 9.8
SYNC_MODES = ["relay", "snapshot"]
CPU = "cpu_us_per_player_tick"
BYTES = "bytes_per_player_s"
KINDS = [f"bytes_of_{it}" for it in ["moves", "details", "confirmations", "sections", "events"]]
CERTIFY = """req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=bench
    -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE"""

Figures = dict[str, float]
Run = Callable[[], Figures]


def run(*command: object) -> Figures:
    words = [str(word) for word in command]
    print("$", *words, file=sys.stderr)
    line = subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout
    print(line.strip(), file=sys.stderr)
    return {key: it for key, it in json.loads(line).items() if isinstance(it, int | float)}


def ours(scenario: str, players: int, *flags: object) -> Run:
    return lambda: run(TRUETICK, "bench", scenario, "--players", players, "--json", *flags)


def peer(name: str, *arguments: object) -> Run:
    return lambda: run(ROOT / "bench/peers" / name / "run", *arguments)


def medians(*sides: Run) -> list[Figures]:
    rounds = [[side() for side in sides] for _ in range(ROUNDS)]
    return [
        {key: statistics.median(it[key] for it in runs) for key in runs[0]}
        for runs in zip(*rounds, strict=True)
    ]


def ratio(what: str, mine: float, other: float, unit: str) -> None:
    print(f"| {what} | {mine:,g} {unit} | {other:,g} {unit} | {mine / other:.2f} |", flush=True)


def show(what: str, figures: Figures, *keys: str) -> None:
    print(f"| {what} |", ", ".join(f"{key} {figures[key]:,g}" for key in keys), "|", flush=True)


def field() -> None:
    binary, text, colyseus, middle, large = medians(
        ours("field", 500),
        ours("field", 500, "--codec", "json"),
        peer("colyseus", "field", 500),
        ours("field", 2000),
        ours("field", 5000),
    )
    ratio("field 500, CPU, to Colyseus", binary[CPU], colyseus[CPU], "µs")
    ratio("field 500, JSON, CPU, to Colyseus", text[CPU], colyseus[CPU], "µs")
    ratio("field 500, bytes, to Colyseus", binary[BYTES], colyseus[BYTES], "B/s")
    show("field 500", binary, *KINDS)
    ratio("field 5,000, CPU, to field 500", large[CPU], binary[CPU], "µs")
    added = round((large["rss_mb"] - binary["rss_mb"]) * 1024 / 4500, 1)
    show("field 500 to 5,000", {"kb_per_added_player": added}, "kb_per_added_player")
    waits = ["confirmation_p50_ms", "confirmation_p99_ms", "commit_p50_ms", "commit_p99_ms"]
    for name, figures in [("500", binary), ("2,000", middle), ("5,000", large)]:
        show(f"field {name}", figures, CPU, "tick_p50_ms", "tick_p99_ms", *waits)
    sides = {"Truetick, binary": binary, "Truetick, JSON": text, "Colyseus": colyseus}
    panels = {"CPU for a player in a tick, µs": CPU, "Bytes a second to a player": BYTES}
    bars = {title: {name: it[key] for name, it in sides.items()} for title, key in panels.items()}
    (ROOT / "target/field.svg").write_text(draw(bars), encoding="utf-8")


def tls() -> None:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["openssl", *CERTIFY.split()], cwd=folder, check=True, capture_output=True)
        files = ["--tls-cert", f"{folder}/cert.pem", "--tls-key", f"{folder}/key.pem"]
        for players in (500, 2000):
            secure, plain = medians(ours("field", players, *files), ours("field", players))
            ratio(f"field {players:,}, CPU, TLS to none", secure[CPU], plain[CPU], "µs")
            ratio(f"field {players:,}, bytes, TLS to none", secure[BYTES], plain[BYTES], "bytes")


def floor() -> None:
    frame_bytes = [0]

    def mine() -> Figures:
        figures = ours("field", 2000)()
        frame_bytes[0] = round(figures[BYTES] / 10)
        return figures

    truetick, bare, idle = medians(
        mine, lambda: peer("floor", 2000, frame_bytes[0])(), ours("idle", 2000)
    )
    ratio("idle 2,000, CPU, to field 2,000", idle[CPU], truetick[CPU], "µs")
    ratio("field 2,000, CPU, to bare sockets", truetick[CPU], bare[CPU], "µs")


def most_players(side: Callable[[int], Run], players: int, step: int) -> int:
    """The most, in steps, at which two runs of three keep everyone at the full rate."""

    def holds(count: int) -> bool:
        def once() -> bool:
            figures = side(count)()
            rates = figures["updates_per_client_s"], figures["moves_per_player_s"]
            return min(rates) >= FULL_RATE and figures["dropped"] == 0

        first = once()
        return first if once() == first else once()

    if not holds(players):
        return next(count for count in range(players - step, 0, -step) if holds(count))
    while holds(players + step):
        players += step
    return players


def capacity() -> None:
    colyseus = most_players(lambda count: peer("colyseus", "field", count), 900, 100)
    truetick = most_players(lambda count: ours("field", count), 7 * colyseus, 500)
    ratio("field, most players, to Colyseus", truetick, colyseus, "")


def crowd() -> None:
    truetick, colyseus = medians(ours("crowd", 1000), peer("colyseus", "crowd", 1000))
    ratio("crowd 1,000, CPU, to Colyseus", truetick[CPU], colyseus[CPU], "µs")
    ratio("crowd 1,000, bytes, to Colyseus", truetick[BYTES], colyseus[BYTES], "B/s")
    show("crowd 1,000", truetick, *KINDS)


def battle() -> None:
    (figures,) = medians(ours("battle", 2000))
    rates = ["updates_per_client_s", "hits_per_s", "script_hooks_per_s", "pickups_per_s"]
    times = ["tick_p50_ms", "tick_p99_ms", "commit_p50_ms", "commit_p99_ms"]
    show("battle 2,000", figures, *rates, "chats_per_s", *times, BYTES, *KINDS)
    show("battle 2,000", figures, CPU, "serial_us_per_player_tick")


def town() -> None:
    large, small = medians(*(ours("town", it, "--warmup-seconds", 0) for it in [100_000, 10_000]))
    ratio("town 100,000, CPU, to 10,000", large["cpu_ms_per_tick"], small["cpu_ms_per_tick"], "ms")
    keys = ["ticks_per_s", "tick_p50_ms", "tick_p99_ms", "walking_share_least", "rss_mb"]
    show("town 100,000", large, *keys)


def relay() -> None:
    for rate in [10, 60]:
        flags = ["--clicks", "--tick-rate", rate, "--sync"]
        relayed, snapshots = medians(*(ours("field", 500, *flags, it) for it in SYNC_MODES))
        what = f"field 500 at {rate} Hz, clicks, relay to snapshot"
        ratio(what, relayed[BYTES], snapshots[BYTES], "B/s")


def action() -> None:
    def at_30_hz() -> Figures:
        return run("env", "TICK_RATE=30", ROOT / "bench/peers/colyseus/run", "field", 500)

    truetick, colyseus, field_60, matches, volleys, unarmed = medians(
        ours("field", 500, "--tick-rate", 30),
        at_30_hz,
        ours("field", 500, "--tick-rate", 60),
        ours("matches", 400, "--tick-rate", 30),
        ours("volleys", 450, "--tick-rate", 30),
        ours("field", 450, "--tick-rate", 30),
    )
    ratio("field 500 at 30 Hz, CPU, to Colyseus", truetick[CPU], colyseus[CPU], "µs")
    keys = ["updates_per_client_s", "server_core_share", CPU, BYTES, "tick_p50_ms", "tick_p99_ms"]
    show("field 500 at 30 Hz", truetick, *keys)
    show("Colyseus at 30 Hz", colyseus, *keys)
    show("field 500 at 60 Hz", field_60, *keys)
    show("100 matches at 30 Hz", matches, *keys)
    show("volleys at 30 Hz", volleys, *keys, "projectiles", "step_ms")
    added = {"added_ms": (volleys[CPU] - unarmed[CPU]) * 450 / 1000}
    show("volleys, a tick's CPU beyond field's", added, "added_ms")


def aim() -> None:
    for rate in [30, 60]:
        (figures,) = medians(ours("aim", 72, "--tick-rate", rate, "--warmup-seconds", 10))
        show(f"aim at {rate} Hz", figures, *(key for key in figures if "_hits_" in key))


def shards() -> None:
    two, one = medians(*(ours("field", 3000, "--io-threads", threads) for threads in [2, 1]))
    ratio("field 3,000, tick p50, two threads to one", two["tick_p50_ms"], one["tick_p50_ms"], "ms")
    ratio("field 3,000, CPU, two threads to one", two[CPU], one[CPU], "µs")


def replay() -> None:
    with tempfile.TemporaryDirectory(dir=ROOT / "target") as data:
        ours("field", 500, "--keep-data", data)()
        for _ in range(ROUNDS):
            subprocess.run([TRUETICK, "replay", "--data", data], check=True)


def cluster() -> None:
    with Services() as services:

        def side(*flags: str) -> Run:
            def once() -> Figures:
                shared = ["--store", services.new_database(), "--nats", services.nats_url]
                return services.watch(ours("field", 1000, *shared, *flags))

            return once

        relayed, local = medians(side("--relayed"), side())
    ratio("field 1,000, CPU, relayed to local", relayed[CPU], local[CPU], "µs")
    for name, figures in [("local", local), ("relayed", relayed)]:
        load = ["postgres_core_share", "wal_kb_s", "transactions_s", "nats_core_share"]
        show(f"cluster, {name}", figures, *load, "confirmation_p50_ms", "commit_p99_ms")


def main() -> None:
    every = [
        field,
        floor,
        tls,
        capacity,
        crowd,
        battle,
        town,
        relay,
        action,
        aim,
        shards,
        replay,
        cluster,
    ]
    groups = {group.__name__: group for group in every}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", help=f"of {', '.join(groups)} (default: all)")
    chosen = parser.parse_args().groups or groups
    if unknown := [name for name in chosen if name not in groups]:
        parser.error(f"there is no group {unknown[0]}")
    subprocess.run(["cargo", "build", "--release", "--locked"], cwd=ROOT, check=True)
    for name in chosen:
        groups[name]()


if __name__ == "__main__":
    main()
