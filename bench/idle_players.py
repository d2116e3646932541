"""Players who only read and answer pings. One thread serves them all, so as to cost little."""

import base64
import json
import os
import re
import selectors
import socket
import threading
import time
from collections.abc import Callable, Sequence
from typing import Self

from served import PATIENCE_SECONDS

TEXT, CLOSE, PING, PONG = 1, 8, 9, 10
FIELDS = re.compile(rb'"(playerId|zoneId|contentHash)":"([^"]+)"')


def wait_for(what: str, is_so: Callable[[], bool]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not is_so():
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what}")
        time.sleep(0.05)


class Player:
    def __init__(self, port: int) -> None:
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=PATIENCE_SECONDS)
        key = base64.b64encode(os.urandom(16)).decode()
        self.socket.sendall(
            "GET /ws?v=1 HTTP/1.1\r\nHost: bench\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
            f"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: {key}\r\n\r\n".encode()
        )
        self.unread = b""
        self.is_upgraded = False
        # Why its connection ended.
        self.ending = ""
        # `playerId`, `zoneId` and `contentHash`, from the welcome and the last full snapshot.
        self.known: dict[str, str] = {}
        self.snapshots = 0
        self.last_snapshot_at = time.monotonic()
        self.longest_gap_seconds = 0.0

    def send(self, opcode: int, payload: bytes) -> None:
        """A frame of under 126 bytes, masked with zeroes."""
        self.socket.sendall(bytes([0x80 | opcode, 0x80 | len(payload), 0, 0, 0, 0]) + payload)

    def send_intent(self, name: str) -> None:
        """One of the world's own."""
        payload = {"action": "custom", "data": {"name": name}}
        self.send(TEXT, json.dumps({"type": "intent", "payload": payload}).encode())

    def read(self) -> None:
        received = self.socket.recv(1 << 16)
        if not received:
            raise ConnectionError("the server hung up")
        self.unread += received
        if not self.is_upgraded and b"\r\n\r\n" in self.unread:
            head, self.unread = self.unread.split(b"\r\n\r\n", 1)
            if not head.startswith(b"HTTP/1.1 101"):
                raise ConnectionError(head.splitlines()[0].decode())
            self.is_upgraded = True
        while self.is_upgraded and (frame := self.next_frame()):
            self.take_in(*frame)

    def next_frame(self) -> tuple[int, bytes] | None:
        if len(self.unread) < 2:
            return None
        start = {126: 4, 127: 10}.get(self.unread[1], 2)
        end = start + (int.from_bytes(self.unread[2:start]) if start > 2 else self.unread[1])
        if len(self.unread) < end:
            return None
        frame, self.unread = self.unread[:end], self.unread[end:]
        return frame[0] & 0x0F, frame[start:]

    def take_in(self, opcode: int, payload: bytes) -> None:
        if opcode == PING:
            self.send(PONG, payload)
        if opcode == CLOSE:
            raise ConnectionError(f"closed with {int.from_bytes(payload[:2])}")
        if b'"contentHash"' in payload or b'"type":"welcome"' in payload:
            self.known |= {key.decode(): it.decode() for key, it in FIELDS.findall(payload)}
        if b'"type":"snapshot"' in payload:
            self.longest_gap_seconds = self.gap_seconds()
            self.last_snapshot_at = time.monotonic()
            self.snapshots += 1

    def gap_seconds(self) -> float:
        """The longest without a snapshot, the present wait included."""
        return max(self.longest_gap_seconds, time.monotonic() - self.last_snapshot_at)


class IdlePlayers:
    def __init__(self, ports: Sequence[int]) -> None:
        """One new guest for each port."""
        self.players = [Player(port) for port in ports]
        self.is_over = threading.Event()
        self.reader = threading.Thread(target=self.keep_reading)

    def __enter__(self) -> Self:
        self.reader.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.is_over.set()
        self.reader.join()
        for player in self.players:
            player.socket.close()

    def keep_reading(self) -> None:
        with selectors.DefaultSelector() as selector:
            for player in self.players:
                selector.register(player.socket, selectors.EVENT_READ, player)
            while not self.is_over.is_set():
                for key, _ in selector.select(0.1):
                    try:
                        key.data.read()
                    except OSError as error:
                        key.data.ending = repr(error)
                        selector.unregister(key.fileobj)

    def endings(self) -> list[str]:
        return [player.ending for player in self.players if player.ending]

    def ensure_nobody_was_dropped(self) -> None:
        if endings := self.endings():
            raise RuntimeError(f"{len(endings)} players were dropped, the first by {endings[0]}")

    def wait_for_welcomes(self) -> None:
        self.wait_until_all("every welcome", lambda it: "contentHash" in it.known)

    def wait_until_all(self, what: str, is_so: Callable[[Player], bool]) -> None:
        """Of those who are still connected."""
        wait_for(what, lambda: all(it.ending or is_so(it) for it in self.players))

    def snapshots(self) -> int:
        return sum(player.snapshots for player in self.players)

    def forget_gaps(self) -> None:
        for player in self.players:
            player.longest_gap_seconds = 0

    def longest_gap_seconds(self) -> float:
        return max(player.gap_seconds() for player in self.players)
