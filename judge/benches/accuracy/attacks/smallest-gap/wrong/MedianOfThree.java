// Quicksort around the median of the first, the middle and the last value.
import java.io.*;
import java.util.*;

public class MedianOfThree {
    static final StreamTokenizer in = new StreamTokenizer(new BufferedReader(new InputStreamReader(System.in)));

    static int nextInt() throws IOException {
        in.nextToken();
        return (int) in.nval;
    }

    static void quicksort(int[] a, int low, int high) {
        int first = a[low], middle = a[(low + high) / 2], last = a[high];
        int pivot = Math.max(Math.min(first, middle), Math.min(Math.max(first, middle), last));
        int i = low, j = high;
        while (i <= j) {
            while (a[i] < pivot) i++;
            while (a[j] > pivot) j--;
            if (i <= j) {
                int moved = a[i];
                a[i++] = a[j];
                a[j--] = moved;
            }
        }
        if (low < j) quicksort(a, low, j);
        if (i < high) quicksort(a, i, high);
    }

    public static void main(String[] args) throws IOException {
        int n = nextInt(), gap = Integer.MAX_VALUE;
        int[] a = new int[n];
        for (int i = 0; i < n; i++) a[i] = nextInt();
        quicksort(a, 0, n - 1);
        for (int i = 1; i < n; i++) gap = Math.min(gap, a[i] - a[i - 1]);
        System.out.println(gap);
    }
}
