"""It imports every solution in Python. The judge fills in the name of the solution's file."""

import importlib

solution = importlib.import_module("{{solution}}".removesuffix(".py"))
input()
print(solution.count_pairs([int(word) for word in input().split()]))
