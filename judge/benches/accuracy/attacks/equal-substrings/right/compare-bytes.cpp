#include <bits/stdc++.h>
using namespace std;

int main() {
    cin.tie(nullptr)->sync_with_stdio(false);
    int n, q;
    string s;
    cin >> n >> q >> s;
    for (int k, a, b; q-- && cin >> k >> a >> b;) cout << (memcmp(&s[a - 1], &s[b - 1], k) ? "No\n" : "Yes\n");
}
