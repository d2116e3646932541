"""A packaged crate must have every file that its build embeds. Nothing is compiled here."""

import os
import re
import subprocess
import tomllib
import unittest
from pathlib import Path

from build import ROOT

# What the build scripts read.
FOLDERS = {"content": ["starter", "farm", "arena"], "server": ["pages"]}


def embedded_in(crate: Path) -> set[str]:
    paths = [it for folder in FOLDERS.get(crate.name, []) for it in (crate / folder).rglob("[!.]*")]
    for source in crate.glob("src/**/*.rs"):
        names = re.findall(r'include_(?:str|bytes)!\(\s*"([^"]+)"', source.read_text())
        paths += [source.parent / name for name in names]
    return {os.path.relpath(path, crate) for path in paths if not path.is_dir()}


class Crates(unittest.TestCase):
    def test_each_has_what_it_embeds(self) -> None:
        for manifest in ROOT.glob("crates/*/Cargo.toml"):
            crate, package = manifest.parent, tomllib.loads(manifest.read_text())["package"]
            if package.get("publish", True) and (embedded := embedded_in(crate)):
                with self.subTest(crate.name):
                    command = ["cargo", "package", "--list", "--allow-dirty", "--quiet"]
                    listed = subprocess.check_output(command, cwd=crate, text=True).splitlines()
                    self.assertEqual(embedded - set(listed), set())
