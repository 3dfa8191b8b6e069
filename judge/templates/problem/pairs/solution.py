"""The reference: `judge gen` takes the answers from it."""

from collections import Counter


def count_pairs(numbers: list[int]) -> int:
    return sum(count * (count - 1) // 2 for count in Counter(numbers).values())
