#include <bits/stdc++.h>
using namespace std;

int main() {
    cin.tie(nullptr)->sync_with_stdio(false);
    string text, pattern;
    cin >> text >> pattern;
    string joined = pattern + '#' + text;
    vector<size_t> border(joined.size());
    for (size_t i = 1, length = 0; i < joined.size(); i++) {
        while (length && joined[i] != joined[length]) length = border[length - 1];
        if (joined[i] == joined[length]) length++;
        border[i] = length;
    }
    cout << count(border.begin(), border.end(), pattern.size()) << '\n';
}
