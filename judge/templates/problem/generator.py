"""Usage: generator.py COUNT LEAST MOST SEED. The same arguments give the same input."""

import random
import sys

count, least, most, seed = map(int, sys.argv[1:])
rng = random.Random(seed)
print(count)
# Of Random's methods, only random() is promised to be the same in every Python.
print(*(least + int(rng.random() * (most - least + 1)) for _ in range(count)))
