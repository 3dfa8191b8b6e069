# For each row, print <, = or > as a/b compares with c/d.
n
repeat n:
    a b c d
where
    1 <= n <= 1e4
    1 <= a, b, c, d <= 1e9
