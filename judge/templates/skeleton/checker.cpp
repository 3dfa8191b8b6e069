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

std::ifstream input, output, answer;

// A value that the output lacks is a wrong answer. In another file it is the checker's own failure, which is status 3.
template <class T> T read(std::istream& file) {
    T value{};
    if (file >> value) return value;
    std::cerr << "a value is missing or malformed\n";
    std::exit(&file == &output ? 1 : 3);
}

int main(int, char** argv) {
    input.open(argv[1]), output.open(argv[2]), answer.open(argv[3]);

    // Replace this loop with the problem's rules, as in `int n = read<int>(input);`.
    // If they never read the answer, `stress` needs no brute force.
    for (std::string word; answer >> word;) {
        expect(read<std::string>(output) == word, "it differs, and the checker has no rules yet");
    }

    std::string extra;
    expect(!(output >> extra), "the output goes on with " + extra);
}
