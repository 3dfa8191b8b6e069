h w
repeat h:
    s
where
    1 <= h, w <= 50
    s is [.#S]{w}
    count(s, "S") == 1
