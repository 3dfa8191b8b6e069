// The problem of the round: the largest sum of a non-empty run of an array.

export const STATEMENT = `A. Best Run
time limit per test: 1 second
memory limit per test: 256 megabytes

Find the largest sum of a non-empty run of consecutive elements of an array.

Input
The first line contains an integer n (1 <= n <= 100).
The second line contains n integers a_1, a_2, ..., a_n (-1000 <= a_i <= 1000).

Output
Print the largest sum.
`;

/** What Competitive Companion sends. */
export function companionTask(name) {
  const tests = [
    { input: "3\n1 2 3\n", output: "6\n" },
    { input: "5\n2 -5 4 -1 3\n", output: "6\n" },
    { input: "4\n5 -9 1 1\n", output: "5\n" },
  ];
  const url = `https://contest.example/${encodeURIComponent(name)}`;
  return { name, url, timeLimit: 1000, memoryLimit: 256, tests, batch: { id: "round", size: 2 } };
}

function solution({ start, step, printed = "best" }) {
  return `#include <iostream>
#include <vector>
#include "../library/chmax.h"

int main() {
    int n;
    std::cin >> n;
    std::vector<int> a(n);
    for (int &x : a) std::cin >> x;
    int best = ${start}, run = 0;
    for (int x : a) {
        run = ${step};
        chmax(best, run);
    }
    std::cout << ${printed} << "\\n";
}
`;
}

const STEP = "std::max(run + x, x)";

export const LIBRARY = "#pragma once\ninline void chmax(int &a, int b) { if (b > a) a = b; }\n";
export const DOES_NOT_COMPILE = solution({ start: "0", step: "rum + x" });
export const CRASHES = solution({ start: "a.at(n)", step: STEP, printed: "(n & 1 == 1) * best" });
export const FAILS_A_SAMPLE = solution({ start: "0", step: "run + x" });
export const FAILS_ON_ONE_NUMBER = solution({ start: "n > 1 ? a[0] : 0", step: STEP });
export const RIGHT = solution({ start: "a[0]", step: STEP });

export const BRUTE_FORCE = `n = int(input())
a = list(map(int, input().split()))
print(max(sum(a[i:j]) for i in range(n) for j in range(i + 1, n + 1)))
`;
