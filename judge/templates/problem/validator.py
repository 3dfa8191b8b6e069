"""Exits with 0 if standard input is exactly as the statement says."""

import re
import sys


def integer(word: str, least: int, most: int) -> int:
    if not re.fullmatch("0|-?[1-9][0-9]{0,17}", word) or not least <= int(word) <= most:
        sys.exit(f"{word[:20]!r} is not an integer from {least} to {most}")
    return int(word)


lines = sys.stdin.buffer.read().decode("latin-1").split("\n")
if len(lines) != 3 or lines[2]:
    sys.exit("expected two lines, each ending with a newline")
count = integer(lines[0], 1, 300)
numbers = [integer(word, -1000, 1000) for word in lines[1].split(" ")]
if len(numbers) != count:
    sys.exit(f"line 2: expected {count} integers, found {len(numbers)}")
