// It is linked with every solution in C++.
#include <iostream>
#include <vector>

long long count_pairs(std::vector<int> numbers);

int main() {
    int count;
    std::cin >> count;
    std::vector<int> numbers(count);
    for (int& number : numbers) std::cin >> number;
    std::cout << count_pairs(numbers) << '\n';
}
