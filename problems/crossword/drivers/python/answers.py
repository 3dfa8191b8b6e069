class Answers:
    """The proposed words. Both getters raise for a clue that does not exist."""

    def __init__(self, across: dict[int, str], down: dict[int, str]) -> None:
        self._across = across
        self._down = down

    def getAcrossAnswer(self, num: int) -> str:
        if num not in self._across:
            raise LookupError(f"there is no clue {num} across")
        return self._across[num]

    def getDownAnswer(self, num: int) -> str:
        if num not in self._down:
            raise LookupError(f"there is no clue {num} down")
        return self._down[num]
