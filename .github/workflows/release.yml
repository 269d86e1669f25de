# Pushing a tag such as v1.0 attaches the game for each system to a release.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  ship:
    strategy:
      matrix:
        # A Linux game needs a C library at least as new as the one that it was built with.
        system: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update
      # SDL's package brings along the headers that its bundled copy needs.
      - run: scripts/install sdl
      # An archive keeps the file executable.
      - run: |
          game=$(cargo ship --bundle-sdl | tail -n 1)
          game=${game//\\//}
          name=$(basename "$game" .exe)
          mkdir release
          cp "$game" release/
          cd release
          7z a "../$name-$RUNNER_OS.zip" .
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ runner.os }}
          path: "*.zip"

  release:
    needs: ship
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --generate-notes
      - run: gh release upload "$GITHUB_REF_NAME" ./*.zip --clobber
