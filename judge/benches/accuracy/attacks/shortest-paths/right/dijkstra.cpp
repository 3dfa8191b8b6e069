#include <bits/stdc++.h>
using namespace std;

int main() {
    cin.tie(nullptr)->sync_with_stdio(false);
    int n, m;
    cin >> n >> m;
    vector<vector<pair<int, int>>> edges(n + 1);
    for (int u, v, w; m-- && cin >> u >> v >> w;) edges[u].push_back({v, w});
    vector<long long> best(n + 1, -1);
    priority_queue<pair<long long, int>, vector<pair<long long, int>>, greater<>> heap;
    heap.push({best[1] = 0, 1});
    while (!heap.empty()) {
        auto [distance, u] = heap.top();
        heap.pop();
        if (distance > best[u]) continue;
        for (auto [v, w] : edges[u]) {
            if (best[v] < 0 || distance + w < best[v]) heap.push({best[v] = distance + w, v});
        }
    }
    for (int v = 1; v <= n; v++) cout << best[v] << '\n';
}
