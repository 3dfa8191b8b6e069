"""Slower than the reference, but obviously correct."""

from itertools import combinations


def count_pairs(numbers: list[int]) -> int:
    return sum(first == second for first, second in combinations(numbers, 2))
