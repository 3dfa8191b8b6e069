// Prints 0, the sum of no integers, when all of them are negative.
#include <algorithm>
#include <iostream>

int main() {
    long long count, best = 0, ending_here = 0;
    std::cin >> count;
    for (long long number; std::cin >> number;) {
        ending_here = std::max(0LL, ending_here + number);
        best = std::max(best, ending_here);
    }
    std::cout << best << '\n';
}
