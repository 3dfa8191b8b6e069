def count_pairs(numbers: list[int]) -> int:
    return 0
