//! The sentences that are read as lookups, sets, paths, brackets, divisors and figures.

use super::{ARRAY, draft, in_one_line};

#[test]
fn a_lookup_is_read_where_its_subscript_is_a_value() {
    let queries = "The third line contains q (1 <= q <= 9).¶Each of the next q lines contains two integers";
    for (sentence, sample, expected) in [
        (format!("{queries} k_i and x_i (1 <= k_i <= n, 1 <= x_i <= a_{{k_i}})."), "2\n3 4\n1\n2 4\n", "x <= a[k]"),
        (format!("{queries} l and r (1 <= l < r <= n, a_l != a_r)."), "2\n3 4\n1\n1 2\n", "a[l] != a[r]"),
        ("It is guaranteed that a_{a_i} = i.".into(), "2\n2 1\n", "a[a] == index(a)"),
    ] {
        let draft = draft(&format!("{ARRAY}{sentence}"), sample).unwrap();
        assert!(draft.text.contains(expected) && draft.gaps.is_empty(), "{}", draft.text);
    }
}

#[test]
fn no_lookup_is_read_into_an_array_that_may_change() {
    for count in ["q", "n"] {
        let queries = format!(
            "{ARRAY}The third line contains q (1 <= q <= 9).¶Each of the next {count} lines contains two integers k and x \
             (1 <= k <= n, 1 <= x <= 9)"
        );
        for rest in [
            " (x != a_k): set a_k to x.",
            ": increase a_k by x. It is guaranteed that a_k + x <= 1000.",
            ". It is guaranteed that x <= a_k at that moment.",
            " (x <= a_k), meaning that a_k is decreased by x.",
        ] {
            let draft = draft(&format!("{queries}{rest}"), "2\n3 4\n2\n1 1\n2 1\n").unwrap();
            assert!(!draft.text.contains("a[k]") && draft.gaps.len() == 1, "{}", draft.text);
        }
    }
}

#[test]
fn a_set_is_read_only_if_all_that_happens_to_it_is_clear() {
    let statement = "You keep a set S, which is initially empty. There are three types of query:\
        ¶\"add x\" -- add x to the set. It is guaranteed that x is not in the set.\
        ¶\"del x\" -- remove x from the set. It is guaranteed that x is in the set at this moment.\
        ¶\"kth k\" -- print the k-th smallest element. It is guaranteed that k does not exceed the size of the set.\
        ¶Input¶The first line contains q (1 <= q <= 9).¶Each of the next q lines contains a query (1 <= x <= 99).";
    let with = |changes: &[(&str, &str)]| {
        let statement = changes.iter().fold(statement.to_owned(), |text, (old, new)| text.replace(old, new));
        draft(&statement, "3\nadd 5\nkth 1\ndel 5\n").unwrap()
    };
    let all = r#"if "add": insert(live, x); if "del": remove(live, x); if "kth": k <= size(live)"#;
    assert!(with(&[]).text.contains(all) && with(&[]).gaps.is_empty(), "{}", with(&[]).text);
    let formula = with(&[("k does not exceed the size of the set", "1 <= k <= |S|")]);
    assert!(formula.text.contains("1 <= k <= size(live)") && formula.gaps.is_empty(), "{}", formula.text);
    let may_repeat = (" It is guaranteed that x is not in the set.", "");
    let multiset = with(&[may_repeat, ("a set", "a multiset"), ("remove x", "remove one occurrence of x")]);
    assert!(multiset.text.contains("insert_copy(live, x)") && multiset.gaps.is_empty(), "{}", multiset.text);
    for unclear in [
        &[may_repeat][..],
        &[may_repeat, ("a set", "a multiset")],
        &[("is initially empty", "has the number 0")],
        &[("smallest element", "smallest element and remove it")],
        &[("x is not in the set", "x + 1 is not in the set")],
        &[("x is in the set at this moment", "x is not in the set")],
        &[("remove x from", "remove the x-th element from")],
        &[("smallest element", "smallest element and throw it away")],
        &[("smallest element.", "smallest element. Throw it away.")],
        &[("print the k-th smallest element", "return to the state after the k-th query")],
        &[("print the k-th smallest element", "xor every element with k and print the largest one")],
        &[("the k-th smallest element", "the size and roll back the last k operations")],
        &[("add x to", "add x and -x to")],
        &[("a set S", "a set"), ("to the set", "to the set A"), ("from the set", "from the set B")],
        &[(", which is initially empty", ". The log is initially empty")],
        &[("is initially empty", "is not necessarily initially empty")],
        &[("There are three", "The queries are encrypted. There are three")],
    ] {
        let draft = with(unclear);
        assert!(!draft.text.contains("(live") && !draft.gaps.is_empty(), "{}", draft.text);
    }
}

