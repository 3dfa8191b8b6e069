// Packs each point into one key of a hash table with the default hash.
#include <bits/stdc++.h>
using namespace std;

int main() {
    cin.tie(nullptr)->sync_with_stdio(false);
    int n;
    cin >> n;
    unordered_set<long long> points;
    for (long long x, y; n-- && cin >> x >> y;) points.insert(x << 32 | y);
    cout << points.size() << '\n';
}
