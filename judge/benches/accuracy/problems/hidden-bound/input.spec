n k
where
    1 <= n <= 60
    2 <= k <= 60
