#include <bits/stdc++.h>
using namespace std;

int main() {
    cin.tie(nullptr)->sync_with_stdio(false);
    int n;
    cin >> n;
    vector<int> a(n);
    for (int &value : a) cin >> value;
    sort(a.begin(), a.end());
    long long pairs = 0;
    for (int i = 0, first = 0; i < n; i++) {
        if (a[i] != a[first]) first = i;
        pairs += i - first;
    }
    cout << pairs << '\n';
}
