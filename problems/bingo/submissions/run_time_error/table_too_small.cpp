// A table of 75 entries has no index 75.
#include <iostream>
#include <string>
#include <vector>
using namespace std;

int main() {
    string item;
    getline(cin, item);
    vector<vector<int>> lines_through(75);
    vector<size_t> needed(12);
    for (int row = 0; row < 5; row++) {
        for (int column = 0; column < 5; column++) {
            cin >> item;
            if (item == "F") continue;
            vector<int> lines = {row, 5 + column};
            if (row == column) lines.push_back(10);
            if (row + column == 4) lines.push_back(11);
            for (int line : lines) needed.at(line)++;
            lines_through.at(stoi(item)) = lines;
        }
    }

    int count;
    cin >> count;
    vector<string> calls(count);
    vector<vector<int>> marks(12);
    vector<int> best;
    for (int turn = 0; turn < count - 1 && best.empty(); turn++) {
        cin >> calls.at(turn);
        for (int line : lines_through.at(stoi(calls.at(turn).substr(1)))) {
            vector<int>& turns = marks.at(line);
            turns.push_back(turn);
            if (turns.size() < needed.at(line)) continue;
            if (best.empty() || turns.front() < best.front()) best = turns;
        }
    }

    string joined;
    for (int turn : best) joined += (joined.empty() ? "" : ",") + calls.at(turn);
    cout << (best.empty() ? "YOU LOSE" : joined) << '\n';
}
