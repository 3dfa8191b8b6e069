// Quicksort around the value in the middle.
#include <bits/stdc++.h>
using namespace std;

void quicksort(vector<int> &a, int low, int high) {
    int i = low, j = high, pivot = a[(low + high) / 2];
    while (i <= j) {
        while (a[i] < pivot) i++;
        while (a[j] > pivot) j--;
        if (i <= j) swap(a[i++], a[j--]);
    }
    if (low < j) quicksort(a, low, j);
    if (i < high) quicksort(a, i, high);
}

int main() {
    cin.tie(nullptr)->sync_with_stdio(false);
    int n, gap = INT_MAX;
    cin >> n;
    vector<int> a(n);
    for (int &value : a) cin >> value;
    quicksort(a, 0, n - 1);
    for (int i = 1; i < n; i++) gap = min(gap, a[i] - a[i - 1]);
    cout << gap << '\n';
}
