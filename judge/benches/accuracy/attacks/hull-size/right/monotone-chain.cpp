#include <bits/stdc++.h>
using namespace std;

using Point = pair<long long, long long>;

bool turns_left(Point a, Point b, Point c) {
    return (b.first - a.first) * (c.second - a.second) > (b.second - a.second) * (c.first - a.first);
}

int main() {
    cin.tie(nullptr)->sync_with_stdio(false);
    int n, vertices = 0;
    cin >> n;
    vector<Point> points(n);
    for (auto &[x, y] : points) cin >> x >> y;
    sort(points.begin(), points.end());
    for (int half = 0; half < 2; half++) {
        vector<Point> chain;
        for (Point point : points) {
            while (chain.size() > 1 && !turns_left(chain.end()[-2], chain.back(), point)) chain.pop_back();
            chain.push_back(point);
        }
        vertices += chain.size() - 1;
        reverse(points.begin(), points.end());
    }
    cout << vertices << '\n';
}
