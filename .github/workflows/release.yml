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
        include:
          # A Linux game needs a C library as new as the one that it was built with, so this is an
          # older system than GitHub's own.
          - { system: ubuntu-latest, container: "rust:1-bookworm" }
          - { system: windows-latest }
          - { system: macos-latest }
    runs-on: ${{ matrix.system }}
    container: ${{ matrix.container }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update
      # SDL's package brings along the headers that its bundled copy needs.
      - run: scripts/install sdl release
      - if: runner.os != 'macOS'
        run: |
          game=$(cargo ship --bundle-sdl | tail -n 1)
          mkdir release
          cp "${game//\\//}" release/
      # One file for both Apple silicon and Intel.
      - if: runner.os == 'macOS'
        run: |
          rustup target add aarch64-apple-darwin x86_64-apple-darwin
          arm=$(cargo ship --target aarch64-apple-darwin | tail -n 1)
          intel=$(cargo ship --target x86_64-apple-darwin | tail -n 1)
          mkdir release
          lipo -create -output "release/$(basename "$arm")" "$arm" "$intel"
      # An archive keeps the file executable.
      - run: |
          cd release
          7z a "../$(basename ./* .exe)-$RUNNER_OS.zip" .
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ runner.os }}
          path: "*.zip"

  web:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update
      - run: |
          game=$(cargo ship --web | tail -n 1)
          cp "$game" .
      - uses: actions/upload-artifact@v4
        with:
          name: web
          path: "*.zip"

  release:
    needs: [ship, web]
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
