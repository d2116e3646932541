#!/usr/bin/env python3
"""Sends a crowd to a server on one core, in waves, until it has been offered twice what it holds.
Fails unless it turns them away, says so in its metrics, and takes players again afterwards."""

import subprocess
import sys
import time

from served import Served, serve

WORLD = """
[limits]
max_players = 20000
view_limit = 20000

[zones.square]
generate = { width = 21, height = 21 }
"""
WAVE = 200
WAVE_SECONDS = 4
MOST_WAVES = 60
REFUSED = 'refused_joins_total{reason="overloaded"}'


def show(server: Served, when: str) -> float:
    """Returns the ticks in a second."""
    ticks, began = server.metric("ticks_total"), time.monotonic()
    time.sleep(10)
    rate = (server.metric("ticks_total") - ticks) / (time.monotonic() - began)
    players, refused = server.metric("players"), server.metric(REFUSED)
    print(f"{when}: {players:g} playing, {refused:g} refused, {rate:.1f} ticks a second")
    return rate


def overload(server: Served, waves: list[subprocess.Popen[bytes]]) -> bool:
    def send_wave() -> None:
        command = ["taskset", "-c", "1", *server.bots("crowd", WAVE, 3600)]
        waves.append(subprocess.Popen(command, stderr=subprocess.DEVNULL))

    while not server.metric("overloaded_zones") and len(waves) < MOST_WAVES:
        send_wave()
        time.sleep(WAVE_SECONDS)
    held = len(waves)
    for _ in range(held):
        send_wave()
        time.sleep(1)
    show(server, f"offered {len(waves) * WAVE}")
    has_refused = server.metric(REFUSED) > 0

    for wave in waves[held // 2 :]:
        wave.terminate()
    # Their characters linger.
    time.sleep(20)
    joins = server.metric("joins_total")
    send_wave()
    rate = show(server, "after half left, and one more wave")
    return has_refused and server.metric("joins_total") == joins + WAVE and rate >= 9.8


def main() -> None:
    waves: list[subprocess.Popen[bytes]] = []
    with serve(WORLD, ["taskset", "-c", "0"]) as server:
        try:
            passed = overload(server, waves)
        finally:
            for wave in waves:
                wave.terminate()
                wave.wait()
    sys.exit(0 if passed else "failed")


if __name__ == "__main__":
    main()
