// The reference: `judge gen` takes the answers from it.
#include <algorithm>
#include <iostream>

int main() {
    int count;
    long long best;
    std::cin >> count >> best;
    for (long long ending_here = best, number; --count > 0 && std::cin >> number;) {
        ending_here = std::max(number, ending_here + number);
        best = std::max(best, ending_here);
    }
    std::cout << best << '\n';
}
