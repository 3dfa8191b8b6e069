"""Reads a game, hands it to the submitted Bingo.winner and prints the result."""

import os
import runpy
import sys


def main() -> None:
    lines = sys.stdin.read().splitlines()
    names = runpy.run_path(os.path.join(os.path.dirname(__file__), "{{solution}}"))
    if "Bingo" not in names:
        sys.exit("the submission must define class Bingo")
    print(names["Bingo"]().winner(lines[:6], lines[7].split()))


if __name__ == "__main__":
    main()
