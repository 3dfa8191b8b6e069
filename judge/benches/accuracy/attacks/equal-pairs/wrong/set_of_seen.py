# Keeps the values in a set, where an integer is its own hash.
input()
seen = set()
repeats = {}
pairs = 0
for word in input().split():
    value = int(word)
    if value in seen:
        repeats[word] = repeats.get(word, 0) + 1
        pairs += repeats[word]
    seen.add(value)
print(pairs)
