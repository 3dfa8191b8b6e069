// Union-find with neither compression nor ranks. The second root goes under the first.
import java.io.*;
import java.util.*;

public class SecondUnderFirst {
    static final StreamTokenizer in = new StreamTokenizer(new BufferedReader(new InputStreamReader(System.in)));

    static int nextInt() throws IOException {
        in.nextToken();
        return (int) in.nval;
    }

    public static void main(String[] args) throws IOException {
        int n = nextInt();
        int[] parent = new int[n + 1], towns = new int[n + 1];
        Arrays.fill(towns, 1);
        StringBuilder out = new StringBuilder();
        for (int i = 1; i < n; i++) {
            int u = nextInt(), v = nextInt();
            while (parent[u] != 0) u = parent[u];
            while (parent[v] != 0) v = parent[v];
            out.append((long) towns[u] * towns[v]).append('\n');
            parent[v] = u;
            towns[u] += towns[v];
        }
        System.out.print(out);
    }
}
