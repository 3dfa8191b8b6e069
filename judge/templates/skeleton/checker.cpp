// Decides whether an output is right. A failed `expect` rejects it, with its message.
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <string>

void expect(bool holds, const std::string& otherwise) {
    if (holds) return;
    std::cerr << otherwise << '\n';
    std::exit(1);
}

template <class T> T read(std::istream& file) {
    T value{};
    expect(bool(file >> value), "a value is missing or malformed");
    return value;
}

int main(int, char** argv) {
    // The input, the program's output, and one right answer.
    // If the answer is never read, `judge stress` needs no brute force.
    std::ifstream input(argv[1]), output(argv[2]), answer(argv[3]);

    // Replace this loop with the problem's rules, as in `int n = read<int>(input);`.
    for (std::string word; answer >> word;) {
        expect(read<std::string>(output) == word, "it differs, and the checker has no rules yet");
    }

    std::string extra;
    expect(!(output >> extra), "the output goes on with " + extra);
}
