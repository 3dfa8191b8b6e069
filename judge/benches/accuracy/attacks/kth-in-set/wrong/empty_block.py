# A sorted list in blocks. Once it has several, a block that becomes empty breaks the search.
import sys
from bisect import bisect_left, insort

LOAD = 1000

blocks = [[]]
answers = []
for line in sys.stdin.readlines()[1:]:
    kind, word = line.split()
    x = int(word)
    at = 0
    if kind == "kth":
        while x > len(blocks[at]):
            x -= len(blocks[at])
            at += 1
        answers.append(f"{blocks[at][x - 1]}\n")
        continue
    while at + 1 < len(blocks) and blocks[at][-1] < x:
        at += 1
    block = blocks[at]
    if kind == "del":
        del block[bisect_left(block, x)]
    else:
        insort(block, x)
        if len(block) > 2 * LOAD:
            blocks[at : at + 1] = [block[:LOAD], block[LOAD:]]
sys.stdout.writelines(answers)
