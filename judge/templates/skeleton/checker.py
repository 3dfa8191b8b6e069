"""Decides whether an output is right. A failed `assert` rejects it, with its message."""

import re
import sys
import traceback
from pathlib import Path


def words(file: str) -> list[str]:
    return Path(file).read_text(errors="replace").split()


def number(word: str) -> int:
    """For what the program has printed, where `int` would crash on a mistake."""
    assert re.fullmatch(r"-?[0-9]{1,100}", word), f"{word} is not an integer"
    return int(word)


def check(given: list[str], output: list[str], answer_file: str) -> None:
    """Gets the words of the input and of the output. If it never reads the answer, `stress` needs no brute force."""
    # Replace this line with the problem's rules, as in `assert number(output[0]) < int(given[0])`.
    assert output == words(answer_file), "it differs, and the checker has no rules yet"


try:
    check(words(sys.argv[1]), words(sys.argv[2]), sys.argv[3])
except AssertionError as fault:
    sys.exit(str(fault) or traceback.extract_tb(fault.__traceback__)[-1].line)
