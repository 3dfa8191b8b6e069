"""Decides whether an output is right. A failed `assert` rejects it, with its message."""

import sys
from pathlib import Path


def answer() -> list[str]:
    """The words of one right output. If `check` does without it, `judge stress` needs no brute force."""
    return Path(sys.argv[3]).read_text().split()


def check(given: list[str], output: list[str]) -> None:
    """Gets the words of the input, and those of the program's output."""
    # Replace this line with the problem's rules, as in `n = int(given[0])`.
    assert output == answer(), "it differs, and the checker has no rules yet"


try:
    check(Path(sys.argv[1]).read_text().split(), Path(sys.argv[2]).read_text().split())
except (AssertionError, IndexError, ValueError) as fault:
    sys.exit(str(fault) or "an assertion failed")
