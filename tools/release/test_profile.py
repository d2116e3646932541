"""Two mistakes in the release profile that cargo takes without a word."""

import subprocess
import tomllib
import unittest

from build import ROOT

SETTINGS = tomllib.loads((ROOT / "Cargo.toml").read_text())["profile"]["release"]["package"]


class Profile(unittest.TestCase):
    def test_the_store_depends_on_nothing_unoptimised(self) -> None:
        command = "cargo tree --locked -p truetick-store -e normal,no-proc-macro --prefix none"
        tree = subprocess.check_output(command.split(), cwd=ROOT, text=True)
        used = {line.split()[0] for line in tree.splitlines()}
        self.assertIn("truetick-content", used)
        self.assertEqual([it for it in used if SETTINGS.get(it, {}).get("opt-level") == 0], [])

    def test_each_package_is_named(self) -> None:
        # In a packaged crate, "*" would also cover the sim, and could turn its overflow checks off.
        self.assertNotIn("*", SETTINGS)
