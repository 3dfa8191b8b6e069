// Multiplies two cross products, which overflows only with all four points near the corners.
import java.io.*;
import java.util.*;

public class ProductOfCrosses {
    static final StreamTokenizer in = new StreamTokenizer(new BufferedReader(new InputStreamReader(System.in)));

    static int nextInt() throws IOException {
        in.nextToken();
        return (int) in.nval;
    }

    static long cross(long[] a, long[] b, long[] c) {
        return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
    }

    public static void main(String[] args) throws IOException {
        for (int n = nextInt(); n > 0; n--) {
            long[] a = {nextInt(), nextInt()}, b = {nextInt(), nextInt()};
            long[] c = {nextInt(), nextInt()}, d = {nextInt(), nextInt()};
            boolean crosses = cross(a, b, c) * cross(a, b, d) < 0 && cross(c, d, a) * cross(c, d, b) < 0;
            System.out.println(crosses ? "Yes" : "No");
        }
    }
}
