#include <bits/stdc++.h>
using namespace std;

using Point = pair<long long, long long>;

int side(Point a, Point b, Point c) {
    long long cross = (b.first - a.first) * (c.second - a.second) - (b.second - a.second) * (c.first - a.first);
    return (cross > 0) - (cross < 0);
}

int main() {
    cin.tie(nullptr)->sync_with_stdio(false);
    int n;
    cin >> n;
    while (n--) {
        Point a, b, c, d;
        for (Point *point : {&a, &b, &c, &d}) cin >> point->first >> point->second;
        cout << (side(a, b, c) * side(a, b, d) < 0 && side(c, d, a) * side(c, d, b) < 0 ? "Yes\n" : "No\n");
    }
}
