// A search tree that is never balanced. A removed value keeps its node.
#include <bits/stdc++.h>
using namespace std;

struct Node {
    int key, present = 0, total = 0;
    Node *left = nullptr, *right = nullptr;
};

void change(Node *&node, int key, int by) {
    if (!node) node = new Node{key};
    node->total += by;
    if (key == node->key) node->present += by;
    else change(key < node->key ? node->left : node->right, key, by);
}

int kth(Node *node, int k) {
    int before = node->left ? node->left->total : 0;
    if (k <= before) return kth(node->left, k);
    if (k <= before + node->present) return node->key;
    return kth(node->right, k - before - node->present);
}

int main() {
    cin.tie(nullptr)->sync_with_stdio(false);
    int q, x;
    cin >> q;
    Node *root = nullptr;
    for (string kind; q-- && cin >> kind >> x;) {
        if (kind == "kth") cout << kth(root, x) << '\n';
        else change(root, x, kind == "add" ? 1 : -1);
    }
}