/// Checks what each sentence adds to a draft. With no constraint, it must add only the note that it was not understood.
fn assert_additions(start: &str, sample: &str, additions: &[(&str, Option<&str>)]) {
    let plain = in_one_line(&draft(start, sample).unwrap());
    for &(sentence, expected) in additions {
        let longer = draft(&format!("{start}{sentence}"), sample).unwrap();
        let whole = in_one_line(&longer);
        let is_new = |line: &&str| !line.starts_with('#') && !plain.split(" / ").any(|old| old == *line);
        assert_eq!(Vec::from_iter(whole.split(" / ").filter(is_new)), Vec::from_iter(expected), "{sentence}");
        assert_eq!(longer.gaps.len(), usize::from(expected.is_none()), "{sentence}: {:?}", longer.gaps);
    }
}

#[test]
fn paths_are_read_only_in_a_directed_graph() {
    let roads = |kind: &str| {
        format!(
            "Input¶The first line contains n, m and s (2 <= n, m <= 99, 1 <= s <= n). Each of the next m lines contains \
             two integers u and v (1 <= u, v <= n, u != v), the ends of a {kind} road.¶"
        )
    };
    let one_way = [
        ("It is guaranteed that there is a path from city 1 to city n.", Some("reachable(n, u, v, 1, n)")),
        ("All vertices are reachable from vertex s.", Some("reachable(n, u, v, s)")),
        ("It is guaranteed that from any city you can get to city 1.", Some("reachable(n, v, u, 1)")),
        ("It is guaranteed that the graph is strongly connected.", Some("strongly_connected(n, u, v)")),
        (
            "You can assume that it is possible to travel from any city to any other city.",
            Some("strongly_connected(n, u, v)"),
        ),
        ("It is guaranteed that there is a path from city 1 to city n or to city s.", None),
        ("It is guaranteed that there is a path from the capital to all cities.", None),
        ("It is guaranteed that at most one city is reachable from city 1.", None),
        ("It is guaranteed that, ignoring the directions, all cities are reachable from city 1.", None),
        ("Some roads are two-way. It is guaranteed that every city is reachable from city 1.", None),
    ];
    assert_additions(&roads("one-way"), "3 3 2\n1 2\n2 3\n3 1\n", &one_way);
    let two_way = [
        ("It is guaranteed that there is a path from city 1 to city n.", None),
        ("It is guaranteed that you can get from any city to any other city.", Some("connected(n, u, v)")),
        ("No two roads connect the same pair of cities.", Some("simple(n, u, v)")),
        ("No two cities are connected by more than one road.", Some("simple(n, u, v)")),
        ("No two cities are connected by more than two roads.", None),
        ("No three roads connect the same pair of cities.", None),
        ("You can get from any city to any other using only the roads.", Some("connected(n, u, v)")),
        ("You can get from any city to any other using only short roads.", None),
        ("There is exactly one path between any two cities.", None),
        ("There is at most one path between any two cities.", None),
        ("You can get from one city to any other city in the same country.", None),
    ];
    let sample = "3 3 2\n1 2\n2 3\n3 1\n";
    assert_additions(&roads("two-way"), sample, &two_way);
    for sentence in [
        "No road may be used more than once.",
        "It is not guaranteed that no two roads connect the same pair of cities.",
        "No two roads connect the same pair of cities in the same direction.",
        "No two flights connect the same pair of cities in the same direction.",
        "No two roads have the same length.",
    ] {
        let text = draft(&(roads("two-way") + sentence), sample).unwrap().text;
        assert!(!text.contains("simple("), "{text}");
    }
}

