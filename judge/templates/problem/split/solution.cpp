// The reference: `judge gen` takes the answers from it.
#include <iostream>

int main() {
    int total;
    std::cin >> total;
    std::cout << total / 2 << ' ' << total - total / 2 << '\n';
}
