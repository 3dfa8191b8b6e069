// Takes quotients that are very close to be equal.
#include <bits/stdc++.h>
using namespace std;

const long double EPS = 1e-15;

int main() {
    cin.tie(nullptr)->sync_with_stdio(false);
    int n;
    cin >> n;
    for (long long a, b, c, d; n-- && cin >> a >> b >> c >> d;) {
        long double difference = (long double)a / b - (long double)c / d;
        cout << (difference < -EPS ? "<\n" : difference > EPS ? ">\n" : "=\n");
    }
}
