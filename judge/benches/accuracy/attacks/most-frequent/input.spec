# For each test, print how often its most frequent value occurs.
t
repeat t:
    n
    a[n]
where
    1 <= t <= 1e5
    1 <= n <= 2e5
    1 <= a <= 1e6
    sum(n) <= 2e5
