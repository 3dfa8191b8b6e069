// Keys the lines by their last turn alone, so in a tie the last one examined wins.
class Bingo {
public:
    string winner(vector<string> card, vector<string> calls) {
        vector<set<string>> lines(12);
        for (int row = 0; row < 5; row++) {
            istringstream items(card.at(row + 1));
            for (int column = 0; column < 5; column++) {
                string item;
                items >> item;
                if (item == "F") continue;
                string name = "BINGO"[column] + item;
                lines.at(row).insert(name);
                lines.at(5 + column).insert(name);
                if (row == column) lines.at(10).insert(name);
                if (row + column == 4) lines.at(11).insert(name);
            }
        }
        map<size_t, string> completed;
        for (const set<string>& line : lines) {
            vector<size_t> turns;
            string joined;
            for (size_t turn = 0; turn < calls.size(); turn++) {
                if (!line.count(calls.at(turn))) continue;
                joined += (turns.empty() ? "" : ",") + calls.at(turn);
                turns.push_back(turn);
            }
            if (turns.size() == line.size()) completed[turns.back()] = joined;
        }
        return completed.empty() ? "YOU LOSE" : completed.begin()->second;
    }
};
