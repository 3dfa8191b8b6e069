import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.HashMap;
import java.util.Map;

/** Reads a puzzle, hands it to the submitted Crossword.isValid and prints the result. */
public class Driver {
    public static void main(String[] args) throws Exception {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        String[] rows = new String[Integer.parseInt(in.readLine().split(" ")[0])];
        for (int row = 0; row < rows.length; row++) {
            rows[row] = in.readLine();
        }
        Puzzle.loadPuzzle(rows);
        Answers answers = new Answers(readWords(in), readWords(in));
        System.out.println(new Crossword().isValid(answers));
    }

    private static Map<Integer, String> readWords(BufferedReader in) throws IOException {
        Map<Integer, String> words = new HashMap<>();
        for (int left = Integer.parseInt(in.readLine()); left > 0; left--) {
            String line = in.readLine();
            int space = line.indexOf(' ');
            words.put(Integer.parseInt(line.substring(0, space)), line.substring(space + 1));
        }
        return words;
    }
}
