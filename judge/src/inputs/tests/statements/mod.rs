//! What a draft reads in statements of several styles.

mod forms;

use crate::inputs::Random;
use crate::inputs::draft::Draft;
use crate::inputs::statement::{Document, Markup};
use crate::inputs::validate;

/// A statement, with `¶` between its lines, a sample, and the draft in one line.
struct Example(&'static str, &'static str, &'static str);

const LAYOUTS: &[Example] = &[
    Example(
        "Input¶The first line contains two integers n and k (1 <= k <= n <= 2 * 10^5) -- the number of boxes and of keys.\
         ¶The second line contains n integers a_1, a_2, ..., a_n (-10^9 <= a_i <= 10^9).",
        "2 2\n4 5\n",
        "n k / a[n] / where / n <= 2e5 / 1 <= k <= n / -1e9 <= a <= 1e9",
    ),
    Example(
        "Input¶Each test contains multiple test cases. The first line contains the number of test cases t (1 <= t <= 10^4).\
         ¶The only line of each test case contains a string s (1 <= |s| <= 50) of lowercase Latin letters.\
         ¶It is guaranteed that the total length of s over all test cases does not exceed 1000.",
        "1\nab\n",
        "t / repeat t: / s / where / s is [a-z]+ / 1 <= t <= 1e4 / 1 <= len(s) <= 50 / sum(len(s)) <= 1000",
    ),
    Example(
        "Input¶The first line contains an integer t (1 <= t <= 100), the number of test cases.\
         ¶The first line of each test case contains an integer n (2 <= n <= 10^5).\
         ¶The second line contains n - 1 integers p_2, ..., p_n (1 <= p_i < i).\
         ¶The sum of n over all test cases doesn't exceed 3 * 10^5.",
        "1\n3\n1 1\n",
        "t / repeat t: / n / p[n - 1] / where / 1 <= t <= 100 / 2 <= n <= 1e5 / 1 <= p < index(p) + 1 / sum(n) <= 3e5",
    ),
    Example(
        "Constraints¶1 <= H, W <= 50¶S_{i,j} is \"#\" or \".\".¶All values in input are integers.\
         ¶Input¶Input is given from Standard Input in the following format:¶H W¶S_{1,1}S_{1,2}...S_{1,W}¶:¶S_{H,1}S_{H,2}...S_{H,W}",
        "2 2\n#.\n..\n",
        "H W / repeat H: / S / where / S is [#.]+ / 1 <= H <= 50 / 1 <= W <= 50 / len(S) == W",
    ),
    Example(
        "Input¶The first input line has two integers n and m: the number of towns and bridges.\
         ¶Then there are m lines describing the bridges. Each line has two integers a and b.\
         ¶Output¶Print one number.¶Constraints¶1 <= n <= 10^5¶1 <= m <= 2 * 10^5¶1 <= a, b <= n",
        "2 2\n1 2\n2 1\n",
        "n m / repeat m: / a b / where / 1 <= n <= 1e5 / 1 <= m <= 2e5 / 1 <= a <= n / 1 <= b <= n",
    ),
    Example(
        "The farmer has N goats (1 <= N <= 1000), and goat i weighs w_i (1 <= w_i <= 10^6).\
         ¶INPUT FORMAT (file goats.in):¶The first line contains N. Each of the next N lines contains w_i.",
        "1\n7\n",
        "N / repeat N: / w / where / 1 <= N <= 1000 / 1 <= w <= 1e6",
    ),
    Example(
        "Input¶The input consists of:¶One line with an integer n (1 <= n <= 500), the number of stars.\
         ¶n lines, each with two real numbers x and y (|x|, |y| <= 100), with at most 3 digits after the decimal point.",
        "1\n0.5 2\n",
        "n / repeat n: / x y / where / x is real(3) / y is real(3) / 1 <= n <= 500 / -100 <= x <= 100 / -100 <= y <= 100",
    ),
    Example(
        "Input¶The first line contains two integers n and q (1 <= n, q <= 100).¶Each of the next q lines has one of these forms:\
         ¶\"1 i x\" (1 <= i <= n, 0 <= x <= 9) -- set a value.¶\"2 l r\" (1 <= l <= r <= n) -- print a sum.¶\"3 x\" (1 <= x <= 5) -- scale.",
        "3 2\n1 2 7\n2 1 3\n",
        "n q / repeat q: / either: / \"1\" i x / \"2\" l r / \"3\" x / where / 1 <= n <= 100 / 1 <= q <= 100 / 1 <= i <= n / \
         1 <= l <= r / r <= n / if \"1\": 0 <= x / if \"1\": x <= 9 / if \"3\": 1 <= x / if \"3\": x <= 5",
    ),
    Example(
        "Input¶The first line contains n (1 <= n <= 9). Each of the next n lines contains an integer k (0 <= k <= 5), \
         followed by k integers between 1 and 20, inclusive.",
        "2\n1 3\n2 4 5\n",
        "n / repeat n: / k a[k] / where / 1 <= n <= 9 / 0 <= k <= 5 / 1 <= a <= 20",
    ),
    Example(
        "Two integers x and y (1 <= x <= 25, x <= y <= 200.000).",
        "3 4\n",
        "x y / where / 1 <= x <= 25 / y <= 2e5 / x <= y",
    ),
];

const GUARANTEES: &[Example] = &[
    Example(
        "Input¶The first line contains n (2 <= n <= 100). Each of the next n - 1 lines contains two integers u and v \
         (1 <= u, v <= n). It is guaranteed that the given edges form a tree.",
        "2\n1 2\n",
        "n / repeat n - 1: / u v / where / 2 <= n <= 100 / 1 <= u <= n / 1 <= v <= n / tree(n, u, v)",
    ),
    Example(
        "Input¶The first line contains n and m (2 <= n <= 100, 1 <= m <= 500). Each of the next m lines contains two integers \
         u and v (1 <= u, v <= n). The graph is connected, and has no self-loops or multiple edges.",
        "2 1\n1 2\n",
        "n m / repeat m: / u v / where / 2 <= n <= 100 / 1 <= m <= 500 / 1 <= u <= n / 1 <= v <= n / u != v / \
         connected(n, u, v) / simple(n, u, v)",
    ),
    Example(
        "Input¶The first line contains n and m (2 <= n <= 100, 1 <= m <= 500). Each of the next m lines contains two integers \
         u and v (1 <= u, v <= n). The graph may contain loops and multiple edges, and is not necessarily connected.",
        "2 1\n1 2\n",
        "n m / repeat m: / u v / where / 2 <= n <= 100 / 1 <= m <= 500 / 1 <= u <= n / 1 <= v <= n",
    ),
    Example(
        "Input¶The first line contains an even integer n and a prime p (2 <= n, p <= 1000).\
         ¶The second line contains a permutation q_1, ..., q_n.\
         ¶The third line contains n distinct integers x_1, ..., x_n (0 <= x_i <= 10^6), in ascending order.",
        "2 3\n2 1\n4 9\n",
        "n p / q[n] / x[n] / where / 2 <= n <= 1000 / 2 <= p <= 1000 / 1 <= q / 0 <= x <= 1e6 / n % 2 == 0 / sorted(x) / \
         prime(p) / permutation(q) / distinct(x)",
    ),
    Example(
        "Input¶The first line contains n (1 <= n <= 20). Each of the next n lines contains two integers x_i and y_i, the \
         coordinates of a point. All coordinates do not exceed 1000 by absolute value. No two points coincide.",
        "1\n3 4\n",
        "n / repeat n: / x y / where / 1 <= n <= 20 / -1000 <= x <= 1000 / -1000 <= y <= 1000 / distinct(x, y)",
    ),
    Example(
        "Input¶The first line contains n and m (1 <= n, m <= 30). Each of the next n lines contains m characters, each of \
         which is \".\", \"#\" or \"S\". It is guaranteed that there is exactly one \"S\".",
        "1 2\n.S\n",
        "n m / repeat n: / s / where / s is [#.S]+ / 1 <= n <= 30 / 1 <= m <= 30 / count(s, \"S\") == 1 / len(s) == m",
    ),
    Example(
        "Input¶The first line contains a word of uppercase English letters and digits, whose length can range from 1 to 100.\
         ¶The second line contains one word, either \"left\" or \"right\".¶The third line contains an integer d (d = -1 or 1 <= d <= 7).",
        "AB\nleft\n2\n",
        "s / t / d / where / s is [A-Z0-9]+ / t is left|right / -1 <= d <= 7 / 1 <= len(s) / len(s) <= 100 / \
         d == -1 or 1 <= d and d <= 7",
    ),
    Example(
        "Input¶The only line contains a non-negative integer n. The number of digits in it does not exceed 1000.",
        "12\n",
        "n / where / n is 0|[1-9][0-9]* / len(n) <= 1000",
    ),
    Example(
        "Input¶The first line contains n and m (1 <= m <= n <= 99). The second line contains m distinct integers from 1 to n.",
        "5 2\n4 1\n",
        "n m / a[m] / where / n <= 99 / 1 <= m <= n / 1 <= a <= n / distinct(a)",
    ),
    Example(
        "Input¶The only line contains an integer n (1 <= n < 10^100).",
        "12\n",
        "n / where / n is [1-9][0-9]* / len(n) <= 100",
    ),
];

/// Each has one sentence that restricts the input in a way that is not read.
const UNREAD: &[&str] = &[
    "Please note that it is guaranteed that an answer exists.",
    "It is guaranteed that the maximum is unique.",
    "It is guaranteed that the sum is a perfect square and may be large.",
    "It is guaranteed that the answer is at most 50 (it can be printed with %lld).",
    "If n > 5, all a_i are distinct.",
    "If n = 1, then a_1 = 1.",
    "Adjacent elements differ.",
    "The greatest common divisor of the array equals 1.",
    "The tests are such that the answer fits into int.",
    "The last number is the largest.",
    "It is guaranteed that an answer exists.",
    "No three consecutive elements are equal.",
    "It is guaranteed that these numbers are distinct corners of some lucky polygon.",
    "It is guaranteed that a_i mod 3 <= 1.",
    "It is guaranteed that a_{a_i} != a_{a_j}.",
    "It is guaranteed that [image].",
    "Each element is greater than the sum of those before it.",
];
const HARMLESS: [&str; 7] = [
    "A permutation of length n is an array consisting of n distinct integers from 1 to n in any order.",
    "The numbers are separated by single spaces, and have no leading zeros.",
    "The elements are not necessarily distinct.",
    "If a_i = 1, then the i-th lamp is on.",
    "The lamps are numbered from 1 to n.",
    "In tests worth 30 points, n <= 2.",
    "Recall that a prime has exactly two divisors.",
];
const ARRAY: &str =
    "Input¶The first line contains n (1 <= n <= 9).¶The second line contains n integers a_i (1 <= a_i <= 9).¶";

fn draft(statement: &str, sample: &str) -> Option<Draft> {
    let text = statement.replace('¶', "\n\n");
    let document = Document::read(&text, Markup::Plain, &Default::default());
    Draft::from_samples(&[sample.as_bytes()], Some(&document))
}

fn in_one_line(draft: &Draft) -> String {
    let lines = draft.text.lines().map(|line| line.split("  #").next().unwrap().trim());
    Vec::from_iter(lines.filter(|line| *line != "whitespace is loose")).join(" / ")
}

#[test]
fn layouts_bounds_and_guarantees_are_read() {
    for Example(statement, sample, expected) in LAYOUTS.iter().chain(GUARANTEES) {
        let draft = draft(statement, sample).unwrap();
        assert_eq!(in_one_line(&draft), *expected, "{statement}");
        assert!(!draft.text.contains("guess"), "{}", draft.text);
    }
}

#[test]
fn a_restriction_that_is_not_read_is_quoted() {
    for &sentence in UNREAD {
        let gaps = draft(&format!("{ARRAY}{sentence}"), "2\n3 4\n").unwrap().gaps;
        assert!(matches!(&gaps[..], [gap] if gap.contains(sentence)), "{sentence}: {gaps:?}");
    }
}

#[test]
fn a_guarantee_counts_in_any_section() {
    let with =
        |before: &str, after: &str| in_one_line(&draft(&format!("{before}¶{ARRAY}{after}"), "2\n1 2\n").unwrap());
    assert!(with("", "Output¶Print the day. It is guaranteed that it exists.").contains("not understood"));
    assert!(with("", "Output¶Print it. There will always be exactly one.").contains("not understood"));
    assert!(with("", "Output¶Print it.¶Note¶It is guaranteed that all a_i are distinct.").contains("distinct(a)"));
    assert!(with("You can assume that there is a solution.", "").contains("not understood"));
    assert!(with("You are given a permutation a of length n.", "").contains("permutation(a)"));
    assert!(with("You are given a non-decreasing array a.", "").contains("sorted(a)"));
    assert!(!with("", "Note¶In the first example it is guaranteed that he wins.").contains("not understood"));
    assert!(!with("", "Output¶It is guaranteed that under the constraints it exists.").contains("not understood"));
}

#[test]
fn a_power_of_two_that_was_guessed_in_a_paste_is_doubted() {
    let gaps = |bounds: &str| {
        draft(&format!("Input¶The line contains two integers n and k ({bounds})."), "8 1\n").unwrap().gaps
    };
    assert_eq!(gaps("1 ≤ n ≤ 2⋅105, 1 ≤ k ≤ 109"), [""; 0]);
    assert_eq!(gaps("1 <= n <= 220, 1 <= 2k <= n"), [""; 0]);
    for bounds in ["1 ≤ n ≤ 220, 1 ≤ k ≤ 9", "1 ≤ n ≤ 9, 1 ≤ k ≤ 9, 2k ≤ n"] {
        assert!(matches!(&gaps(bounds)[..], [gap] if gap.contains("exponent")), "{bounds}");
    }
}

#[test]
fn a_guarantee_is_quoted_even_if_nothing_else_is_read_or_its_reading_is_wrong() {
    let gaps =
        draft("Input¶The line contains an integer n. It is guaranteed that a route exists.", "3\n").unwrap().gaps;
    assert!(matches!(&gaps[..], [gap] if gap.contains("a route exists")), "{gaps:?}");
    let gaps = draft(&format!("{ARRAY}All a_i are distinct."), "2\n4 4\n").unwrap().gaps;
    assert!(matches!(&gaps[..], [gap] if gap.contains("are distinct")), "{gaps:?}");
}

#[test]
fn a_remark_adds_no_constraint_and_no_doubt() {
    let plain = in_one_line(&draft(ARRAY, "2\n3 4\n").unwrap());
    for sentence in HARMLESS {
        assert_eq!(in_one_line(&draft(&format!("{ARRAY}{sentence}"), "2\n3 4\n").unwrap()), plain, "{sentence}");
    }
}

#[test]
fn a_section_past_the_limit_is_not_taken_as_understood() {
    let long = format!("{ARRAY}{}", "The lamps are pretty.¶".repeat(1000));
    let gaps = draft(&long, "2\n3 4\n").unwrap().gaps;
    assert!(matches!(&gaps[..], [gap] if gap.contains("too long to be read")), "{gaps:?}");
}

#[test]
fn a_garbled_statement_still_gives_a_draft_of_its_sample() {
    let examples: Vec<_> = LAYOUTS.iter().chain(GUARANTEES).collect();
    let all_words: Vec<_> = examples.iter().flat_map(|example| example.0.split(' ')).collect();
    for seed in 0..600 {
        let mut random = Random::keyed(seed, 0);
        let Example(statement, sample, _) = examples[random.below(examples.len())];
        let mut words: Vec<_> = statement.split(' ').collect();
        for _ in 0..=random.below(5) {
            let (at, from) = (random.below(words.len()), random.below(all_words.len() - 4));
            words.splice(at..at + random.below(2), all_words[from..=from + random.below(4)].iter().copied());
        }
        let garbled = words.join(" ");
        let draft = draft(&garbled, sample).unwrap_or_else(|| panic!("no draft for {garbled}"));
        let spec = crate::inputs::parse(&draft.text, &Default::default()).unwrap();
        assert!(validate(&spec, sample.as_bytes()).is_ok(), "{garbled}\n{}", draft.text);
    }
}

#[test]
fn a_character_at_the_start_is_not_read_as_one_anywhere() {
    let statement = "Input¶The first (and the only) line contains a string of at most 9 characters \"a\" and \"/\". \
        It starts with at least one \"/\".";
    let gaps = draft(statement, "/a\n").unwrap().gaps;
    assert!(matches!(&gaps[..], [gap] if gap.contains("It starts with")), "{gaps:?}");
}
