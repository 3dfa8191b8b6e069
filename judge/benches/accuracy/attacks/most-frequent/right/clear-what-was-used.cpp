#include <bits/stdc++.h>
using namespace std;

int counts[1000001];

int main() {
    cin.tie(nullptr)->sync_with_stdio(false);
    int t;
    cin >> t;
    for (int n; t-- && cin >> n;) {
        vector<int> a(n);
        int most = 0;
        for (int &value : a) {
            cin >> value;
            most = max(most, ++counts[value]);
        }
        for (int value : a) counts[value] = 0;
        cout << most << '\n';
    }
}
