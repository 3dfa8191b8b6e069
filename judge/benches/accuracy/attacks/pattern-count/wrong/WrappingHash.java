// Trusts a rolling hash modulo 2^64, with a random odd base.
import java.io.*;
import java.util.*;

public class WrappingHash {
    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        String text = in.readLine(), pattern = in.readLine();
        int length = pattern.length(), found = 0;
        long base = new Random().nextLong() | 1, wanted = 0, leaving = 1, window = 0;
        for (char letter : pattern.toCharArray()) {
            wanted = wanted * base + letter;
            leaving *= base;
        }
        for (int i = 0; i < text.length(); i++) {
            window = window * base + text.charAt(i);
            if (i >= length) window -= leaving * text.charAt(i - length);
            if (i >= length - 1 && window == wanted) found++;
        }
        System.out.println(found);
    }
}
