// Compares two prefix hashes with one fixed base.
import java.io.*;
import java.util.*;

public class TwoModuli {
    static final long BASE = 911;
    static final long[] MODS = {1_000_000_007L, 1_000_000_009L};

    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        StringTokenizer line = new StringTokenizer(in.readLine());
        int n = Integer.parseInt(line.nextToken()), q = Integer.parseInt(line.nextToken());
        String s = in.readLine();
        long[][] prefix = new long[2][n + 1], power = new long[2][n + 1];
        for (int j = 0; j < 2; j++) {
            power[j][0] = 1;
            for (int i = 0; i < n; i++) {
                prefix[j][i + 1] = (prefix[j][i] * BASE + s.charAt(i)) % MODS[j];
                power[j][i + 1] = power[j][i] * BASE % MODS[j];
            }
        }
        StringBuilder out = new StringBuilder();
        while (q-- > 0) {
            line = new StringTokenizer(in.readLine());
            int k = Integer.parseInt(line.nextToken());
            int a = Integer.parseInt(line.nextToken()) - 1, b = Integer.parseInt(line.nextToken()) - 1;
            boolean equal = true;
            for (int j = 0; j < 2; j++) {
                long difference = prefix[j][a + k] - prefix[j][b + k] - (prefix[j][a] - prefix[j][b]) * power[j][k];
                equal &= difference % MODS[j] == 0;
            }
            out.append(equal ? "Yes\n" : "No\n");
        }
        System.out.print(out);
    }
}
