// Plays the other side: std::cout writes to the program, and std::cin reads. A failed `expect` rejects, with its message.
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <string>

void expect(bool holds, const std::string& otherwise) {
    if (holds) return;
    std::cerr << otherwise << '\n';
    std::exit(1);
}

// A value that the program does not print is a wrong answer. In the case's input it is a failure of ours, which is status 3.
template <class T> T read(std::istream& file) {
    T value{};
    if (file >> value) return value;
    std::cerr << "a value is missing or malformed\n";
    std::exit(&file == &std::cin ? 1 : 3);
}

int main(int, char** argv) {
    // The case's input, which the program does not see.
    std::ifstream hidden(argv[1]);

    // Replace this game with the problem's: `? x` asks how the secret compares with x, and `! x` names it.
    long long n = read<long long>(hidden), secret = read<long long>(hidden);
    std::cout << n << std::endl;
    for (int turn = 0; turn < 30; turn++) {
        std::string kind = read<std::string>(std::cin);
        long long x = read<long long>(std::cin);
        if (kind == "!") {
            expect(x == secret, "the secret is " + std::to_string(secret) + ", not " + std::to_string(x));
            return 0;
        }
        expect(kind == "?", "a line starts with " + kind);
        std::cout << (secret < x ? "<" : secret > x ? ">" : "=") << std::endl;
    }
    expect(false, "too many questions");
}
