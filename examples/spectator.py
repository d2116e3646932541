"""Follows a town over the Life stream, and prints what its people are doing.

pip install websockets msgpack
python examples/spectator.py [ws://127.0.0.1:5050] [--deltas COUNT]
"""

import argparse
import gzip
import itertools
from collections import Counter
from typing import Any

import msgpack
from websockets.sync.client import connect

FULL_STATE, DELTA_STATE = 1, 2
# Places in an NPC, which MessagePack carries as an array.
ID, STATUS = 0, 3


def decode(frame: str | bytes, kind: int) -> list[Any]:
    if not isinstance(frame, bytes) or frame[0] != kind:
        raise ValueError(f"expected a message of type {kind}")
    return list(msgpack.unpackb(gzip.decompress(frame[1:])))


def follow(url: str, deltas: int | None) -> None:
    # A large town's full state is larger than the library allows by default.
    with connect(url, max_size=None) as socket:
        _, npcs, (cells,), districts = decode(socket.recv(), FULL_STATE)
        people = {npc[ID]: npc for npc in npcs}
        buildings = sum(building is not None for _, building, _ in cells)
        print(f"{len(people)} people, {buildings} buildings, {len(districts)} districts")

        socket.send("READY")
        for frame in itertools.islice(socket, deltas):
            hours, updates, removals, _ = decode(frame, DELTA_STATE)
            people.update((npc[ID], npc) for npc in updates)
            for guid in removals:
                del people[guid]
            doing = Counter(npc[STATUS] for npc in people.values()).most_common(3)
            summary = ", ".join(f"{count} {status}" for status, count in doing)
            print(f"{int(hours) % 24:02}:{int(hours * 60) % 60:02}  {summary}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Follows a town over the Life stream.")
    parser.add_argument("url", nargs="?", default="ws://127.0.0.1:5050")
    parser.add_argument("--deltas", type=int, help="stop after so many")
    arguments = parser.parse_args()
    follow(arguments.url, arguments.deltas)
