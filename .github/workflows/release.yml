# Builds a release, tries it on each system, and keeps it as this run's artifact `release`.
# It publishes nothing.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  compile:
    strategy:
      matrix:
        include: &platforms
          # A binary needs a glibc as new as the one that it was built on.
          - { platform: linux-x64, runner: ubuntu-22.04 }
          - { platform: linux-arm64, runner: ubuntu-22.04-arm }
          - { platform: macos-arm64, runner: macos-15 }
          - { platform: macos-x64, runner: macos-15-intel }
          - { platform: windows-x64, runner: windows-2025 }
    runs-on: ${{ matrix.runner }}
    env:
      RUSTUP_TOOLCHAIN: "1.95"
      # So that no Visual C++ runtime need be installed.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo build --release --locked
      - name: The golden replay gives the same hashes here
        run: |
          newest=$(printf '%s\n' crates/truetick/tests/fixtures/rules-* | sort -V | tail -n 1)
          target/release/truetick replay --data "$newest/data"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: target/release/truetick${{ runner.os == 'Windows' && '.exe' || '' }}
          if-no-files-found: error

  package:
    needs: compile
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 20 }
      - uses: actions/download-artifact@v4
        with: { path: binaries }
      - run: |
          named=()
          for binary in binaries/*/truetick{,.exe}; do
            named+=("$(basename "$(dirname "$binary")")=$binary")
          done
          python3 tools/release/build.py --out release "${named[@]}"
      - uses: actions/upload-artifact@v4
        with: { name: release, path: release }

  try:
    needs: package
    strategy:
      fail-fast: false
      matrix:
        include: *platforms
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 20 }
      - uses: actions/setup-python@v5
        with: { python-version: "3.11" }
      - uses: actions/download-artifact@v4
        with: { name: release, path: release }
      - run: python tools/release/try_packages.py release
