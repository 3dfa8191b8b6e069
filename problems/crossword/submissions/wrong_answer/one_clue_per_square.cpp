// Skips the down clue of a square that also starts an across clue.
class Crossword : public Puzzle {
    map<pair<int, int>, char> letters;

    bool open(int row, int col) {
        return row >= 0 && row < getHeight() && col >= 0 && col < getWidth() && isEmpty(row, col);
    }

    bool write(const string& word, int row, int col, int down, int right) {
        for (char letter : word) {
            if (!open(row, col)) return false;
            char written = letters.emplace(pair(row, col), letter).first->second;
            if (written != letter) return false;
            row += down;
            col += right;
        }
        return !open(row, col);
    }

public:
    bool isValid(const Answers& answers) {
        int number = 0;
        for (int row = 0; row < getHeight(); row++) {
            for (int col = 0; col < getWidth(); col++) {
                if (!open(row, col)) continue;
                bool across = !open(row, col - 1) && open(row, col + 1);
                bool down = !across && !open(row - 1, col) && open(row + 1, col);
                if (across || down) number++;
                if (across && !write(answers.getAcrossAnswer(number), row, col, 0, 1)) return false;
                if (down && !write(answers.getDownAnswer(number), row, col, 1, 0)) return false;
            }
        }
        return true;
    }
};
