// Hashes modulo 2^64.
#include <bits/stdc++.h>
using namespace std;

int main() {
    cin.tie(nullptr)->sync_with_stdio(false);
    int n;
    cin >> n;
    set<unsigned long long> hashes;
    for (string word; n-- && cin >> word;) {
        unsigned long long hash = 0;
        for (char c : word) hash = hash * 13331 + c;
        hashes.insert(hash);
    }
    cout << hashes.size() << '\n';
}
