// Slower than the reference, but obviously correct.
#include <algorithm>
#include <iostream>
#include <vector>

int main() {
    int count;
    std::cin >> count;
    std::vector<long long> numbers(count);
    for (auto& number : numbers) std::cin >> number;
    long long best = numbers[0];
    for (int start = 0; start < count; start++) {
        long long sum = 0;
        for (int end = start; end < count; end++) {
            sum += numbers[end];
            best = std::max(best, sum);
        }
    }
    std::cout << best << '\n';
}
