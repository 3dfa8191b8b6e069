// From Puzzle: getWidth(), getHeight(), isEmpty(row, col).
// From Answers: getAcrossAnswer(num), getDownAnswer(num).
class Crossword : public Puzzle {
public:
    bool isValid(const Answers& answers) {
        return false;
    }
};
