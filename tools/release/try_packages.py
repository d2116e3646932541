"""try_packages.py FOLDER: installs a release outside the checkout, on any system. The archive and
the npm package must each serve the starter, to a player on the packaged SDK."""

import contextlib
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from build import NPM, VERSION, program_on, this_platform

SERVE = ["serve", "--listen", "127.0.0.1:0", "--life-listen", "off", "--log-level", "warn"]
PLAY = """
import assert from "node:assert";
import { connect } from "@truetick/sdk";
assert.match(await (await fetch(process.argv[2])).text(), /game\\.js/);
const game = await connect(process.argv[2], { name: "Ada" });
assert((await game.move(game.player.position)).success);
game.close();
"""


@contextlib.contextmanager
def serving(command: list[str], folder: Path) -> Iterator[str]:
    """The server's address."""
    with subprocess.Popen(
        [*command, *SERVE], cwd=folder, stdout=subprocess.PIPE, text=True, start_new_session=True
    ) as server:
        try:
            found = re.search(r"http://\S+", server.stdout.readline() if server.stdout else "")
            if not found:
                raise RuntimeError(f"{command} did not start")
            yield found[0]
        finally:
            # The server is a grandchild of npx.
            if sys.platform == "win32":
                subprocess.run(["taskkill", "/f", "/t", "/pid", str(server.pid)], check=False)
            else:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(server.pid, signal.SIGINT)
            server.communicate(timeout=60)


def install(release: Path, folder: Path) -> dict[str, list[str]]:
    """The command of each package."""
    name = f"truetick-{VERSION}-{this_platform()}"
    (archive,) = release.glob(f"{name}.*")
    shutil.unpack_archive(archive, folder)
    packages = [release / f"truetick-{VERSION}.tgz", *release.glob("truetick-sdk-*.tgz")]
    flags = ["--prefix", ".", "--prefer-offline", "--ignore-scripts", "--no-audit", "--silent"]
    subprocess.run([NPM, "install", *flags, *packages], cwd=folder, check=True)
    return {
        "archive": [str(folder / name / program_on(this_platform()))],
        "npm package": [shutil.which("npx") or "npx", "--offline", "truetick"],
    }


def main() -> None:
    with tempfile.TemporaryDirectory(" jeu d'été", ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch)
        (folder / "play.mjs").write_text(PLAY)
        for name, command in install(Path(sys.argv[1]).resolve(), folder).items():
            with serving(command, folder) as address:
                subprocess.run(["node", "play.mjs", address], cwd=folder, check=True, timeout=60)
            print(f"The {name} serves the starter")


if __name__ == "__main__":
    main()
