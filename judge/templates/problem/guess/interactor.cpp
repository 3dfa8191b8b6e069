// Gets the path of the input, and talks to the program. Exits with 0 to accept, and with 1 to reject.
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <string>

const int MAX_GUESSES = {{max_guesses}};

[[noreturn]] void reject(const std::string& why) {
    std::cerr << why << '\n';
    std::exit(1);
}

int main(int, char** argv) {
    long long n, secret, guess;
    std::ifstream(argv[1]) >> n >> secret;
    std::cout << n << std::endl;
    for (int used = 0; used < MAX_GUESSES; used++) {
        if (!(std::cin >> guess) || guess < 1 || guess > n) reject("expected a guess from 1 to " + std::to_string(n));
        if (guess == secret) {
            std::cout << "correct" << std::endl;
            std::string extra;
            if (std::cin >> extra) reject("there is output after the last guess");
            return 0;
        }
        std::cout << (secret < guess ? "lower" : "higher") << std::endl;
    }
    reject("the secret is not found in " + std::to_string(MAX_GUESSES) + " guesses");
}
