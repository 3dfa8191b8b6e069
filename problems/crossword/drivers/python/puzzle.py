# Kept outside the class, so that a subclass may have any __init__ and any attributes.
_rows: list[str] = []


def load(rows: list[str]) -> None:
    _rows[:] = rows


class Puzzle:
    """The grid. Rows and columns count from 0 at the top left."""

    def getWidth(self) -> int:
        return len(_rows[0])

    def getHeight(self) -> int:
        return len(_rows)

    def isEmpty(self, row: int, col: int) -> bool:
        """Raises IndexError for a square outside the grid."""
        if not (0 <= row < len(_rows) and 0 <= col < len(_rows[0])):
            raise IndexError(f"isEmpty({row}, {col}) is outside the grid")
        return _rows[row][col] == "."
