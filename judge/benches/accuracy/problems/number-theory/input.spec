n
where
    1 <= n <= 1e9
