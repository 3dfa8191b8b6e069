// Splits the range of values into equal buckets, and walks through the one that holds the answer.
import java.io.*;
import java.util.*;

public class ValueBuckets {
    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        List<TreeSet<Integer>> buckets = new ArrayList<>();
        for (int i = 0; i < 256; i++) buckets.add(new TreeSet<>());
        StringBuilder out = new StringBuilder();
        for (int q = Integer.parseInt(in.readLine()); q > 0; q--) {
            String line = in.readLine();
            int x = Integer.parseInt(line.substring(4));
            if (line.startsWith("add")) {
                buckets.get(x >> 22).add(x);
            } else if (line.startsWith("del")) {
                buckets.get(x >> 22).remove(x);
            } else {
                int at = 0;
                while (x > buckets.get(at).size()) x -= buckets.get(at++).size();
                Iterator<Integer> values = buckets.get(at).iterator();
                while (--x > 0) values.next();
                out.append(values.next()).append('\n');
            }
        }
        System.out.print(out);
    }
}
