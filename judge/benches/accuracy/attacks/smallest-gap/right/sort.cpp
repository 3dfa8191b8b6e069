#include <bits/stdc++.h>
using namespace std;

int main() {
    cin.tie(nullptr)->sync_with_stdio(false);
    int n, gap = INT_MAX;
    cin >> n;
    vector<int> a(n);
    for (int &value : a) cin >> value;
    sort(a.begin(), a.end());
    for (int i = 1; i < n; i++) gap = min(gap, a[i] - a[i - 1]);
    cout << gap << '\n';
}
