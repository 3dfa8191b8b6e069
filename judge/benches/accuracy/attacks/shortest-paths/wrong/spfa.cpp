// Bellman-Ford with a queue.
#include <bits/stdc++.h>
using namespace std;

int main() {
    cin.tie(nullptr)->sync_with_stdio(false);
    int n, m;
    cin >> n >> m;
    vector<vector<pair<int, int>>> edges(n + 1);
    for (int u, v, w; m-- && cin >> u >> v >> w;) edges[u].push_back({v, w});
    vector<long long> best(n + 1, -1);
    vector<bool> queued(n + 1);
    queue<int> waiting;
    best[1] = 0;
    for (waiting.push(1); !waiting.empty(); waiting.pop()) {
        int u = waiting.front();
        queued[u] = false;
        for (auto [v, w] : edges[u]) {
            if (best[v] >= 0 && best[v] <= best[u] + w) continue;
            best[v] = best[u] + w;
            if (!queued[v]) waiting.push(v);
            queued[v] = true;
        }
    }
    for (int v = 1; v <= n; v++) cout << best[v] << '\n';
}
