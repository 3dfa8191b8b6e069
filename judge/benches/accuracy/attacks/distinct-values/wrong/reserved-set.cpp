// Keeps the values in a hash table with the default hash, which never grows.
#include <bits/stdc++.h>
using namespace std;

int main() {
    cin.tie(nullptr)->sync_with_stdio(false);
    int n;
    cin >> n;
    unordered_set<long long> seen;
    seen.reserve(n);
    for (long long value; n-- && cin >> value;) seen.insert(value);
    cout << seen.size() << '\n';
}
