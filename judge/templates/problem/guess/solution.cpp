// The reference: a binary search.
#include <iostream>
#include <string>

int main() {
    int low = 1, high;
    std::cin >> high;
    for (std::string reply; reply != "correct" && std::cin;) {
        int guess = (low + high) / 2;
        std::cout << guess << std::endl;
        std::cin >> reply;
        if (reply == "lower") {
            high = guess - 1;
        } else {
            low = guess + 1;
        }
    }
}
