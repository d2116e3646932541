"""What an installed crate needs from its package. Nothing is compiled here."""

import os
import re
import shutil
import tempfile
import tomllib
import unittest
from pathlib import Path

from build import ROOT, VERSION
from package_crates import package

# What the build scripts read.
FOLDERS = {"content": ["starter", "farm", "arena"], "server": ["pages"]}


def embedded_in(crate: Path) -> set[str]:
    paths = [it for folder in FOLDERS.get(crate.name, []) for it in (crate / folder).rglob("[!.]*")]
    for source in crate.glob("src/**/*.rs"):
        names = re.findall(r'include_(?:str|bytes)!\(\s*"([^"]+)"', source.read_text())
        paths += [source.parent / name for name in names]
    return {os.path.relpath(path, crate) for path in paths if not path.is_dir()}


class Crates(unittest.TestCase):
    unpacked: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.unpacked = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        package(cls.unpacked)
        for crate in list(cls.unpacked.glob("*.crate")):
            shutil.unpack_archive(crate, cls.unpacked, "gztar")

    def test_each_has_what_it_embeds(self) -> None:
        for manifest in ROOT.glob("crates/*/Cargo.toml"):
            crate = tomllib.loads(manifest.read_text())["package"]
            if crate.get("publish", True):
                folder = self.unpacked / f"{crate['name']}-{VERSION}"
                missing = [it for it in embedded_in(manifest.parent) if not (folder / it).exists()]
                self.assertEqual(missing, [], crate["name"])

    def test_the_binary_has_the_release_profile(self) -> None:
        packaged, own = (
            tomllib.loads((folder / "Cargo.toml").read_text())["profile"]["release"]
            for folder in (self.unpacked / f"truetick-{VERSION}", ROOT)
        )
        self.assertEqual(packaged, own)
