// Reads a game, hands it to the submitted Bingo::winner and prints the result.
#include <bits/stdc++.h>
using namespace std;

// Above the submission, so that its macros and global names cannot change this code.
namespace bingo_driver {
template <class Solution>
void play() {
    vector<string> card(6);
    for (string& line : card) getline(cin, line);
    size_t count = 0;
    cin >> count;
    vector<string> calls(count);
    for (string& call : calls) cin >> call;
    static Solution solution;
    cout << solution.winner(card, calls) << '\n';
}
}  // namespace bingo_driver

#include "{{solution}}"

// Not `int`, which submissions redefine.
signed main() { bingo_driver::play<Bingo>(); }
