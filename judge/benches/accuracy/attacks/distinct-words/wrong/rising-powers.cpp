// Hashes with a fixed base and one modulus. The first letter has the lowest power.
#include <bits/stdc++.h>
using namespace std;

const int BASE = 31, MOD = 1000000009;

int main() {
    cin.tie(nullptr)->sync_with_stdio(false);
    int n;
    cin >> n;
    set<long long> hashes;
    for (string word; n-- && cin >> word;) {
        long long hash = 0, power = 1;
        for (char c : word) {
            hash = (hash + (c - 'a' + 1) * power) % MOD;
            power = power * BASE % MOD;
        }
        hashes.insert(hash);
    }
    cout << hashes.size() << '\n';
}
