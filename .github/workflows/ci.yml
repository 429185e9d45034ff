name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:
  workflow_call:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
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
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Let the agents' sandboxes make user namespaces
        if: runner.os == 'Linux'
        run: sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0
      - run: cargo xtask test ${{ matrix.options }}

  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The container's glibc, 2.35, is the least that the packages will need. No older one has WebKitGTK 4.1.
          - { system: linux-x86_64, os: ubuntu-24.04, container: "ubuntu:22.04" }
          - { system: darwin-aarch64, os: macos-15 }
          - { system: darwin-x86_64, os: macos-15-intel }
          - { system: windows-x86_64, os: windows-2025 }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 90
    env:
      A2A_UPDATE_URL: ${{ vars.A2A_UPDATE_URL || format('{0}/{1}/releases/latest/download/latest.json', github.server_url, github.repository) }}
      A2A_UPDATE_KEY: ${{ vars.A2A_UPDATE_KEY }}
    steps:
      - name: Give the container what the next steps need
        if: matrix.container
        run: |
          apt-get update
          DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends build-essential ca-certificates curl git zstd
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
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
        run: DEBIAN_FRONTEND=noninteractive apt-get install --yes ./target/package/*.deb && a2a-runtime --version
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.system }}
          path: target/package/
          if-no-files-found: error
