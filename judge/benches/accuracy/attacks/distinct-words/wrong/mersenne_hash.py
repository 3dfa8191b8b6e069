# Hashes with a fixed base and a 61-bit modulus.
BASE = 131
MOD = 2**61 - 1

hashes = set()
for _ in range(int(input())):
    value = 0
    for letter in input():
        value = (value * BASE + ord(letter)) % MOD
    hashes.add(value)
print(len(hashes))
