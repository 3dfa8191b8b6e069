# A set starts empty. For each "kth", print its k-th smallest value.
q
repeat q:
    either:
        "add" x
        "del" x
        "kth" k
where
    1 <= q <= 2e5
    1 <= x <= 1e9
    if "add": insert(live, x)
    if "del": remove(live, x)
    if "kth": 1 <= k <= size(live)
