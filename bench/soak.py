#!/usr/bin/env python3
"""Runs the starter world for a long time under honest bots, guests who come and go, flooders,
clients that never read, and duellists who use instances, a service and zones at 60 Hz. Fails unless
memory stays flat, the honest keep their rate, every tip arrives and the ledger adds up."""

import argparse
import base64
import collections
import contextlib
import json
import os
import random
import socket
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable

from served import ROOT, TRUETICK, Served, serve

HONEST = 100
MOST_GROWTH = 1.1
DUELLISTS = 8
WORLD = """
[zones.ring]
generate = { width = 32, height = 32 }
tick_rate = 60
retire_seconds = 1

[zones.pit]
generate = { width = 32, height = 32 }
tick_rate = 60

[services]
jar.script = "soak"

[intents]
duel = {}
tip = {}
"""


def connect(port: int, codec: str) -> socket.socket:
    stream = socket.create_connection(("127.0.0.1", port), timeout=10)
    key = base64.b64encode(os.urandom(16)).decode()
    stream.sendall(
        f"GET /ws?v=1&codec={codec} HTTP/1.1\r\nHost: soak\r\nConnection: Upgrade\r\n"
        "Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
        f"Sec-WebSocket-Key: {key}\r\n\r\n".encode()
    )
    stream.recv(1)
    return stream


def frame(message: object) -> bytes:
    """A short text frame, masked with zeroes."""
    text = json.dumps(message, separators=(",", ":")).encode()
    return bytes([0x81, 0x80 | len(text), 0, 0, 0, 0]) + text


MOVE = frame(
    {"type": "intent", "payload": {"action": "move", "data": {"position": {"x": 100, "y": 128}}}}
)
CHAT = frame({"type": "chat", "payload": {"message": "spam " * 10}})


def visit(port: int) -> None:
    with connect(port, random.choice(["json", "binary"])) as stream:
        stream.sendall(MOVE)
        until = time.monotonic() + random.uniform(0, 2)
        while time.monotonic() < until and stream.recv(1 << 16):
            time.sleep(0.1)


def flood(port: int) -> None:
    with connect(port, "binary") as stream:
        burst = random.choice([MOVE, CHAT, frame("nonsense")]) * 100
        for _ in range(300):
            stream.sendall(burst)
            time.sleep(0.1)
            if not stream.recv(1 << 20):
                return


def never_read(port: int) -> None:
    with connect(port, "json") as stream:
        for _ in range(60):
            stream.sendall(MOVE)
            time.sleep(1)


def duel(port: int) -> None:
    with connect(port, "binary") as stream:
        for name in ("duel", "tip"):
            action = {"action": "custom", "data": {"name": name}}
            stream.sendall(frame({"type": "intent", "payload": action}))
            for _ in range(30):
                time.sleep(0.1)
                stream.sendall(MOVE)
                stream.recv(1 << 20)


def keep_doing(act: Callable[[int], None], port: int, done: collections.Counter[str]) -> None:
    while True:
        # The server ends most of these connections, which is the point.
        with contextlib.suppress(OSError):
            act(port)
        done[act.__name__] += 1
        time.sleep(0.2)


def soak(server: Served, minutes: int) -> bool:
    done: collections.Counter[str] = collections.Counter()
    memory = []
    with subprocess.Popen(
        server.bots("field", HONEST, minutes * 60), stdout=subprocess.PIPE
    ) as honest:
        for act in [visit] * 8 + [flood] * 3 + [never_read] * 8 + [duel] * DUELLISTS:
            threading.Thread(target=keep_doing, args=(act, server.port, done), daemon=True).start()
        while honest.poll() is None:
            time.sleep(5)
            memory.append(server.rss_mb())
        figures = json.loads(honest.communicate()[0])
    sixth = len(memory) // 6
    parts = [statistics.median(memory[n * sixth : (n + 1) * sixth]) for n in range(6)]
    print("MB in each sixth of the run:", *(f"{part:.1f}" for part in parts))
    print("connections:", dict(done))
    print("the honest:", figures)
    duels, tips = done["duel"], server.admin("call", service="jar", name="tips")["result"]
    print(f"{tips} tips from {duels} instances, and {server.metric('zones'):.0f} zones are awake")
    audit = subprocess.run([TRUETICK, "audit", "--data", server.folder / "data"])
    is_flat = parts[-1] <= parts[2] * MOST_GROWTH
    has_kept_up = figures["updates_per_client_s"] >= 9.8 and figures["dropped"] == 0
    return is_flat and has_kept_up and tips >= duels > 0 and audit.returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=60)
    minutes = parser.parse_args().minutes
    scripts = {"soak.rhai": (ROOT / "bench/soak.rhai").read_text()}
    with serve(WORLD, scripts=scripts, template=ROOT / "crates/content/starter") as server:
        passed = soak(server, minutes)
    sys.exit(0 if passed else "failed")


if __name__ == "__main__":
    main()
