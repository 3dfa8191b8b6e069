// Gets the paths of the input, the output and the answer. Exits with 0 to accept, and with 1 to reject.
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <string>

const long long MAX_PART = {{max_part}};

[[noreturn]] void reject(const std::string& why) {
    std::cerr << why << '\n';
    std::exit(1);
}

int main(int, char** argv) {
    std::ifstream input(argv[1]), output(argv[2]);
    long long total, parts[2];
    std::string extra;
    input >> total;
    if (!(output >> parts[0] >> parts[1]) || output >> extra) reject("the output is not two integers");
    for (long long part : parts) {
        if (part < 1 || part > MAX_PART) reject(std::to_string(part) + " is out of range");
    }
    long long sum = parts[0] + parts[1];
    if (sum != total) reject("the sum is " + std::to_string(sum) + ", not " + std::to_string(total));
}
