# Makes a list as long as the largest value for each test.
for _ in range(int(input())):
    input()
    a = list(map(int, input().split()))
    counts = [0] * (max(a) + 1)
    for value in a:
        counts[value] += 1
    print(max(counts[value] for value in a))
