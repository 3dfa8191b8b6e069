# Takes the full line that was begun first, even if another was completed sooner.
def main() -> None:
    input()
    rows = [[a + b for a, b in zip("BINGO", input().split())] for _ in range(5)]
    input()
    calls = input().split()

    lines = rows + [[row[i] for row in rows] for i in range(5)]
    lines.append([rows[i][i] for i in range(5)])
    lines.append([rows[i][4 - i] for i in range(5)])
    completed = []
    for line in lines:
        needed = [name for name in line if name != "NF"]
        turns = [turn for turn, call in enumerate(calls) if call in needed]
        if len(turns) == len(needed):
            completed.append(turns)

    if completed:
        best = min(completed, key=lambda turns: turns[0])
        print(",".join(calls[turn] for turn in best))
    else:
        print("YOU LOSE")


if __name__ == "__main__":
    main()
