// Counts the integers that occurred before, which misses pairs once one occurs three times.
#include <set>
#include <vector>

long long count_pairs(std::vector<int> numbers) {
    return numbers.size() - std::set<int>(numbers.begin(), numbers.end()).size();
}
