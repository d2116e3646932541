"""The npm package's launcher, on shell scripts that stand in for the binaries."""

import shutil
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

from build import PLATFORMS, this_platform, write_npm_package

UNTIL_A_SIGNAL = "echo ready; for _ in $(seq 200); do sleep 0.05; done"


class Launcher(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def install(self, scripts: dict[str, str]) -> None:
        for platform, script in scripts.items():
            (self.folder / platform).write_text(script)
        package = write_npm_package(self.folder, {name: self.folder / name for name in scripts})
        shutil.unpack_archive(package, self.folder)

    def start(self, *arguments: str, pretend: str = "") -> subprocess.Popen[str]:
        """`pretend` is Node's name of another platform."""
        command = ["node", str(self.folder / "package/truetick.js"), *arguments]
        for name, value in zip(["platform", "arch"], pretend.split(), strict=False):
            code = f"Object.defineProperty(process, '{name}', {{ value: '{value}' }})"
            command.insert(1, f"--import=data:text/javascript,{code}")
        pipe = subprocess.PIPE
        return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, text=True)

    def install_here(self, script: str) -> None:
        self.install({this_platform(): f"#!/bin/sh\n{script}"})

    def test_arguments_streams_and_the_exit_code_pass(self) -> None:
        self.install_here('printf "<%s>" "$@"; cat >&2; exit 3')
        launcher = self.start("a é", "", "$HOME")
        self.assertEqual(launcher.communicate("typed"), ("<a é><><$HOME>", "typed"))
        self.assertEqual(launcher.returncode, 3)

    def test_signals_pass_and_the_server_is_waited_for(self) -> None:
        for sent in [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]:
            with self.subTest(sent.name):
                self.install_here(f"trap 'sleep 0.1; exit 7' {sent.value}; {UNTIL_A_SIGNAL}")
                launcher = self.start()
                self.assertEqual(launcher.stdout and launcher.stdout.readline(), "ready\n")
                launcher.send_signal(sent)
                launcher.communicate()
                self.assertEqual(launcher.returncode, 7)

    def test_the_server_stops_when_the_shell_of_npx_dies(self) -> None:
        self.install_here(f"trap 'echo stopped; exit' TERM; {UNTIL_A_SIGNAL}")
        line = "npm_lifecycle_event=npx node package/truetick.js; true"
        shell = subprocess.Popen(["sh", "-c", line], cwd=self.folder, stdout=subprocess.PIPE)
        self.assertEqual(shell.stdout and shell.stdout.readline(), b"ready\n")
        shell.terminate()
        self.assertEqual(shell.communicate()[0], b"stopped\n")

    def test_a_death_by_a_signal_shows_as_one(self) -> None:
        self.install_here("kill -TERM $$")
        launcher = self.start()
        launcher.communicate()
        self.assertEqual(launcher.returncode, -signal.SIGTERM)

    def test_each_platform_gets_its_own_binary(self) -> None:
        self.install({name: f"#!/bin/sh\nprintf {name}" for name in PLATFORMS})
        in_node = ["linux arm64", "linux x64", "darwin arm64", "darwin x64", "win32 x64"]
        self.assertEqual([self.start(pretend=it).communicate()[0] for it in in_node], PLATFORMS)

    def test_another_platform_is_told_what_there_is(self) -> None:
        self.install({"linux-x64": "", "macos-arm64": ""})
        launcher = self.start(pretend="freebsd x64")
        cause = "no binary for freebsd-x64, only for linux-x64, macos-arm64"
        self.assertIn(cause, launcher.communicate()[1])
        self.assertEqual(launcher.returncode, 1)

    def test_linux_without_glibc_is_told_so(self) -> None:
        self.install({"linux-x64": "#!/no/such/loader"})
        launcher = self.start(pretend="linux x64")
        self.assertIn("it needs glibc", launcher.communicate()[1])
        self.assertEqual(launcher.returncode, 1)
