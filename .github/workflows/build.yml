name: Test and build

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - name: Install a screen and LibreOffice
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y --no-install-recommends \
            xvfb xauth xdotool desktop-file-utils xdg-utils libglib2.0-bin \
            libreoffice-calc fonts-crosextra-carlito poppler-utils
      - run: python -m pip install -e '.[test]'
      - run: python -m pytest

  standalone:
    strategy:
      fail-fast: false
      matrix:
        # A build may need a system as new as the one it was made on, so Linux and macOS are not the latest.
        include:
          - { os: ubuntu-24.04, name: Linux }
          - { os: windows-latest, name: Windows }
          - { os: macos-15, name: macOS-Apple-silicon }
          - { os: macos-15-intel, name: macOS-Intel }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: python -m pip install . pyinstaller
      - run: pyinstaller --noconfirm launchers/standalone/gbe-excel.spec
      - name: Run the sample with no Python on the PATH
        run: |
          PATH="" dist/gbe-excel/gbe-excel samples/MovieRatings.xlsx --output dist/sample.xlsx
          test -s dist/sample.xlsx
      # An uploaded folder would lose its links and executable bits.
      - name: Pack
        working-directory: dist
        run: |
          case "$RUNNER_OS" in
            Linux) tar -czf gbe-excel-Linux.tar.gz gbe-excel ;;
            macOS) ditto -c -k --keepParent "GBE Excel.app" gbe-excel-${{ matrix.name }}.zip ;;
            Windows) 7z a gbe-excel-Windows.zip gbe-excel ;;
          esac
      - uses: actions/upload-artifact@v7
        with:
          name: gbe-excel-${{ matrix.name }}
          path: dist/gbe-excel-${{ matrix.name }}.*
          if-no-files-found: error
