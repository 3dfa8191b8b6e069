t
repeat t:
    n
    c[n]
where
    1 <= t <= 1000
    1 <= n <= 1e5
    1 <= c <= n
    sum(n) <= 1e5
