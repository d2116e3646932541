"""A release build of the server, on a free port and a data folder of its own."""

import contextlib
import os
import re
import secrets
import subprocess
import sys
import tempfile
import urllib.request
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TRUETICK = str(ROOT / "target/release/truetick")


@dataclass
class Served:
    pid: int
    port: int
    token: str

    def metric(self, name: str) -> float:
        headers = {"Authorization": f"Bearer {self.token}"}
        request = urllib.request.Request(f"http://127.0.0.1:{self.port}/metrics", headers=headers)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:
            found = re.search(rf"^truetick_{re.escape(name)} (.+)$", answer.read().decode(), re.M)
        return float(found[1]) if found else 0

    def rss_mb(self) -> float:
        pages = int(Path(f"/proc/{self.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGESIZE") / 2**20

    def bots(self, scenario: str, players: int, seconds: int) -> list[str]:
        """The command that aims them at it."""
        flags = ["--players", str(players), "--seconds", str(seconds), "--json"]
        return [TRUETICK, "bench", scenario, "--url", f"ws://127.0.0.1:{self.port}", *flags]


@contextlib.contextmanager
def serve(world_toml: str = "", prefix: Sequence[str] = ()) -> Iterator[Served]:
    """Without a world, the starter."""
    if not Path(TRUETICK).exists():
        sys.exit("run `cargo build --release` first")
    with tempfile.TemporaryDirectory(dir=ROOT / "target") as folder:
        command = [*prefix, TRUETICK, "serve", "--data", f"{folder}/data", "--no-address-limits"]
        command += ["--listen", "127.0.0.1:0", "--life-listen", "off"]
        if world_toml:
            Path(folder, "world").mkdir()
            Path(folder, "world/world.toml").write_text(world_toml)
            command.append(f"{folder}/world")
        token = secrets.token_hex(16)
        environment = os.environ | {"TRUETICK_ADMIN_TOKEN": token}
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as server:
            try:
                line = server.stdout.readline() if server.stdout else b""
                yield Served(server.pid, int(re.findall(rb":(\d+)", line)[0]), token)
            finally:
                server.terminate()
