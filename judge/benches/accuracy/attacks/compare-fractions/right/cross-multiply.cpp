#include <bits/stdc++.h>
using namespace std;

int main() {
    cin.tie(nullptr)->sync_with_stdio(false);
    int n;
    cin >> n;
    for (long long a, b, c, d; n-- && cin >> a >> b >> c >> d;) {
        cout << (a * d < c * b ? "<\n" : a * d > c * b ? ">\n" : "=\n");
    }
}
