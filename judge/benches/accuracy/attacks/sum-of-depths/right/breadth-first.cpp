#include <bits/stdc++.h>
using namespace std;

int main() {
    cin.tie(nullptr)->sync_with_stdio(false);
    int n;
    cin >> n;
    vector<vector<int>> neighbours(n + 1);
    for (int u, v; cin >> u >> v;) neighbours[u].push_back(v), neighbours[v].push_back(u);
    vector<int> order = {1}, depth(n + 1, -1);
    depth[1] = 0;
    long long total = 0;
    for (int i = 0; i < n; i++) {
        int u = order[i];
        total += depth[u];
        for (int v : neighbours[u]) {
            if (depth[v] < 0) depth[v] = depth[u] + 1, order.push_back(v);
        }
    }
    cout << total << '\n';
}
