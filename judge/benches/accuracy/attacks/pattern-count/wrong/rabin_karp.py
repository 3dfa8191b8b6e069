# Trusts a rolling hash with a fixed base and one modulus.
BASE = 257
MOD = 998244353

text = input()
pattern = input()
length = len(pattern)
wanted = 0
for letter in pattern:
    wanted = (wanted * BASE + ord(letter)) % MOD
leaving = pow(BASE, length, MOD)
window = found = 0
for i, letter in enumerate(text):
    window = (window * BASE + ord(letter)) % MOD
    if i >= length:
        window = (window - leaving * ord(text[i - length])) % MOD
    if i >= length - 1 and window == wanted:
        found += 1
print(found)
