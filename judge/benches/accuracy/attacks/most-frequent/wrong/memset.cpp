// Clears the whole array for each test.
#include <bits/stdc++.h>
using namespace std;

int counts[1000001];

int main() {
    cin.tie(nullptr)->sync_with_stdio(false);
    int t;
    cin >> t;
    for (int n; t-- && cin >> n;) {
        memset(counts, 0, sizeof counts);
        int most = 0;
        for (int value; n-- && cin >> value;) most = max(most, ++counts[value]);
        cout << most << '\n';
    }
}
