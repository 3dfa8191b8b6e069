a b c
where
    1 <= a, b, c <= 1e4
