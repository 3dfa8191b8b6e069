n
a[n]
where
    1 <= n <= 1e5
    -1e4 <= a <= 1e4
