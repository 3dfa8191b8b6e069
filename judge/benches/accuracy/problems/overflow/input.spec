n
a[n]
where
    2 <= n <= 1e5
    1 <= a <= 1e4
