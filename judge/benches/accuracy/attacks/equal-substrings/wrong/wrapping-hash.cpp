// Compares prefix hashes modulo 2^64.
#include <bits/stdc++.h>
using namespace std;

int main() {
    cin.tie(nullptr)->sync_with_stdio(false);
    int n, q;
    string s;
    cin >> n >> q >> s;
    vector<unsigned long long> prefix(n + 1), power(n + 1, 1);
    for (int i = 0; i < n; i++) {
        prefix[i + 1] = prefix[i] * 131 + (s[i] - 'a' + 1);
        power[i + 1] = power[i] * 131;
    }
    auto hash = [&](int start, int k) { return prefix[start + k] - prefix[start] * power[k]; };
    for (int k, a, b; q-- && cin >> k >> a >> b;) cout << (hash(a - 1, k) == hash(b - 1, k) ? "Yes\n" : "No\n");
}
