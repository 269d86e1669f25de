name: Test

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: ubuntu-latest, command: scripts/test }
          - { system: windows-latest, command: cargo verify }
          - { system: macos-latest, command: cargo verify }
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
        with: { fetch-depth: 0 }
      - run: rustup update stable --no-self-update
      - uses: Swatinem/rust-cache@v2
      - run: ${{ matrix.command }}
