// Reads a puzzle, hands it to the submitted Crossword::isValid and prints the result.
#include <bits/stdc++.h>
using namespace std;

// Above the submission, so that its macros and global names cannot change this code.
// The data is kept here, not in members, which would hide a submission's globals of the same name.
namespace crossword_driver {
vector<string> rows;
map<int, string> across, down;

string answer(const map<int, string>& words, int num, const char* direction) {
    auto word = words.find(num);
    if (word == words.end()) {
        throw out_of_range("there is no clue " + to_string(num) + " " + direction);
    }
    return word->second;
}

template <class Solution, class Words>
void play() {
    size_t height = 0, width = 0;
    cin >> height >> width;
    rows.resize(height);
    for (string& row : rows) cin >> row;
    for (map<int, string>* words : {&across, &down}) {
        int left = 0, num = 0;
        for (cin >> left; left > 0 && cin >> num; left--) cin >> (*words)[num];
    }
    static Solution solution;
    Words answers;
    cout << (solution.isValid(answers) ? "true" : "false") << '\n';
}
}  // namespace crossword_driver

// The grid. Rows and columns count from 0 at the top left.
class Puzzle {
public:
    int getWidth() const { return static_cast<int>(crossword_driver::rows.at(0).size()); }
    int getHeight() const { return static_cast<int>(crossword_driver::rows.size()); }

    // Throws for a square outside the grid.
    bool isEmpty(int row, int col) const {
        if (row < 0 || row >= getHeight() || col < 0 || col >= getWidth()) {
            throw out_of_range("isEmpty(" + to_string(row) + ", " + to_string(col) +
                               ") is outside the grid");
        }
        return crossword_driver::rows[row][col] == '.';
    }
};

// The proposed words; free to copy. Both getters throw for a clue that does not exist.
class Answers {
public:
    string getAcrossAnswer(int num) const {
        return crossword_driver::answer(crossword_driver::across, num, "across");
    }
    string getDownAnswer(int num) const {
        return crossword_driver::answer(crossword_driver::down, num, "down");
    }
};

#include "{{solution}}"

// Not `int`, which submissions redefine.
signed main() { crossword_driver::play<Crossword, Answers>(); }
