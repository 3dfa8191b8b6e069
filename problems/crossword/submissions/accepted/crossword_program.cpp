// The answers come in reading order, so each is read when the scan reaches its clue.
#include <iostream>
#include <string>
#include <vector>
using namespace std;

int height, width;
vector<string> grid;  // '.' until a letter is written.

bool is_open(int row, int col) {
    return row >= 0 && row < height && col >= 0 && col < width && grid.at(row).at(col) != '#';
}

bool write_answers(int down, int right) {
    int count;
    cin >> count;
    for (int row = 0; row < height; row++) {
        for (int col = 0; col < width; col++) {
            if (is_open(row - down, col - right)) continue;
            int length = 0;
            while (is_open(row + length * down, col + length * right)) length++;
            if (length < 2) continue;
            string number, word;
            cin >> number >> word;
            if (static_cast<int>(word.size()) != length) return false;
            for (int i = 0; i < length; i++) {
                char& square = grid.at(row + i * down).at(col + i * right);
                if (square != '.' && square != word.at(i)) return false;
                square = word.at(i);
            }
        }
    }
    return true;
}

int main() {
    cin >> height >> width;
    grid.resize(height);
    for (string& row : grid) cin >> row;
    bool valid = write_answers(0, 1) && write_answers(1, 0);
    cout << (valid ? "true" : "false") << '\n';
}
