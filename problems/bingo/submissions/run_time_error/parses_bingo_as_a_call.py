# Reads the final BINGO as the letter B and a number.
class Bingo:
    def winner(self, card: list[str], calls: list[str]) -> str:
        rows = [[a + b for a, b in zip("BINGO", row.split())] for row in card[1:]]
        lines = rows + [[row[i] for row in rows] for i in range(5)]
        lines.append([rows[i][i] for i in range(5)])
        lines.append([rows[i][4 - i] for i in range(5)])
        heard: list[str] = []
        for call in calls:
            heard.append(f"{call[0]}{int(call[1:])}")
            full = [line for line in lines if set(line) <= {"NF", *heard}]
            for early in heard:
                for line in full:
                    if early in line:
                        return ",".join(mark for mark in heard if mark in line)
        return "YOU LOSE"
