"""The reference: `judge gen` takes the answers from it."""

total = int(input())
print(total // 2, total - total // 2)
