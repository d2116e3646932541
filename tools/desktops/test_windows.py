"""The Windows binary under Wine, held against the Linux one. `under-wine` runs this."""

import contextlib
import json
import os
import shutil
import subprocess
import unittest
from pathlib import Path

from websockets.exceptions import ConnectionClosed

from node import ENVIRONMENT, PATIENCE_SECONDS, ROOT, SERVE_FLAGS, Json, Node, started, wait_for
from player import Player

SCRATCH = Path(os.environ["SCRATCH"])
LINUX = [os.environ["LINUX_BINARY"]]
WINE_SETTINGS = ["WINEPREFIX=/tmp/prefix", "WINEDEBUG=-all", "LC_ALL=C.UTF-8"]
IN_WINE_ROOT = ["chroot", os.environ["WINE_ROOT"], "env", "-C", str(SCRATCH), *WINE_SETTINGS]
WINDOWS = [*IN_WINE_ROOT, "wine", "./truetick.exe"]
FOLDER = "Mes jeux à Zoë"
CONSOLE_EVENTS = {"ctrl-c": 0, "ctrl-break": 1, "close": 2, "shutdown": 6}
RESTARTING = 1012
DEEP_TEST = """fn test_deep() {
    let v = []; for i in 0..1020 { v = [v] } for i in 0..250 { v = #{ a: v } }
    assert(v == v);
}"""


def setUpModule() -> None:
    os.chdir(SCRATCH)
    Path(FOLDER).mkdir()
    # Wine's own processes would otherwise hold the first command's pipes open.
    boot = "mkdir /tmp/prefix && wineserver --persistent && wine wineboot"
    subprocess.run([*IN_WINE_ROOT, "sh", "-c", boot], check=True, stderr=subprocess.DEVNULL)


def run(system: list[str], *arguments: str, status: int = 0) -> str:
    """All that it printed."""
    ran = subprocess.run(
        [*system, *arguments], env=ENVIRONMENT, capture_output=True, text=True, timeout=300
    )
    if ran.returncode != status:
        raise AssertionError(f"{arguments} gave {ran.returncode}:\n{ran.stdout}{ran.stderr}")
    return ran.stdout + ran.stderr


def content_hash(node: Node) -> Json:
    return node.succeed("/api/content")["contentHash"]


def files_in(folder: str) -> dict[Path, bytes]:
    paths = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in paths}


