// Takes words with equal hash codes to be equal.
import java.io.*;
import java.util.*;

public class HashCodes {
    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        int n = Integer.parseInt(in.readLine());
        Set<Integer> hashes = new HashSet<>();
        for (int i = 0; i < n; i++) hashes.add(in.readLine().hashCode());
        System.out.println(hashes.size());
    }
}
