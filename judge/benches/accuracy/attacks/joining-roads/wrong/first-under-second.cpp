// Union-find with neither compression nor ranks. The first root goes under the second.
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
        parent[u] = v;
        towns[v] += towns[u];
    }
}
