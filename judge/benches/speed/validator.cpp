// The checks of the two specs in spec.rs. Repeated edges are found by sorting, which is faster than the usual std::set.
#include "testlib.h"

#include <algorithm>
#include <numeric>
#include <vector>

static void numbers() {
    int n = inf.readInt(1, 5000000, "n");
    inf.readEoln();
    inf.readInts(n, -1000000000, 1000000000, "a");
    inf.readEoln();
}

static void graph() {
    int n = inf.readInt(2, 500000, "n");
    inf.readSpace();
    int m = inf.readInt(n - 1, 1000000, "m");
    inf.readEoln();
    std::vector<int> parent(n + 1);
    std::iota(parent.begin(), parent.end(), 0);
    auto root = [&](int vertex) {
        while (parent[vertex] != vertex) vertex = parent[vertex] = parent[parent[vertex]];
        return vertex;
    };
    std::vector<long long> edges;
    int components = n;
    for (int i = 0; i < m; i++) {
        int u = inf.readInt(1, n, "u");
        inf.readSpace();
        int v = inf.readInt(1, n, "v");
        inf.readSpace();
        inf.readInt(1, 1000000000, "w");
        inf.readEoln();
        ensure(u != v);
        edges.push_back((long long)std::min(u, v) << 32 | std::max(u, v));
        u = root(u), v = root(v);
        if (u != v) parent[std::max(u, v)] = std::min(u, v), components--;
    }
    std::sort(edges.begin(), edges.end());
    ensure(std::adjacent_find(edges.begin(), edges.end()) == edges.end());
    ensure(components == 1);
}

int main(int, char* argv[]) {
    registerValidation();
    if (argv[1][0] == 'n') numbers();
    else graph();
    inf.readEof();
}
