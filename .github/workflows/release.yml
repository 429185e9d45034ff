name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test-and-package:
    uses: ./.github/workflows/ci.yml

  publish:
    needs: test-and-package
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      # No cache: this job holds the private key.
      - uses: dtolnay/rust-toolchain@1.95.0
      - uses: actions/download-artifact@v5
        with:
          path: ${{ runner.temp }}/packages
      - name: Build the tool before the key is there
        run: cargo xtask --help
      - name: Sign
        run: cargo xtask release "$GITHUB_REF_NAME" "$RUNNER_TEMP/packages"
        env:
          A2A_UPDATE_KEY: ${{ vars.A2A_UPDATE_KEY }}
          TAURI_SIGNING_PRIVATE_KEY: ${{ secrets.TAURI_SIGNING_PRIVATE_KEY }}
          TAURI_SIGNING_PRIVATE_KEY_PASSWORD: ${{ secrets.TAURI_SIGNING_PRIVATE_KEY_PASSWORD }}
      # A pre-release is not the latest, so nobody is offered it.
      - name: Publish
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes "--prerelease=$IS_PRERELEASE" target/publish/*
        env:
          GH_TOKEN: ${{ github.token }}
          IS_PRERELEASE: ${{ contains(github.ref_name, '-') }}
