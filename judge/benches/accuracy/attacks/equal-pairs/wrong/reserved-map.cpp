// Counts in a hash table with the default hash, which never grows.
#include <bits/stdc++.h>
using namespace std;

int main() {
    cin.tie(nullptr)->sync_with_stdio(false);
    int n;
    cin >> n;
    unordered_map<int, int> seen;
    seen.reserve(n);
    long long pairs = 0;
    for (int value; n-- && cin >> value;) pairs += seen[value]++;
    cout << pairs << '\n';
}
