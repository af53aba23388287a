name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: linux-x86_64, os: ubuntu-24.04 }
          - { name: linux-aarch64, os: ubuntu-24.04-arm }
          - { name: macos-arm64, os: macos-latest }
          - { name: windows-x86_64, os: windows-latest }
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup update --no-self-update stable

      - name: Build the command, and render with it
        run: |
          cargo build --locked --release
          target/release/askance render examples/page.png
          mkdir -p package/askance dist
          cp LICENSE-* README.md package/askance
          cp target/release/askance${{ runner.os == 'Windows' && '.exe' || '' }} package/askance
          tar -czf dist/askance-${{ matrix.name }}.tar.gz -C package askance

      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          args: --release --out wheels
          manylinux: "2_28"
      - name: Render with it
        run: |
          python -m pip install wheels/*.whl
          python -c "import askance; askance.render(askance.load('examples/page.png'))"
          cp wheels/*.whl dist

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: dist
          if-no-files-found: error
