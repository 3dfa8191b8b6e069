"""Prints 0, the sum of no integers, when all of them are negative."""

input()
best = ending_here = 0
for word in input().split():
    ending_here = max(0, ending_here + int(word))
    best = max(best, ending_here)
print(best)
