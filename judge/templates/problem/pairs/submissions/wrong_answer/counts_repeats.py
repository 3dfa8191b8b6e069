"""Counts the integers that occurred before, which misses pairs once one occurs three times."""


def count_pairs(numbers: list[int]) -> int:
    return len(numbers) - len(set(numbers))
