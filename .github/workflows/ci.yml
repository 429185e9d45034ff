name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, options: --agents }
          - { os: macos-15 }
          - { os: windows-2025 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/prepare
      - name: Let the agents' sandboxes make user namespaces
        if: runner.os == 'Linux'
        run: sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0
      - run: cargo xtask test ${{ matrix.options }}

  package:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Ubuntu on offer, since its glibc is the least that the packages will need.
        os: [ubuntu-22.04, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/prepare
      - run: cargo xtask package
      - name: The checkout is unchanged
        run: git diff --exit-code
      - name: The packaged program runs a task
        run: target/package/a2a-runtime demo
        shell: bash
      - name: The .deb installs
        if: runner.os == 'Linux'
        run: sudo apt-get install --yes ./target/package/*.deb && a2a-runtime --version
      - uses: actions/upload-artifact@v5
        with:
          name: a2a-runtime-${{ runner.os }}-${{ runner.arch }}
          path: target/package/
          if-no-files-found: error
