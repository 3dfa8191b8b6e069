// Lists where each number stands, then writes every answer from its number's square.
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;

public class CrosswordProgram {
    private static final BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
    private static final List<int[]> starts = new ArrayList<>();
    private static char[][] grid; // '.' until a letter is written.

    public static void main(String[] args) throws IOException {
        grid = new char[Integer.parseInt(in.readLine().split(" ")[0])][];
        for (int row = 0; row < grid.length; row++) grid[row] = in.readLine().toCharArray();
        for (int row = 0; row < grid.length; row++) {
            for (int col = 0; col < grid[row].length; col++) {
                boolean across = !open(row, col - 1) && open(row, col + 1);
                boolean down = !open(row - 1, col) && open(row + 1, col);
                if (open(row, col) && (across || down)) starts.add(new int[] {row, col});
            }
        }
        System.out.println(writeAnswers(0, 1) && writeAnswers(1, 0));
    }

    private static boolean open(int row, int col) {
        if (row < 0 || row >= grid.length || col < 0 || col >= grid[row].length) return false;
        return grid[row][col] != '#';
    }

    private static boolean writeAnswers(int down, int right) throws IOException {
        for (int left = Integer.parseInt(in.readLine()); left > 0; left--) {
            String[] answer = in.readLine().split(" ");
            int[] start = starts.get(Integer.parseInt(answer[0]) - 1);
            int row = start[0], col = start[1];
            for (char letter : answer[1].toCharArray()) {
                if (!open(row, col)) return false;
                if (grid[row][col] != '.' && grid[row][col] != letter) return false;
                grid[row][col] = letter;
                row += down;
                col += right;
            }
            if (open(row, col)) return false;
        }
        return true;
    }
}
