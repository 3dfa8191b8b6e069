// Stores A as 0, which also stands for a square with no letter yet.
class Crossword : public Puzzle {
    map<pair<int, int>, int> letters;

    bool open(int row, int col) {
        return row >= 0 && row < getHeight() && col >= 0 && col < getWidth() && isEmpty(row, col);
    }

    bool write(const string& word, int row, int col, int down, int right) {
        for (char letter : word) {
            if (!open(row, col)) return false;
            int& written = letters[{row, col}];
            if (written != 0 && written != letter - 'A') return false;
            written = letter - 'A';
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
                bool down = !open(row - 1, col) && open(row + 1, col);
                if (across || down) number++;
                if (across && !write(answers.getAcrossAnswer(number), row, col, 0, 1)) return false;
                if (down && !write(answers.getDownAnswer(number), row, col, 1, 0)) return false;
            }
        }
        return true;
    }
};
