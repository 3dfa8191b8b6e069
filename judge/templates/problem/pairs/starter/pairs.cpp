#include <vector>

long long count_pairs(std::vector<int> numbers) {
    return 0;
}
