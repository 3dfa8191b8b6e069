# Print how often the pattern p occurs in the text s. Occurrences may overlap.
s
p
where
    s, p is [a-z]{1,200000}
    len(p) <= len(s)