class OnWindows(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = f"{FOLDER}/{self.id().rpartition('.')[2]}"
        self.world, self.data = f"{self.folder}/forêt enchantée", f"{self.folder}/données 1"
        Path(self.folder).mkdir()

    def windows(self, *arguments: str, status: int = 0) -> str:
        return run(WINDOWS, *(it.replace("/", "\\") for it in arguments), status=status)

    def serve(self, *flags: str) -> contextlib.AbstractContextManager[Node]:
        arguments = ["serve", self.world, "--data", self.data, *SERVE_FLAGS, *flags]
        return started([*WINDOWS, *(it.replace("/", "\\") for it in arguments)])

    def hash_on_linux(self) -> Json:
        data = f"{self.data} on Linux"
        with started([*LINUX, "serve", self.world, "--data", data, *SERVE_FLAGS]) as node:
            return content_hash(node)

    def test_each_template_is_made_checked_and_tested(self) -> None:
        for template in ["starter", "farm", "arena"]:
            with self.subTest(template):
                world = f"{self.world} {template}"
                self.windows("new", world, "--template", template)
                run(LINUX, "new", f"{world} on Linux", "--template", template)
                self.assertTrue(files_in(world) == files_in(f"{world} on Linux"))
                self.windows("check", "--strict", world)
                self.assertEqual(self.windows("test", world), run(LINUX, "test", world))

    def test_a_world_is_made_on_a_map(self) -> None:
        shutil.copytree(ROOT / "crates/content/starter/maps", f"{self.folder}/mes cartes")
        first = f"{self.folder}/mes cartes/vale.tmj"
        self.windows("new", self.world, "--map", f"Z:{SCRATCH}/{first}")
        run(LINUX, "new", f"{self.world} on Linux", "--map", first)
        self.assertTrue(files_in(self.world) == files_in(f"{self.world} on Linux"))

    def test_the_deepest_values_fit_the_stack(self) -> None:
        self.windows("new", self.world)
        Path(self.world, "tests/deep.rhai").write_text(DEEP_TEST)
        self.assertIn("1 passed", self.windows("test", self.world, "deep"))

    def test_line_ends_do_not_change_the_content(self) -> None:
        self.windows("new", self.world)
        expected = self.hash_on_linux()
        for path, content in files_in(self.world).items():
            if path.suffix != ".png":
                Path(self.world, path).write_bytes(content.replace(b"\n", b"\r\n"))
        with self.serve() as node:
            self.assertEqual(content_hash(node), expected)

    def test_a_save_patches_the_world(self) -> None:
        self.windows("new", self.world)
        with self.serve("--watch") as node:
            ada, before = Player(node, name="Ada"), content_hash(node)
            settings, draft = Path(self.world, "world.toml"), Path(self.world, "draft")
            draft.write_text(settings.read_text().replace("max_mana = 50", "max_mana = 51"))
            draft.replace(settings)
            wait_for("the patch", lambda: content_hash(node) != before)
            while ada.read().get("contentHash", before) == before:
                pass
            self.assertEqual(content_hash(node), self.hash_on_linux())

    def test_what_was_confirmed_survives_a_kill(self) -> None:
        self.windows("new", self.world)
        with self.serve() as node:
            ada = Player(node, name="Ada")
            start = ada.entities[ada.id]["position"]
            ada.act("move", position={"x": start["x"] + 1, "y": start["y"]})
            ada.until(lambda _: ada.entities[ada.id]["position"] != start)
            gold = ada.own["gold"]
            ada.act("inventory", subAction="drop", itemId="gold-coin", quantity=7)
            node.kill()
        with self.serve() as node:
            again = Player(node, token=ada.token)
            self.assertEqual((again.id, again.own["gold"]), (ada.id, gold - 7))
        self.windows("audit", "--data", self.data)
        self.assertIn("every hash agrees", self.windows("replay", "--data", self.data))
        self.assertIn("every hash agrees", run(LINUX, "replay", "--data", self.data))

    def test_a_served_folder_is_locked_and_can_be_backed_up(self) -> None:
        self.windows("new", self.world)
        with self.serve():
            refusal = self.windows("serve", self.world, "--data", self.data, *SERVE_FLAGS, status=1)
            self.assertIn("another truetick server is using", refusal)
            self.windows("backup", "--data", self.data, f"{self.data} copiées")
        self.windows("audit", "--data", f"{self.data} copiées")

    def test_each_console_event_stops_it_cleanly(self) -> None:
        for name, number in CONSOLE_EVENTS.items():
            command = " ".join(["truetick.exe", "serve", "--data", name, *SERVE_FLAGS])
            sender = [*IN_WINE_ROOT, "wine", "./send-event.exe", str(number), command]
            with self.subTest(name), started(sender) as node:
                ada = Player(node, name="Ada")
                node.process.communicate("\n", PATIENCE_SECONDS)
                self.assertEqual(node.process.returncode, 0)
                self.assertRaises(ConnectionClosed, ada.until, lambda _: False)
                self.assertEqual(ada.socket.close_code, RESTARTING)

    def test_the_golden_replay_gives_the_same_hashes(self) -> None:
        fixtures = (ROOT / "crates/truetick/tests/fixtures").glob("rules-*")
        newest = max(fixtures, key=lambda it: int(it.name.removeprefix("rules-")))
        shutil.copytree(newest / "data", self.data)
        expected = json.loads((newest / "expected.json").read_text())
        verdict = self.windows("replay", "--data", self.data)
        self.assertIn(f"{expected['tick']} ran again and every hash agrees", verdict)
        last = ["replay", "--data", self.data, "--at", str(expected["tick"])]
        printed = [self.windows(*last), run(LINUX, *last)]
        on_windows, on_linux = (json.JSONDecoder().raw_decode(it)[0] for it in printed)
        self.assertEqual(on_windows, on_linux)
        self.assertEqual(on_windows["stateHash"], expected["stateHash"])


if __name__ == "__main__":
    unittest.main(warnings="ignore")
