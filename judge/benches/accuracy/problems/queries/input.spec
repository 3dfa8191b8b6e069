n q
a[n]
repeat q:
    either:
        "1" i x
        "2" l r
where
    1 <= n, q <= 2000
    0 <= a, x <= 1000
    1 <= i <= n
    1 <= l <= r <= n
