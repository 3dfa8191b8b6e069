#include <bits/stdc++.h>
using namespace std;

int main() {
    cin.tie(nullptr)->sync_with_stdio(false);
    int q;
    cin >> q;
    vector<pair<string, int>> queries(q);
    vector<int> values;
    for (auto &[kind, x] : queries) {
        cin >> kind >> x;
        if (kind == "add") values.push_back(x);
    }
    sort(values.begin(), values.end());
    int n = values.size();
    vector<int> counts(n + 1);
    for (auto [kind, x] : queries) {
        if (kind == "kth") {
            int position = 0;
            for (int step = 1 << 18; step; step /= 2) {
                if (position + step <= n && counts[position + step] < x) x -= counts[position += step];
            }
            cout << values[position] << '\n';
        } else {
            int position = lower_bound(values.begin(), values.end(), x) - values.begin() + 1;
            for (; position <= n; position += position & -position) counts[position] += kind == "add" ? 1 : -1;
        }
    }
}
