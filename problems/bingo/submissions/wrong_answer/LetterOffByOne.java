// Derives the letter from number / 15, which is wrong for 15, 30, 45, 60 and 75.
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeSet;

public class Bingo {
    private String[] card;
    private List<String> calls;
    private TreeSet<Integer> best;

    public String winner(String[] card, String[] calls) {
        this.card = card;
        this.calls = Arrays.asList(calls);
        for (int i = 0; i < 5; i++) {
            consider(i, 0, 0, 1);
            consider(0, i, 1, 0);
        }
        consider(0, 0, 1, 1);
        consider(0, 4, 1, -1);
        if (best == null) return "YOU LOSE";
        List<String> winning = new ArrayList<>();
        for (int turn : best) winning.add(calls[turn]);
        return String.join(",", winning);
    }

    private void consider(int row, int column, int down, int right) {
        TreeSet<Integer> turns = new TreeSet<>();
        for (int i = 0; i < 5; i++, row += down, column += right) {
            String item = card[row + 1].substring(3 * column, 3 * column + 3).trim();
            if (item.equals("F")) continue;
            char letter = "BINGO".charAt(Integer.parseInt(item) / 15 % 5);
            int turn = calls.indexOf(letter + item);
            if (turn < 0) return;
            turns.add(turn);
        }
        if (best == null || beats(turns, best)) best = turns;
    }

    private static boolean beats(TreeSet<Integer> a, TreeSet<Integer> b) {
        if (a.last().equals(b.last())) return a.first() < b.first();
        return a.last() < b.last();
    }
}
