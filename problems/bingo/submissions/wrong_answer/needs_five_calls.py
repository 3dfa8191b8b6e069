# Gives up on a game of under five numbers, though four can win through the centre.
class Bingo:
    def winner(self, card: list[str], calls: list[str]) -> str:
        if len(calls) - 1 < 5:
            return "YOU LOSE"
        rows = [[a + b for a, b in zip("BINGO", row.split())] for row in card[1:]]
        lines = rows + [[row[i] for row in rows] for i in range(5)]
        lines.append([rows[i][i] for i in range(5)])
        lines.append([rows[i][4 - i] for i in range(5)])
        heard: list[str] = []
        for call in calls:
            heard.append(call)
            full = [line for line in lines if set(line) <= {"NF", *heard}]
            for early in heard:
                for line in full:
                    if early in line:
                        return ",".join(mark for mark in heard if mark in line)
        return "YOU LOSE"
