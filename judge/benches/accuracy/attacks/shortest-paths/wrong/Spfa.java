// Bellman-Ford with a queue.
import java.io.*;
import java.util.*;

public class Spfa {
    static final StreamTokenizer in = new StreamTokenizer(new BufferedReader(new InputStreamReader(System.in)));

    static int nextInt() throws IOException {
        in.nextToken();
        return (int) in.nval;
    }

    public static void main(String[] args) throws IOException {
        int n = nextInt(), m = nextInt();
        int[] first = new int[n + 1], next = new int[m + 1], target = new int[m + 1], weight = new int[m + 1];
        for (int edge = 1; edge <= m; edge++) {
            int u = nextInt();
            target[edge] = nextInt();
            weight[edge] = nextInt();
            next[edge] = first[u];
            first[u] = edge;
        }
        long[] best = new long[n + 1];
        Arrays.fill(best, -1);
        best[1] = 0;
        boolean[] queued = new boolean[n + 1];
        Queue<Integer> waiting = new ArrayDeque<>(List.of(1));
        while (!waiting.isEmpty()) {
            int u = waiting.poll();
            queued[u] = false;
            for (int edge = first[u]; edge != 0; edge = next[edge]) {
                int v = target[edge];
                if (best[v] >= 0 && best[v] <= best[u] + weight[edge]) continue;
                best[v] = best[u] + weight[edge];
                if (!queued[v]) waiting.add(v);
                queued[v] = true;
            }
        }
        StringBuilder out = new StringBuilder();
        for (int v = 1; v <= n; v++) out.append(best[v]).append('\n');
        System.out.print(out);
    }
}
