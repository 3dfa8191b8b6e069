"""Decides whether an output is right. A failed `assert` rejects it, with its message."""

import sys
from pathlib import Path


def check(given: list[str], output: list[str], answer: list[str]) -> None:
    """Gets the words of the input, of the program's output, and of one right answer."""
    # Replace these lines with the problem's rules, as in `n = int(given[0])`.
    assert len(output) == len(answer), f"{len(output)} words, and the answer has {len(answer)}"
    assert output == answer, "it differs from the answer, and the checker knows no other rule yet"


try:
    check(*(Path(name).read_text().split() for name in sys.argv[1:4]))
except (AssertionError, IndexError, ValueError) as fault:
    sys.exit(str(fault) or "an assertion failed")
