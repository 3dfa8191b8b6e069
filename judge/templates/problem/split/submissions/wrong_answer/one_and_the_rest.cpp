// The second part may be too large.
#include <iostream>

int main() {
    int total;
    std::cin >> total;
    std::cout << 1 << ' ' << total - 1 << '\n';
}
