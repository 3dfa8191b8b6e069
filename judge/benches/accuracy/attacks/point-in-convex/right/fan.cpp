#include <bits/stdc++.h>
using namespace std;

struct Point {
    long long x, y;
};

long long cross(Point a, Point b, Point c) { return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x); }

const char *locate(const vector<Point> &polygon, Point point) {
    int low = 1, high = polygon.size() - 1;
    auto first = cross(polygon[0], polygon[low], point), last = cross(polygon[high], polygon[0], point);
    while (high - low > 1) {
        int middle = (low + high) / 2;
        (cross(polygon[0], polygon[middle], point) >= 0 ? low : high) = middle;
    }
    auto least = min({first, last, cross(polygon[low], polygon[high], point)});
    return least > 0 ? "inside" : least < 0 ? "outside" : "boundary";
}

int main() {
    cin.tie(nullptr)->sync_with_stdio(false);
    int n, q;
    cin >> n;
    vector<Point> polygon(n);
    for (auto &[x, y] : polygon) cin >> x >> y;
    cin >> q;
    for (Point point; q-- && cin >> point.x >> point.y;) cout << locate(polygon, point) << '\n';
}
