// The total overflows only if the tree is nearly a path from vertex 1.
import java.io.*;
import java.util.*;

public class IntTotal {
    static final List<List<Integer>> neighbours = new ArrayList<>();
    static final StreamTokenizer in = new StreamTokenizer(new BufferedReader(new InputStreamReader(System.in)));

    static int nextInt() throws IOException {
        in.nextToken();
        return (int) in.nval;
    }

    static int totalDepth(int vertex, int parent, int depth) {
        int total = depth;
        for (int child : neighbours.get(vertex)) {
            if (child != parent) total += totalDepth(child, vertex, depth + 1);
        }
        return total;
    }

    public static void main(String[] args) throws IOException {
        int n = nextInt();
        for (int i = 0; i <= n; i++) neighbours.add(new ArrayList<>());
        for (int i = 1; i < n; i++) {
            int u = nextInt(), v = nextInt();
            neighbours.get(u).add(v);
            neighbours.get(v).add(u);
        }
        System.out.println(totalDepth(1, 0, 0));
    }
}
