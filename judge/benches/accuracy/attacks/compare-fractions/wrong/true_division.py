# Compares the quotients as floats.
for _ in range(int(input())):
    a, b, c, d = map(int, input().split())
    print("<" if a / b < c / d else ">" if a / b > c / d else "=")
