import java.util.Map;
import java.util.NoSuchElementException;

/** The proposed words. Both getters throw for a clue that does not exist. */
public class Answers {
    private final Map<Integer, String> across;
    private final Map<Integer, String> down;

    Answers(Map<Integer, String> across, Map<Integer, String> down) {
        this.across = across;
        this.down = down;
    }

    public String getAcrossAnswer(int num) {
        return find(across, num, "across");
    }

    public String getDownAnswer(int num) {
        return find(down, num, "down");
    }

    private static String find(Map<Integer, String> words, int num, String direction) {
        String word = words.get(num);
        if (word == null) {
            throw new NoSuchElementException("there is no clue " + num + " " + direction);
        }
        return word;
    }
}
