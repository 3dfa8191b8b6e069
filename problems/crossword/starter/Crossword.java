// From Puzzle: getWidth(), getHeight(), isEmpty(row, col).
// From Answers: getAcrossAnswer(num), getDownAnswer(num).
public class Crossword extends Puzzle {
    public boolean isValid(Answers answers) {
        return false;
    }
}
