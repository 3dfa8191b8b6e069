# From Puzzle: getWidth(), getHeight(), isEmpty(row, col).
# From Answers: getAcrossAnswer(num), getDownAnswer(num).
from answers import Answers
from puzzle import Puzzle


class Crossword(Puzzle):
    def isValid(self, answers: Answers) -> bool:
        return False
