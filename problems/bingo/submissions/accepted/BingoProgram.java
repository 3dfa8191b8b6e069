// Keeps the marks as bits, one for each square, and each line as a mask.
import java.util.ArrayList;
import java.util.List;
import java.util.Scanner;

public class BingoProgram {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        in.nextLine();
        List<String> squares = new ArrayList<>();
        int[] lines = new int[12];
        for (int square = 0; square < 25; square++) {
            squares.add(in.next());
            int row = square / 5, column = square % 5, bit = 1 << square;
            lines[row] |= bit;
            lines[5 + column] |= bit;
            if (row == column) lines[10] |= bit;
            if (row + column == 4) lines[11] |= bit;
        }
        in.next();

        int marked = 1 << squares.indexOf("F");
        List<String> heard = new ArrayList<>();
        for (String call = in.next(); !call.equals("BINGO"); call = in.next()) {
            heard.add(call);
            marked |= bitOf(squares, call);
            for (String early : heard) {
                for (int line : lines) {
                    if ((marked & line) != line || (bitOf(squares, early) & line) == 0) continue;
                    heard.removeIf(other -> (bitOf(squares, other) & line) == 0);
                    System.out.println(String.join(",", heard));
                    return;
                }
            }
        }
        System.out.println("YOU LOSE");
    }

    private static int bitOf(List<String> squares, String call) {
        int square = squares.indexOf(call.substring(1));
        return square < 0 ? 0 : 1 << square;
    }
}
