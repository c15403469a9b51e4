# Slow, so only for a version tag or by hand. Ordinary checks are in .ci/run.
name: Bundles

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  bundle:
    strategy:
      fail-fast: false
      matrix:
        # An old Ubuntu, because a bundle needs a C library no older than the one it was built on.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install Qt's libraries and choose the CPU build of torch
        if: runner.os == 'Linux'
        run: |
          python -c "import sys; sys.path.insert(0, 'packaging'); import bootstrap; bootstrap.install_system_packages()"
          echo "PIP_FIND_LINKS=https://download.pytorch.org/whl/cpu/torch/" >> "$GITHUB_ENV"
      - name: Install NSIS
        if: runner.os == 'Windows'
        run: choco install nsis --yes --no-progress
      - run: python packaging/build.py
      - uses: actions/upload-artifact@v4
        with:
          name: foldgui-${{ runner.os }}
          path: dist/foldgui-*
          compression-level: 0
          if-no-files-found: error
