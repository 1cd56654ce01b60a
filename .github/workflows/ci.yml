name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 22, cache: npm }
      - run: npm ci
      - run: npm run lint
      - run: npm run typecheck
      - run: npm run format:check
      - run: npm run depcruise
      - run: npm run bench -- size
      - run: npm run test:conformance

  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        vscode: [stable]
        include:
          - { os: ubuntu-latest, vscode: 1.109.0 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      VSCODE_VERSION: ${{ matrix.vscode }}
    steps:
      # The tests compare files byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 22, cache: npm }
      - run: npm ci
      - run: npm run test:unit
      - run: npm run test:host
      - run: npm run test:e2e
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: test-results-${{ matrix.os }}-${{ matrix.vscode }}
          path: test-results
          if-no-files-found: ignore

  package:
    needs: [check, test]
    strategy:
      matrix:
        target:
          - linux-x64
          - linux-arm64
          - linux-armhf
          - alpine-x64
          - alpine-arm64
          - darwin-x64
          - darwin-arm64
          - win32-x64
          - win32-arm64
    # A VSIX made on Windows would lose ripgrep's permission to execute.
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 22, cache: npm }
      - run: npm ci
      - run: npm run package -- --target=${{ matrix.target }}
      - uses: actions/upload-artifact@v4
        with:
          name: outrider-${{ matrix.target }}
          path: '*.vsix'
          if-no-files-found: error
