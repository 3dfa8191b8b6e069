/** The grid. Rows and columns count from 0 at the top left. */
public class Puzzle {
    // Static, so that a subclass needs no constructor and may use the grid in its initializers.
    private static String[] rows;

    static void loadPuzzle(String[] grid) {
        rows = grid;
    }

    public int getWidth() {
        return rows[0].length();
    }

    public int getHeight() {
        return rows.length;
    }

    /** Throws for a square outside the grid. */
    public boolean isEmpty(int row, int col) {
        if (row < 0 || row >= rows.length || col < 0 || col >= rows[0].length()) {
            throw new IndexOutOfBoundsException(
                    "isEmpty(" + row + ", " + col + ") is outside the grid");
        }
        return rows[row].charAt(col) == '.';
    }
}
