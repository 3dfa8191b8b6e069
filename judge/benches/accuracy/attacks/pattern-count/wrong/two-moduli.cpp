// Compares two hashes with fixed bases. The first letter has the lowest power.
#include <bits/stdc++.h>
using namespace std;

const long long BASES[2] = {37, 53}, MODS[2] = {1000000007, 998244353};

int main() {
    cin.tie(nullptr)->sync_with_stdio(false);
    string text, pattern;
    cin >> text >> pattern;
    int n = text.size(), m = pattern.size();
    vector<bool> matches(n - m + 1, true);
    for (int k = 0; k < 2; k++) {
        long long mod = MODS[k], wanted = 0;
        vector<long long> power(n + 1, 1), prefix(n + 1);
        for (int i = 0; i < n; i++) {
            power[i + 1] = power[i] * BASES[k] % mod;
            prefix[i + 1] = (prefix[i] + (text[i] - 'a' + 1) * power[i]) % mod;
        }
        for (int i = 0; i < m; i++) wanted = (wanted + (pattern[i] - 'a' + 1) * power[i]) % mod;
        for (int i = 0; i + m <= n; i++) {
            if ((prefix[i + m] - prefix[i] + mod) % mod != wanted * power[i] % mod) matches[i] = false;
        }
    }
    cout << count(matches.begin(), matches.end(), true) << '\n';
}
