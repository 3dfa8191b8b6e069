#include <string>
#include <vector>
using namespace std;

class Bingo {
public:
    // card is the header and the five rows; calls ends with "BINGO".
    string winner(vector<string> card, vector<string> calls) {
        return "YOU LOSE";
    }
};
