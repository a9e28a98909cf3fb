# Builds the library for every platform in tdm_importer.gdextension, and attaches the addon to a draft release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    runs-on: ubuntu-24.04
    # On Debian the tests install an export template with Godot, and so run exported games too.
    container: rust:1.95-bookworm
    steps:
      - uses: actions/checkout@v4
      - run: rustup component add clippy rustfmt && git config --global --add safe.directory "$PWD"
      - run: .ci/run

  library:
    strategy:
      matrix:
        include:
          # An old Ubuntu, so that the library loads with an old glibc.
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu, built: libtdm_godot.so, file: libtdm_godot.so }
          - { os: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu, built: libtdm_godot.so, file: libtdm_godot.arm64.so }
          - { os: windows-2022, target: x86_64-pc-windows-msvc, built: tdm_godot.dll, file: tdm_godot.dll }
          - { os: windows-2022, target: aarch64-pc-windows-msvc, built: tdm_godot.dll, file: tdm_godot.arm64.dll }
          - { os: macos-15, target: x86_64-apple-darwin, built: libtdm_godot.dylib, file: x86_64.dylib }
          - { os: macos-15, target: aarch64-apple-darwin, built: libtdm_godot.dylib, file: arm64.dylib }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update && rustup target add "$TARGET"
      - name: Link the C runtime in, so that users need not install it
        if: runner.os == 'Windows'
        run: echo "RUSTFLAGS=-C target-feature=+crt-static" >> "$GITHUB_ENV"
      - run: cargo build --locked --release --package tdm-godot --target "$TARGET"
      - run: cp "target/$TARGET/release/${{ matrix.built }}" "${{ matrix.file }}"
      - uses: actions/upload-artifact@v4
        with:
          name: library-${{ matrix.target }}
          path: ${{ matrix.file }}
          if-no-files-found: error

  package:
    needs: [test, library]
    runs-on: macos-15
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update
      - uses: actions/download-artifact@v4
        with:
          pattern: library-*
          path: libraries
          merge-multiple: true
      - name: Join the macOS libraries
        working-directory: libraries
        run: |
          lipo -create x86_64.dylib arm64.dylib -output libtdm_godot.dylib
          codesign --force --sign - libtdm_godot.dylib
      - run: cargo xtask package --libraries libraries
      - uses: actions/upload-artifact@v4
        with:
          name: addon
          path: target/package/*.zip
      - name: Draft the release, which fails unless the tag is the version in Cargo.toml
        if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" "target/package/tdm_importer-${GITHUB_REF_NAME#v}.zip" --draft --notes-file CHANGELOG.md
