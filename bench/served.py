"""A release build of the server, on a free port and a data folder of its own."""

import contextlib
import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import tempfile
import urllib.error
import urllib.request
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
TRUETICK = str(ROOT / "target/release/truetick")
PATIENCE_SECONDS = 180


class Refused(Exception):
    """An HTTP answer that is no success."""


@dataclass
class Served:
    pid: int
    port: int
    token: str
    # It holds `data` and `world`.
    folder: Path

    def request(self, path: str, body: bytes | None = None) -> str:
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        request = urllib.request.Request(f"http://127.0.0.1:{self.port}{path}", body, headers)
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with opener.open(request, timeout=PATIENCE_SECONDS) as answer:
                return str(answer.read().decode())
        except urllib.error.HTTPError as error:
            raise Refused(f"{path} answered {error.code}: {error.read().decode()}") from None

    def admin(self, route: str, **body: object) -> Any:
        return json.loads(self.request(f"/api/admin/{route}", json.dumps(body).encode()))

    def metric(self, name: str) -> float:
        found = re.search(rf"^truetick_{re.escape(name)} (.+)$", self.request("/metrics"), re.M)
        return float(found[1]) if found else 0

    def rss_mb(self) -> float:
        pages = int(Path(f"/proc/{self.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGESIZE") / 2**20

    def threads(self) -> int:
        return len(os.listdir(f"/proc/{self.pid}/task"))

    def written_bytes(self) -> int:
        """To disk, since its start."""
        lines = Path(f"/proc/{self.pid}/io").read_text().splitlines()
        return int(dict(line.split(": ") for line in lines)["write_bytes"])

    def bots(self, scenario: str, players: int, seconds: int) -> list[str]:
        """The command that aims them at it."""
        flags = ["--players", str(players), "--seconds", str(seconds), "--json"]
        return [TRUETICK, "bench", scenario, "--url", f"ws://127.0.0.1:{self.port}", *flags]


@contextlib.contextmanager
def serve(
    world_toml: str = "",
    prefix: Sequence[str] = (),
    *,
    binary: str = TRUETICK,
    flags: Sequence[str] = (),
    scripts: Mapping[str, str] | None = None,
    has_life_stream: bool = False,
    template: Path | None = None,
) -> Iterator[Served]:
    """Without a world, the starter. With a template, the world is added to a copy of that."""
    if not Path(binary).exists():
        sys.exit("run `cargo build --release` first")
    (ROOT / "target").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=ROOT / "target") as folder:
        command = [*prefix, binary, "serve", "--data", f"{folder}/data", "--no-address-limits"]
        command += ["--listen", "127.0.0.1:0", *flags]
        command += ["--life-listen", "127.0.0.1:0" if has_life_stream else "off"]
        if world_toml:
            Path(folder, "world/scripts/lib").mkdir(parents=True)
            if template:
                shutil.copytree(template, f"{folder}/world", dirs_exist_ok=True)
            with Path(folder, "world/world.toml").open("a") as toml:
                toml.write(world_toml)
            for name, script in (scripts or {}).items():
                Path(folder, "world/scripts", name).write_text(script)
            command.append(f"{folder}/world")
        token = secrets.token_hex(16)
        environment = os.environ | {"TRUETICK_ADMIN_TOKEN": token}
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as server:
            try:
                line = server.stdout.readline() if server.stdout else b""
                if not (port := re.search(rb":(\d+)", line)):
                    raise RuntimeError(f"{binary} did not start")
                yield Served(server.pid, int(port[1]), token, Path(folder))
            finally:
                server.terminate()
