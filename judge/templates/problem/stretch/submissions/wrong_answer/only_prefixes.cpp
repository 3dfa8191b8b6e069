// Tries only the subarrays that start at the first integer.
#include <algorithm>
#include <iostream>

int main() {
    long long count, sum;
    std::cin >> count >> sum;
    long long best = sum;
    for (long long number; std::cin >> number;) {
        sum += number;
        best = std::max(best, sum);
    }
    std::cout << best << '\n';
}
