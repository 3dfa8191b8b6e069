"""Slower than the reference, but obviously correct."""

from itertools import accumulate

count = int(input())
numbers = [int(word) for word in input().split()]
print(max(max(accumulate(numbers[start:])) for start in range(count)))
