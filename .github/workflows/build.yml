# Builds all that would be released, and keeps it with the run. It publishes nothing.
# This workflow has not been run.
name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  native:
    strategy:
      fail-fast: false
      matrix:
        include:
          # What is built in these images needs only glibc 2.28.
          - { name: linux-x64, os: ubuntu-24.04, image: quay.io/pypa/manylinux_2_28_x86_64 }
          - { name: linux-arm64, os: ubuntu-24.04-arm, image: quay.io/pypa/manylinux_2_28_aarch64 }
          - { name: darwin-arm64, os: macos-latest }
          - { name: darwin-x64, os: macos-15-intel }
          - { name: win32-x64, os: windows-latest }
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.image }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - if: ${{ !matrix.image }}
        uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - if: ${{ matrix.image }}
        name: Take the image's Python, and install rustup
        run: |
          curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- -y --profile minimal
          printf '%s\n' "$HOME/.cargo/bin" /opt/python/cp312-cp312/bin >>"$GITHUB_PATH"
      - run: rustup update --no-self-update stable
      - run: scripts/package native
      - name: Audit a screenshot with the program and with the wheel
        run: |
          python -m pip install target/dist/*.whl
          target/release/askance audit examples/page.png --rule text-contrast=warn --rule text-size=warn
          python -m askance audit examples/page.png --rule text-contrast=warn --rule text-size=warn
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.name }}
          path: target/dist
          if-no-files-found: error

  portable:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: rustup update --no-self-update stable
      - run: scripts/package portable
      - uses: actions/upload-artifact@v7
        with:
          name: portable
          path: target/dist
          if-no-files-found: error

  installed:
    needs: [native, portable]
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
        with:
          # Cargo and pip cannot clone a shallow repository.
          fetch-depth: 0
      - uses: actions/download-artifact@v8
        with:
          pattern: "{portable,linux-x64}"
          merge-multiple: true
          path: target/dist
      - run: rustup update --no-self-update stable
      - run: scripts/package try rebuild
        env:
          ASKANCE_BROWSER: /usr/bin/google-chrome
