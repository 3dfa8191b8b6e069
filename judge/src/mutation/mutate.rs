//! Small, plausible bugs for a source file, each a change to one line.

use super::change::Change;
use super::rules;
use super::syntax::Syntax;
use std::collections::HashSet;

/// In source order. No two give the same text.
pub fn changes(syntax: Syntax, source: &str) -> Vec<Change> {
    let tree = syntax.parse(source);
    let mut rules = rules::Rules::new(syntax, source);
    let mut nodes = vec![tree.root_node()];
    while let Some(node) = nodes.pop() {
        if rules.visit(node) {
            nodes.extend(node.named_children(&mut node.walk()));
        }
    }
    let mut changes = rules.changes;
    changes.sort_by_key(|change| change.span.start);
    let mut texts = HashSet::from([blake3::hash(source.as_bytes())]);
    changes.retain(|change| {
        !source[change.span.clone()].contains('\n') && texts.insert(blake3::hash(change.apply(source).as_bytes()))
    });
    changes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_generates(syntax: Syntax, source: &str, expected: &[&str]) {
        let generated: Vec<String> =
            changes(syntax, source).iter().map(|change| change.diff(source)[1].clone()).collect();
        for line in expected {
            assert!(generated.iter().any(|generated| generated == line), "`{line}` is not among {generated:#?}");
        }
    }

    #[test]
    fn python() {
        let source = "for i in range(n):\n    if a[i] <= k and not done:\n        best = max(best, i + 1) % m\n\
                      for x in a:\n    t += x\n";
        let expected = [
            "for i in range(n - 1):",
            "for i in range(1, n):",
            "if a[i] < k and not done:",
            "if a[i] <= k or not done:",
            "if a[i] <= k:",
            "if False:",
            "best = min(best, i + 1) % m",
            "best = max(best, i - 1) % m",
            "best = max(best, i + 2) % m",
            "best = max(best, i + 1)",
            "for x in list(a)[:-1]:",
            "t -= x",
            "pass",
        ];
        assert_generates(Syntax::Python, source, &expected);
        assert_generates(Syntax::Python, "key = (a, b, c)\n", &["key = (b, c)", "key = (a, b)"]);
    }

    #[test]
    fn c_and_cpp() {
        let source = "#define ll long long\nint main() {\nlong long s = 0;\nll t = 1LL * a;\n\
                      for (int i = 0; i < n; i++)\nif (a != b || c)\ns += fmin(a, b);\n}\n";
        let expected = [
            "#define ll int",
            "int s = 0;",
            "int t = 1LL * a;",
            "ll t = 1 * a;",
            "for (int i = 1; i < n; i++)",
            "for (int i = 0; i <= n; i++)",
            "for (int i = 0; i < n - 1; i++)",
            "if (a < b || c)",
            "if (c)",
            "if (0)",
            "s += fmax(a, b);",
            ";",
        ];
        assert_generates(Syntax::C, source, &expected);
        assert_generates(Syntax::Cpp, source, &expected);
        let source = "using big = int64_t;\nvector<big> v;\nint x = std::min(a, b);\n";
        assert_generates(Syntax::Cpp, source, &["using big = int32_t;", "vector<int> v;", "int x = std::max(a, b);"]);
    }

    #[test]
    fn java() {
        let source = "class A { void f() {\nlong s = 0;\nif (a >= b && c)\ns = Math.max(s, 2L * a);\n} }\n";
        let expected = [
            "int s = 0;",
            "if (a > b && c)",
            "if (a >= b)",
            "if (true)",
            "s = Math.min(s, 2L * a);",
            "s = Math.max(s, 2 * a);",
            "s = Math.max(s, 3L * a);",
            ";",
        ];
        assert_generates(Syntax::Java, source, &expected);
    }

    #[test]
    fn rust() {
        let source = "fn main() {\nlet mut s: i64 = 0;\nfor i in 0..n {\nif i == k {\ns = s.max(a[i]);\n}\n}\n}\n";
        let expected = [
            "let mut s: i32 = 0;",
            "for i in 0..=n {",
            "for i in 0..n - 1 {",
            "if i >= k {",
            "if false {",
            "s = s.min(a[i]);",
            "();",
        ];
        assert_generates(Syntax::Rust, source, &expected);
    }

    #[test]
    fn comments_strings_and_assertions_are_left_alone() {
        let python = "\"\"\"1 < 2\"\"\"\n# 1 < 2\nassert 1 < n\nif __name__ == '__main__':\n    pass\n";
        assert_eq!(changes(Syntax::Python, python).len(), 0);
        assert_eq!(changes(Syntax::Cpp, "void f() { /* 1 < 2 */ assert(1 < n); cerr << 1 + n; }").len(), 0);
    }

    #[test]
    fn a_long_line_is_shown_around_the_change() {
        let source = format!("x = 0\ny = [{0}a < b, {0}]\n", "Σ, ".repeat(100));
        let change = changes(Syntax::Python, &source).into_iter().find(|change| change.kind == "comparison").unwrap();
        let [before, after] = change.diff(&source);
        assert_eq!(change.line(&source), 2);
        assert!(before.contains("a < b") && after.contains("a <= b") && after.chars().count() < 130, "{after}");
    }
}
