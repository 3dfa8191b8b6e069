// Needs too many guesses.
#include <iostream>
#include <string>

int main() {
    int n;
    std::string reply;
    std::cin >> n;
    for (int guess = 1; guess <= n && reply != "correct" && std::cin; guess++) {
        std::cout << guess << std::endl;
        std::cin >> reply;
    }
}
