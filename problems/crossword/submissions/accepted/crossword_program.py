# Pairs the runs with the answers in reading order, so it needs no clue numbers.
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
    letters = [list(row) for row in rows]
    for (row, col, length), word in zip(find_runs(rows), across):
        if len(word) != length:
            return False
        letters[row][col : col + length] = word
    down_runs = sorted(find_runs(columns), key=lambda run: run[1])
    for (col, row, length), word in zip(down_runs, down):
        if len(word) != length:
            return False
        for at, letter in enumerate(word, row):
            if letters[at][col] not in (".", letter):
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
