# After every call, tries every subset of the marks: 2^19 of them on the fullest card.
from itertools import combinations


class Bingo:
    def winner(self, card: list[str], calls: list[str]) -> str:
        rows = [[a + b for a, b in zip("BINGO", row.split())] for row in card[1:]]
        lines = rows + [[row[i] for row in rows] for i in range(5)]
        lines.append([rows[i][i] for i in range(5)])
        lines.append([rows[i][4 - i] for i in range(5)])
        winning = [set(line) - {"NF"} for line in lines]
        marks: list[str] = []
        for call in calls:
            if any(call in row for row in rows):
                marks.append(call)
            full = [
                subset
                for size in range(len(marks) + 1)
                for subset in combinations(marks, size)
                if any(set(subset) == line for line in winning)
            ]
            if full:
                return ",".join(min(full, key=lambda subset: marks.index(subset[0])))
        return "YOU LOSE"
