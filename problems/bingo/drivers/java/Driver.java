import java.io.BufferedReader;
import java.io.InputStreamReader;

/** Reads a game, hands it to the submitted Bingo.winner and prints the result. */
public class Driver {
    public static void main(String[] args) throws Exception {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        String[] card = new String[6];
        for (int i = 0; i < card.length; i++) {
            card[i] = in.readLine();
        }
        in.readLine(); // The number of calls.
        String[] calls = in.readLine().trim().split(" +");
        System.out.println(new Bingo().winner(card, calls));
    }
}
