"""package_crates.py FOLDER: packages the crates there. It publishes nothing.

Cargo leaves a workspace's release profile out of a package, and warns of one in a member. So this
adds it to a copy of the binary's manifest: an installed crate then has the same checks and speed.
"""

import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from build import ROOT


def package(out: Path) -> None:
    workspace = (ROOT / "Cargo.toml").read_text()
    profile = re.findall(r"^\[profile\.release.*\n(?:[^\[].*\n)*", workspace, re.MULTILINE)
    manifests = (tomllib.loads(it.read_text()) for it in ROOT.glob("crates/*/Cargo.toml"))
    names = [it["package"]["name"] for it in manifests if it["package"].get("publish", True)]
    with tempfile.TemporaryDirectory() as copy:
        shutil.copytree(ROOT / "crates", f"{copy}/crates")
        for name in ("Cargo.toml", "Cargo.lock", "README.md"):
            shutil.copy(ROOT / name, copy)
        with Path(copy, "crates/truetick/Cargo.toml").open("a") as manifest:
            manifest.write("\n" + "".join(profile))
        command = ["cargo", "package", "--quiet", "--locked", "--no-verify", "--target-dir", "out"]
        subprocess.run([*command, *(f"--package={it}" for it in names)], cwd=copy, check=True)
        out.mkdir(parents=True, exist_ok=True)
        for crate in Path(copy, "out/package").glob("*.crate"):
            shutil.copy(crate, out)


if __name__ == "__main__":
    package(Path(sys.argv[1]))
