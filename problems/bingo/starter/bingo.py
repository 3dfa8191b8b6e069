class Bingo:
    def winner(self, card: list[str], calls: list[str]) -> str:
        """card is the header and the five rows; calls ends with "BINGO"."""
        return "YOU LOSE"
