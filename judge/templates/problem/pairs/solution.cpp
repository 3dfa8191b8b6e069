// The reference: `judge gen` takes the answers from it.
#include <map>
#include <vector>

long long count_pairs(std::vector<int> numbers) {
    std::map<int, int> seen;
    long long pairs = 0;
    for (int number : numbers) pairs += seen[number]++;
    return pairs;
}
