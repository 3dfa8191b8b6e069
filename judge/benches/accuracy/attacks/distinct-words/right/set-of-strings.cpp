#include <bits/stdc++.h>
using namespace std;

int main() {
    cin.tie(nullptr)->sync_with_stdio(false);
    int n;
    cin >> n;
    set<string> words;
    for (string word; n-- && cin >> word;) words.insert(word);
    cout << words.size() << '\n';
}
