#include <stdio.h>

static int first_arc[100001], next_arc[200002], target[200002], arcs, farthest, longest;

static void add_arc(int from, int to) {
    target[++arcs] = to;
    next_arc[arcs] = first_arc[from];
    first_arc[from] = arcs;
}

static void visit(int lawn, int parent, int depth) {
    if (depth > longest) longest = depth, farthest = lawn;
    for (int arc = first_arc[lawn]; arc; arc = next_arc[arc]) {
        if (target[arc] != parent) visit(target[arc], lawn, depth + 1);
    }
}

int main(void) {
    int n;
    scanf("%d", &n);
    for (int i = 1, u, v; i < n; i++) {
        scanf("%d %d", &u, &v);
        add_arc(u, v);
        add_arc(v, u);
    }
    visit(1, 0, 0);
    visit(farthest, 0, 0);
    printf("%d\n", longest);
}
