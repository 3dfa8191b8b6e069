"""Reads a puzzle, hands it to the submitted Crossword.isValid and prints the result."""

import os
import runpy
import sys
from collections.abc import Iterator

from answers import Answers
from puzzle import Puzzle, load


def read_words(tokens: Iterator[str]) -> dict[int, str]:
    return {int(next(tokens)): next(tokens) for _ in range(int(next(tokens)))}


def main() -> None:
    tokens = iter(sys.stdin.read().split())
    height, _width = int(next(tokens)), next(tokens)
    load([next(tokens) for _ in range(height)])
    answers = Answers(read_words(tokens), read_words(tokens))

    path = os.path.join(os.path.dirname(__file__), "{{solution}}")
    names = runpy.run_path(path, {"Puzzle": Puzzle, "Answers": Answers})
    if "Crossword" not in names:
        sys.exit("the submission must define class Crossword(Puzzle)")
    valid = names["Crossword"]().isValid(answers)
    # A forgotten `return` must not pass for `False`.
    if valid not in (True, False):
        sys.exit(f"isValid must return True or False, not {valid!r}")
    print("true" if valid else "false")


if __name__ == "__main__":
    main()
