# Quicksort around the first value.
def quicksort(values: list[int]) -> list[int]:
    if len(values) < 16:
        return sorted(values)
    pivot = values[0]
    less = [value for value in values if value < pivot]
    greater = [value for value in values if value > pivot]
    equal = [pivot] * (len(values) - len(less) - len(greater))
    return quicksort(less) + equal + quicksort(greater)


input()
a = quicksort(list(map(int, input().split())))
print(min(a[i] - a[i - 1] for i in range(1, len(a))))
