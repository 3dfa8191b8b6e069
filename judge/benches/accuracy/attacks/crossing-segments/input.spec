# For each row, print whether the segments AB and CD cross: each has its ends strictly on both sides of the other's line.
n
repeat n:
    ax ay bx by cx cy dx dy
where
    1 <= n <= 1000
    -30000 <= ax, ay, bx, by, cx, cy, dx, dy <= 30000
