# Tests every across clue against every down clue: billions of pairs on a large grid.
import sys
from collections.abc import Iterator


def find_runs(lines: list[str]) -> Iterator[tuple[int, int, int]]:
    """The line, the start and the length of each run of two or more squares."""
    for index, line in enumerate(lines):
        start = 0
        for run in line.split("#"):
            if len(run) >= 2:
                yield index, start, len(run)
            start += len(run) + 1


def is_valid(rows: list[str], across: list[str], down: list[str]) -> bool:
    columns = ["".join(column) for column in zip(*rows)]
    down_runs = sorted(find_runs(columns), key=lambda run: run[1])
    across_clues = list(zip(find_runs(rows), across))
    down_clues = list(zip(down_runs, down))
    if any(len(word) != run[2] for run, word in across_clues + down_clues):
        return False
    for (row, left, width), across_word in across_clues:
        for (col, top, height), down_word in down_clues:
            crosses = col in range(left, left + width) and row in range(
                top, top + height
            )
            if crosses and across_word[col - left] != down_word[row - top]:
                return False
    return True


def read_words() -> list[str]:
    count = int(sys.stdin.readline())
    return [sys.stdin.readline().split()[1] for _ in range(count)]


def main() -> None:
    height = int(sys.stdin.readline().split()[0])
    rows = [sys.stdin.readline().strip() for _ in range(height)]
    print("true" if is_valid(rows, read_words(), read_words()) else "false")


if __name__ == "__main__":
    main()