#[test]
fn brackets_divisors_and_types_of_query_are_read() {
    let string =
        "Input¶The only line contains a string s (2 <= |s| <= 50) of characters \"(\", \")\", \"[\" and \"]\".¶";
    let brackets = [
        ("It is guaranteed that s is a regular bracket sequence.", Some("balanced(s)")),
        ("It is guaranteed that s is a regular bracket sequence with one character changed.", None),
        ("It is guaranteed that s is a prefix of a regular bracket sequence.", None),
        ("It is guaranteed that some substring of s is a correct bracket sequence.", None),
        ("After removing one character, s is a regular bracket sequence.", None),
        ("It is guaranteed that the reverse of s is a regular bracket sequence.", None),
    ];
    assert_additions(string, "([])\n", &brackets);
    let unquoted = "Input¶The only line contains a string s (2 <= |s| <= 50). \
        The string s is a balanced bracket sequence consisting of round and square brackets.";
    let unquoted = draft(unquoted, "()\n").unwrap();
    assert!(!unquoted.text.contains("balanced(s)") && !unquoted.gaps.is_empty(), "{}", unquoted.text);
    let divisors = [
        ("It is guaranteed that n divides a_1.", None),
        ("It is guaranteed that a_1 is divisible by n.", None),
        ("It is guaranteed that the sum of a_1, ..., a_n is even.", Some("sum(a) % 2 == 0")),
        ("It is guaranteed that the sum of a_1, ..., a_k is even.", None),
        ("It is guaranteed that n divides a_i.", Some("a % n == 0")),
        ("It is guaranteed that the sum of a_i is divisible by n.", Some("sum(a) % n == 0")),
        ("It is guaranteed that the sum of a_i is even or prime.", None),
    ];
    assert_additions(ARRAY, "2\n2 4\n", &divisors);
    let queries = "Input¶The first line contains q (1 <= q <= 100).¶Each of the next q lines has one of these forms:\
        ¶\"1 x\" (0 <= x <= 9) -- add a value.¶\"2 y\" (1 <= y <= 5) -- print a sum.¶";
    let counts = [
        ("It is guaranteed that there is at least one query of the second type.", Some("1 <= count(\"2\")")),
        ("There is at least one query of type 1 or 2 in the input.", Some("1 <= count(\"1\") + count(\"2\")")),
        ("It is guaranteed that before it there is at least one query of type 1.", None),
    ];
    assert_additions(queries, "2\n1 7\n2 3\n", &counts);
}

#[test]
fn a_figure_is_read_only_if_a_form_says_as_much_as_the_statement() {
    const POINTS: &str = "Input¶The first line contains n (3 <= n <= 100).¶Each of the next n lines contains two integers \
        x_i and y_i (0 <= x_i, y_i <= 9).¶";
    let [left, right] = ["3\n0 0\n1 0\n0 1\n", "3\n0 0\n0 1\n1 0\n"];
    let read = [
        ("They are the vertices of a strictly convex polygon in counter-clockwise order.", left, "convex(x, y)"),
        ("The points form a convex polygon in clockwise order. No three of them are collinear.", right, "convex(y, x)"),
        ("The points form a convex polygon in counterclockwise order.", left, "weakly_convex(x, y)"),
        ("It is guaranteed that the polygon is simple.", right, "polygon(x, y)"),
        (
            "The polygon has no self-intersections. Its vertices are in anticlockwise order.",
            left,
            "counterclockwise(x, y)",
        ),
        ("The vertices of a simple polygon are in clockwise or counter-clockwise order.", left, "polygon(x, y)"),
        ("They are the vertices of a simple polygon in counterclockwise or reverse order.", left, "polygon(x, y)"),
        ("It is guaranteed that no three points lie on the same straight line.", left, "noncollinear(x, y)"),
    ];
    for (sentence, sample, form) in read {
        let draft = draft(&format!("{POINTS}{sentence}"), sample).unwrap();
        assert!(in_one_line(&draft).ends_with(&format!("<= 9 / {form}")), "{sentence}\n{}", draft.text);
    }
    let unread = [
        "The points form a strictly convex polygon.",
        "The points form a convex polygon in clockwise or counterclockwise order.",
        "The points form a non-convex polygon in counterclockwise order.",
        "The points form a regular convex polygon in counterclockwise order.",
        "No three consecutive points are collinear.",
        "No four points lie on one line.",
        "No three points lie on the same line parallel to an axis.",
        "The points form a polygon in counterclockwise order, which does not have to be convex.",
        "The points form a convex polygon in arbitrary order, and the robot walks counterclockwise.",
        "The points form a convex polygon, on which a robot walks counterclockwise.",
    ];
    let too_many = POINTS.replace("100", "100000") + "No three points are collinear.";
    for statement in unread.map(|sentence| format!("{POINTS}{sentence}")).into_iter().chain([too_many]) {
        let draft = draft(&statement, left).unwrap();
        assert!(!draft.text.contains("(x, y)") && draft.gaps.len() == 1, "{statement}\n{}", draft.text);
    }
}
