"""Tries only the subarrays that start at the first integer."""

from itertools import accumulate

input()
print(max(accumulate(int(word) for word in input().split())))
