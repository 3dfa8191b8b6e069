// A record is not comparable, so a bucket of equal hash codes is searched in full.
import java.io.*;
import java.util.*;

public class RecordKeys {
    record Point(int x, int y) {}

    static final StreamTokenizer in = new StreamTokenizer(new BufferedReader(new InputStreamReader(System.in)));

    static int nextInt() throws IOException {
        in.nextToken();
        return (int) in.nval;
    }

    public static void main(String[] args) throws IOException {
        int n = nextInt();
        Set<Point> points = new HashSet<>();
        for (int i = 0; i < n; i++) points.add(new Point(nextInt(), nextInt()));
        System.out.println(points.size());
    }
}
