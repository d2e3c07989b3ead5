name: test
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  systems:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install --editable ".[test]"
      - run: python .ci/main_job.py
      - run: python -m pytest
        env:
          CI: "false" # tests that need Golly, a browser or POSIX may skip
