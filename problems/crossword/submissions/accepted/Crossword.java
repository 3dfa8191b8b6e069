// Measures the runs that start at each square, then writes their answers into the grid.
public class Crossword extends Puzzle {
    private final char[][] letters = new char[getHeight()][getWidth()];

    public boolean isValid(Answers answers) {
        int number = 0;
        for (int row = 0; row < getHeight(); row++) {
            for (int col = 0; col < getWidth(); col++) {
                int across = open(row, col - 1) ? 0 : run(row, col, 0, 1);
                int down = open(row - 1, col) ? 0 : run(row, col, 1, 0);
                if (across > 1 || down > 1) number++;
                if (across > 1 && !write(answers.getAcrossAnswer(number), row, col, 0, 1)) return false;
                if (down > 1 && !write(answers.getDownAnswer(number), row, col, 1, 0)) return false;
            }
        }
        return true;
    }

    private boolean open(int row, int col) {
        return row >= 0 && row < getHeight() && col >= 0 && col < getWidth() && isEmpty(row, col);
    }

    private int run(int row, int col, int down, int right) {
        int length = 0;
        while (open(row + length * down, col + length * right)) length++;
        return length;
    }

    private boolean write(String word, int row, int col, int down, int right) {
        int length = run(row, col, down, right);
        if (word.length() != length) return false;
        for (int i = 0; i < length; i++, row += down, col += right) {
            if (letters[row][col] != 0 && letters[row][col] != word.charAt(i)) return false;
            letters[row][col] = word.charAt(i);
        }
        return true;
    }
}
