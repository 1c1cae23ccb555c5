name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    # Debian, because Ubuntu has Chromium and Firefox only as snaps.
    container:
      image: python:3.14-bookworm
      options: --init --shm-size=2g
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # some tests upgrade from an earlier release
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 26
      - name: Let git read a checkout that the runner's user owns
        run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run
