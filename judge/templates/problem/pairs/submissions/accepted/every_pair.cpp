// Slower than the reference, but obviously correct.
#include <vector>

long long count_pairs(std::vector<int> numbers) {
    long long pairs = 0;
    for (unsigned second = 0; second < numbers.size(); second++) {
        for (unsigned first = 0; first < second; first++) pairs += numbers[first] == numbers[second];
    }
    return pairs;
}
