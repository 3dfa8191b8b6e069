n m
repeat m:
    u v w
where
    2 <= n <= 100
    1 <= m <= 1000
    1 <= u, v <= n
    1 <= w <= 1e6
    simple(n, u, v)
    connected(n, u, v)
