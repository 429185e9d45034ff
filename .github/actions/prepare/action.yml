name: Prepare
description: Rust, Node and the build cache. `cargo xtask` installs the rest.
runs:
  using: composite
  steps:
    # Pinned, because a newer clippy brings new warnings and these are denied.
    - uses: dtolnay/rust-toolchain@1.95.0
      with:
        components: clippy, rustfmt
    - uses: actions/setup-node@v5
      with:
        node-version: 24
    - uses: Swatinem/rust-cache@v2
      with:
        key: ${{ runner.arch }}
