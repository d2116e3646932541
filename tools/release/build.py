"""Builds a release: an archive for each platform, the npm packages of the server and of the SDK,
and their checksums. It publishes nothing."""

import argparse
import hashlib
import io
import json
import platform
import shutil
import subprocess
import tarfile
import tomllib
import zipfile
from pathlib import Path

# By their paths in an archive.
Files = dict[str, bytes]

ROOT = Path(__file__).resolve().parents[2]
VERSION = tomllib.loads((ROOT / "Cargo.toml").read_text())["workspace"]["package"]["version"]
PLATFORMS = ["linux-arm64", "linux-x64", "macos-arm64", "macos-x64", "windows-x64"]
PROGRAMS = ["truetick", "truetick.exe", "truetick.js"]
# Windows finds npm.cmd only by its whole name.
NPM = shutil.which("npm") or "npm"


def this_platform() -> str:
    system, machine = platform.system().lower(), platform.machine().lower()
    names = {"darwin": "macos", "x86_64": "x64", "amd64": "x64", "aarch64": "arm64"}
    return f"{names.get(system, system)}-{names.get(machine, machine)}"


def program_on(platform: str) -> str:
    return "truetick.exe" if platform.startswith("windows") else "truetick"


def compile_here() -> Path:
    command = ["cargo", "build", "--release", "--locked"]
    command += ["--message-format", "json-render-diagnostics"]
    messages = map(json.loads, subprocess.check_output(command, cwd=ROOT).splitlines())
    return next(Path(it["executable"]) for it in messages if it.get("executable"))


def papers() -> Files:
    licences = {path.name: path.read_bytes() for path in sorted(ROOT.glob("LICENSE-*"))}
    return licences | {"README.md": (ROOT / "tools/release/PACKAGE.md").read_bytes()}


def write_tar(path: Path, folder: str, files: Files) -> Path:
    """Modes go by name, since a binary that was built elsewhere may have lost its own."""
    with tarfile.open(path, "w:gz", compresslevel=6) as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(f"{folder}/{name}")
            entry.size, entry.mode = len(content), 0o755 if Path(name).name in PROGRAMS else 0o644
            archive.addfile(entry, io.BytesIO(content))
    return path


def write_zip(path: Path, folder: str, files: Files) -> Path:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(f"{folder}/{name}", content)
    return path


def write_archive(out: Path, platform: str, binary: Path) -> Path:
    name = f"truetick-{VERSION}-{platform}"
    files = papers() | {program_on(platform): binary.read_bytes()}
    if platform.startswith("windows"):
        return write_zip(out / f"{name}.zip", name, files)
    return write_tar(out / f"{name}.tar.gz", name, files)


def write_npm_package(out: Path, binaries: dict[str, Path]) -> Path:
    """One package has every binary, so that it installs from a file, with no registry."""
    launcher = ROOT / "web/launcher"
    manifest = json.loads((launcher / "package.json").read_text()) | {"version": VERSION}
    files = papers() | {
        "package.json": json.dumps(manifest, indent=2).encode(),
        "truetick.js": (launcher / "truetick.js").read_bytes(),
    }
    for name, binary in binaries.items():
        files[f"binaries/{name}/{program_on(name)}"] = binary.read_bytes()
    return write_tar(out / f"truetick-{VERSION}.tgz", "package", files)


def write_sdk_package(out: Path) -> Path:
    web = ROOT / "web"
    if not (web / "node_modules").is_dir():
        subprocess.run([NPM, "ci", "--ignore-scripts", "--silent"], cwd=web, check=True)
    command = [NPM, "pack", "--silent", "-w", "sdk", "--pack-destination", str(out.resolve())]
    return out / subprocess.check_output(command, cwd=web, text=True).split()[-1]


def named_binary(text: str) -> tuple[str, Path]:
    name, is_named, path = text.partition("=")
    name, path = (name, path) if is_named else (this_platform(), text)
    if name not in PLATFORMS:
        raise argparse.ArgumentTypeError(f"{name} is none of {', '.join(PLATFORMS)}")
    if not Path(path).is_file():
        raise argparse.ArgumentTypeError(f"there is no file {path}")
    return name, Path(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=ROOT / "target/dist")
    parser.add_argument(
        "binaries",
        nargs="*",
        type=named_binary,
        metavar="[PLATFORM=]BINARY",
        help="one that is built already. Without any, one is compiled for this machine",
    )
    arguments = parser.parse_args()
    out, binaries = arguments.out, dict(arguments.binaries) or {this_platform(): compile_here()}
    out.mkdir(parents=True, exist_ok=True)
    written = [write_archive(out, name, binary) for name, binary in binaries.items()]
    written += [write_npm_package(out, binaries), write_sdk_package(out)]
    sums = (f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}\n" for path in written)
    (out / "SHA256SUMS").write_text("".join(sums), newline="\n")
    print(*written, sep="\n")


if __name__ == "__main__":
    main()
