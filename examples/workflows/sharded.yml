# For a repository with many charts: four runners, each with its share of the sources and its own cache.
name: arch-lint

on:
  pull_request:
  merge_group:
  push:
    branches: [main] # fills the cache that pull requests start from

permissions:
  contents: read
  checks: write
  pull-requests: write

jobs:
  arch-lint:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v6
      - uses: actions/cache@v5
        with:
          path: ~/.cache/arch-lint
          key: arch-lint-${{ matrix.shard }}-${{ github.sha }}
          restore-keys: arch-lint-${{ matrix.shard }}-
      - uses: org/arch-lint@v1
        with:
          profiles: aks-automatic, raspberry-pi
          shard: ${{ matrix.shard }}/${{ strategy.job-total }}
