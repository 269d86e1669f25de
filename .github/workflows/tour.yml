# The engine's tests need Linux, so this is what reloads and crashes a game on the other systems.
name: Tour

on: [push, pull_request]

permissions:
  contents: read

jobs:
  tour:
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update
      - uses: Swatinem/rust-cache@v2
      - run: cargo verify --all
      - run: cargo run --bin tour
        working-directory: checks
