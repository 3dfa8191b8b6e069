"""Usage: generator.py COUNT LEAST MOST SEED. The same arguments give the same input."""

import random
import sys

count, least, most, seed = map(int, sys.argv[1:])
rng = random.Random(seed)
print(count)
# random() is the only method that is guaranteed to give the same values in every Python version.
print(*(least + int(rng.random() * (most - least + 1)) for _ in range(count)))
