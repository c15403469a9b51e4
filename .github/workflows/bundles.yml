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
        include:
          # A bundle can need a C library as new as the one it was built on. Runners retire, so an image holds it back.
          - { os: ubuntu-latest, container: "python:3.11-bookworm" }
          - { os: windows-latest, container: "" }
          - { os: macos-latest, container: "" }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        if: runner.os != 'Linux' # the image has its own; the runner's is linked to the runner's C library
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
      - name: Check that glibc 2.35 is enough
        if: runner.os == 'Linux'
        run: |
          if grep -rlaE 'GLIBC_2\.(3[6-9]|[4-9][0-9])' dist/foldgui; then exit 1; fi
      - uses: actions/upload-artifact@v4
        with:
          name: foldgui-${{ runner.os }}
          path: dist/foldgui-*
          compression-level: 0
          if-no-files-found: error
