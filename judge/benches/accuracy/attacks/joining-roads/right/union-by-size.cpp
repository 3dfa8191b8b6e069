#include <bits/stdc++.h>
using namespace std;

int main() {
    cin.tie(nullptr)->sync_with_stdio(false);
    int n;
    cin >> n;
    vector<int> parent(n + 1), towns(n + 1, 1);
    for (int u, v; cin >> u >> v;) {
        while (parent[u]) u = parent[u];
        while (parent[v]) v = parent[v];
        cout << 1LL * towns[u] * towns[v] << '\n';
        if (towns[u] > towns[v]) swap(u, v);
        parent[u] = v;
        towns[v] += towns[u];
    }
}
