# Asks for the across answer of a numbered square whose run across is one square.
from answers import Answers
from puzzle import Puzzle


class Crossword(Puzzle):
    def isValid(self, answers: Answers) -> bool:
        height, width = self.getHeight(), self.getWidth()
        # "." until a letter is written. Index -1 finds the added blocks too.
        grid = [
            ["." if self.isEmpty(row, col) else "#" for col in range(width)] + ["#"]
            for row in range(height)
        ]
        grid.append(["#"] * width)

        def write(word: str, row: int, col: int, down: int, right: int) -> bool:
            for letter in word:
                if grid[row][col] != "." and grid[row][col] != letter:
                    return False
                grid[row][col] = letter
                row += down
                col += right
            return grid[row][col] == "#"

        number = 0
        for row in range(height):
            for col in range(width):
                if grid[row][col] == "#":
                    continue
                across = grid[row][col - 1] == "#" and grid[row][col + 1] != "#"
                down = grid[row - 1][col] == "#" and grid[row + 1][col] != "#"
                if not (across or down):
                    continue
                number += 1
                at_left_end = grid[row][col - 1] == "#"
                if at_left_end and not write(
                    answers.getAcrossAnswer(number), row, col, 0, 1
                ):
                    return False
                if down and not write(answers.getDownAnswer(number), row, col, 1, 0):
                    return False
        return True
