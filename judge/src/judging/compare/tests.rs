use super::cursor::Cursor;
use super::*;
use crate::model::{CompareMode, Side};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::sync::LazyLock;

const TOKENS: Comparison = Comparison {
    mode: CompareMode::Tokens,
    ignore_case: false,
    abs_tolerance: None,
    rel_tolerance: None,
    exact_integers: false,
    several_answers: false,
};
const LINES: Comparison = Comparison { mode: CompareMode::Lines, ..TOKENS };
const EXACT: Comparison = Comparison { mode: CompareMode::Exact, ..TOKENS };
const TOLERANT: Comparison = Comparison { abs_tolerance: Some(1e-6), rel_tolerance: Some(1e-6), ..TOKENS };

/// The message, the diff with its marks in brackets, and the hint.
fn explain(rule: Comparison, expected: &str, got: &str) -> Option<(String, String, Option<String>)> {
    let (a, b) = (&mut io::Cursor::new(expected), &mut io::Cursor::new(got));
    let at = compare(&rule, a, b).unwrap()?;
    let lines = diff(&rule, &at, a, b).unwrap().lines.into_iter().map(|line| {
        let spans =
            line.spans.into_iter().map(|span| if span.differs { format!("[{}]", span.text) } else { span.text });
        let sign = [(Side::Expected, "-"), (Side::Got, "+")].into_iter().find(|(side, _)| *side == line.side);
        format!("{}{} {}", sign.map_or("", |(_, sign)| sign), line.number, spans.collect::<String>())
    });
    Some((at.to_string(), lines.collect::<Vec<_>>().join("|"), hint(&rule, &at, a, b).unwrap().map(|hint| hint.text)))
}

#[test]
fn numbers_are_finite_and_decimal() {
    for (expected, got) in
        [("1", "1.0000001"), ("nan", "nan"), ("1e3", "+1000."), ("0.5", ".5"), ("0", "-0"), ("", "\n")]
    {
        assert_eq!(explain(TOLERANT, expected, got), None);
    }
    for (expected, got) in [("inf", "0"), ("0", "inf"), ("0", "nan"), ("16", "0x10"), ("1e999", "2e999"), ("1", "1x")] {
        assert!(explain(TOLERANT, expected, got).is_some(), "{expected} {got}");
    }
    assert!(explain(TOKENS, "9007199254740993", "9007199254740992").is_some());
    let long = "0".repeat(token::CHUNK_SIZE);
    assert!(
        explain(TOLERANT, &format!("{long}1.0"), &format!("{long}1.00")).is_some(),
        "a token's end is not a number"
    );
}

#[test]
fn messages_and_diffs_point_at_the_first_real_difference() {
    for (rule, expected, got, message, diff) in [
        (
            TOKENS,
            "a\nΣ 2\nb\n",
            "a\r\nΣ  3\r\nb",
            r#"line 2, column 4: expected "2", got "3""#,
            "1 a|-2 Σ [2]|+2 Σ  [3]|3 b",
        ),
        (TOKENS, "1\n2\n", "1\n", r#"line 2, column 1: expected "2", got the end of the output"#, "1 1|-2 [2]"),
        (TOKENS, "1\n2\n3\n", "1 5 3\n", r#"line 1, column 3: expected "2", got "5""#, "-2 [2]|+1 1 [5] 3"),
        (TOKENS, "1\n2\n", "x\n1\n2\n", r#"line 1, column 1: expected "1", got "x""#, "+1 [x]|2 1|3 2"),
        (TOKENS, "a\n", "a\x1b\n", r#"line 1, column 1: expected "a", got "a\x1b""#, r"-1 [a]|+1 [a\x1b]"),
        (
            TOLERANT,
            "1 2 3\n4\n",
            "1.0 5 3.0\n4.0\n",
            r#"line 1, column 5: expected "2", got "5""#,
            "-1 1 [2] 3|+1 1.0 [5] 3.0|2 4.0",
        ),
        (EXACT, "a\n", "a \n", "line 1, column 2: expected a line end, got a space", "-1 a[]|+1 a[·]"),
        (EXACT, "a\n", "a", "line 1, column 2: expected a line end, got the end of the output", "-1 a[↵]|+1 a[]"),
        (LINES, "a\nb\n", "a \n\nb\n\n", r#"line 2, column 1: expected "b", got a line end"#, "1 a|+2 [↵]|3 b"),
    ] {
        let shown = explain(rule, expected, got).unwrap();
        assert_eq!((shown.0.as_str(), shown.1.as_str()), (message, diff));
    }
}

#[test]
fn a_difference_deep_in_a_long_text_is_shown_briefly() {
    for unit in ["7\n", "7 ", "7", "é"] {
        let text = |middle: &str| format!("{0}{middle}{0}", unit.repeat(30_000));
        let (message, diff, _) =
            explain(TOKENS, &text(&unit.replace('7', "8")), &text(&unit.replace(['7', 'é'], "è"))).unwrap();
        let position = match unit {
            "7\n" => "line 30001, column 1:",
            "7 " => "line 1, column 60001:",
            _ => "line 1, column 30001:",
        };
        assert!(message.starts_with(position) && message.chars().count() < 170, "{message}");
        assert!(diff.contains("[è]") && diff.matches('[').count() == 2 && diff.chars().count() < 400, "{diff}");
    }
}

#[test]
fn hints_name_the_cause() {
    for (rule, expected, got, cause) in [
        (TOKENS, "1\n", "", "is empty"),
        (TOKENS, "1\n", " \n", "only whitespace"),
        (TOKENS, "YES\n", "Yes\n", "only letter case differs"),
        (LINES, "1 2\n", "1\n2\n", "only whitespace differs"),
        (TOKENS, "1 2 3\n", "123\n", "joined or split"),
        (TOKENS, "1 2 3\n", "3 1 2\n", "order of the tokens"),
        (TOKENS, "a 1\nb 2\nc 3\n", "b 2\na 1\nc 3\n", "order of the lines"),
        (TOKENS, "0.333333\n", "0.3333\n", "tolerance 1e-4"),
        (TOKENS, "3\n", "3.0\n", "written differently"),
        (TOKENS, "1\n2\n", "1\n", "ends too early"),
        (TOKENS, "1\n", "1\n2\n", "followed by extra text"),
        (TOKENS, "1\n2\n", "n=2\n1\nhere\n2\n", r#"2 lines such as "n=2""#),
        (TOKENS, "3\n", "Enter n: 3\n", r#""Enter n:" before"#),
        (TOKENS, "4000000000\n", "-294967296\n", "32 bits"),
        (TOKENS, "18446744073709551616000000000001\n", "10000000000\n", ""),
        (TOKENS, "18446744083709551616\n", "10000000000\n", "64 bits"),
        (TOKENS, "1\n", "\u{feff}1\n", "the output has a byte-order mark"),
        (EXACT, "1\r\n2", "1\n2\n", "the answer file has CRLF line ends and no final newline"),
        (EXACT, "1\r\n", "2\n", ""),
        (TOKENS, "1000000007\n", "1000000008\n", ""),
        (TOKENS, "1000000000000000001\n", "1e18\n", ""),
        (TOKENS, "0.5\n", "0.6\n", ""),
        (TOKENS, "YES\nNO\nNO\n", "NO\nYES\nNO\n", ""),
        (TOKENS, "YES\n", "NO\nYES\n", ""),
        (TOKENS, "3\n", "1\n3\n", ""),
        (TOKENS, "12 3\n", "1 23\n", ""),
    ] {
        let hint = explain(rule, expected, got).unwrap().2;
        assert!(
            hint.as_ref().map_or(cause.is_empty(), |hint| !cause.is_empty() && hint.contains(cause)),
            "{got:?}: {hint:?}"
        );
    }
}

#[test]
fn bulk_skipping_tolerates_only_whitespace_and_letter_case() {
    let pairs = (0..=255_u8).flat_map(|x| [0, 9, 32, x ^ 32, x ^ 128].map(|y| (x, y)));
    for ((x, y), ignore_case) in pairs.flat_map(|pair| [(pair, false), (pair, true)]) {
        let text = |gap: &[u8], byte| [b"0 1", gap, &[b'2'; 20], &[byte], &[b'3'; 60]].concat();
        let space = |byte| b" \t\n\x0b\x0c\r".contains(&byte);
        let equivalent = x == y || space(x) && space(y) || ignore_case && x.eq_ignore_ascii_case(&y);
        assert_eq!(
            scan::texts_match(&Comparison { ignore_case, ..TOKENS }, &text(b" ", x), &text(b"\n", y)),
            equivalent,
            "{x} {y}"
        );
    }
}

#[test]
fn excerpts_are_bounded() {
    let start = head(io::repeat(b'x')).unwrap();
    assert_eq!((start.lines, start.clipped), (vec!["x".repeat(199) + "…"], true));
    assert_eq!(head(&b"1\n2"[..]).unwrap().lines, ["1", "2"]);
    assert_eq!([14, 15].map(|lines| head("x\n".repeat(lines).as_bytes()).unwrap().lines.len()), [14, 8]);
    let end = excerpt::tail(b"1\n2\n\x1b3\n\n", 2);
    assert_eq!((end.lines, end.clipped), (vec!["2".to_owned(), r"\x1b3".to_owned()], true));
    assert_eq!(visible("é\t\u{a0}\u{202e}\u{9b}\r\n".as_bytes()), "é\t\\u{a0}\\u{202e}\\u{9b}\\r\n");
}

/// The rules as the documentation states them, applied to whole strings.
fn naive(rule: &Comparison, expected: &str, got: &str) -> bool {
    static PART: LazyLock<regex::Regex> = LazyLock::new(|| regex::Regex::new(r"\s|\S+").unwrap());
    let parts = |text: &str| -> Vec<String> {
        let text = match rule.mode {
            CompareMode::Tokens => text.split_whitespace().collect::<Vec<_>>().join(" "),
            CompareMode::Lines => text.trim_end().split('\n').map(str::trim_end).collect::<Vec<_>>().join("\n"),
            CompareMode::Exact => text.to_owned(),
            CompareMode::WholeLines => text.lines().map(|line| format!("{line}\n")).collect(),
            CompareMode::WhiteDiff => {
                let lines = text.trim_end().split('\n');
                Vec::from_iter(lines.map(|line| Vec::from_iter(line.split_whitespace()).join(" "))).join("\n")
            }
            CompareMode::TokensByLine => {
                text.lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" ") + "\n").collect()
            }
        };
        let text = if rule.ignore_case { text.to_ascii_lowercase() } else { text };
        PART.find_iter(&text).map(|part| part.as_str().to_owned()).collect()
    };
    let (expected, got) = (parts(expected), parts(got));
    expected.len() == got.len()
        && expected.iter().zip(&got).all(|(a, b)| match (a.parse::<f64>(), b.parse::<f64>(), rule.abs_tolerance) {
            (Ok(a), Ok(b), Some(tolerance)) => (a - b).abs() <= tolerance,
            _ => a == b,
        })
}

fn rules() -> impl Strategy<Value = Comparison> {
    use CompareMode::*;
    let modes = prop::sample::select(&[Tokens, Lines, Exact, WholeLines, TokensByLine, WhiteDiff][..]);
    (modes, any::<bool>(), prop::option::of(Just(0.5))).prop_map(|(mode, ignore_case, abs_tolerance)| Comparison {
        mode,
        ignore_case,
        abs_tolerance,
        ..TOKENS
    })
}

/// Pairs of texts that are mostly the same, or differ only in ways that some rule allows.
fn similar_texts() -> impl Strategy<Value = (String, String)> {
    const PARTS: &[&str] =
        &["1", "2", ".", "a", "A", "é", " ", " ", "\n", "\n", "\r", "\t", "\x0b", "", "12345678901234567"];
    const NEAR: &[(&str, &str)] =
        &[("\n", "\r\n"), (" \n", "\n"), (" ", "\n"), ("  ", " "), ("a", "A"), ("[", "{"), (" 1 ", " 1.2 ")];
    let part = || prop::sample::select(PARTS);
    let pair =
        prop_oneof![20 => part().prop_map(|part| (part, part)), 3 => prop::sample::select(NEAR), 1 => (part(), part())];
    prop::collection::vec(pair, 0..40).prop_map(|pairs| pairs.into_iter().unzip())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_buffer_size_agrees_with_the_naive_comparer(rule in rules(), (a, b) in similar_texts(), size in 2..40_usize) {
        let scan = |size| scan::first_difference(&rule, Cursor::new(a.as_bytes(), size), Cursor::new(b.as_bytes(), size)).unwrap();
        prop_assert_eq!(scan(1).is_none(), naive(&rule, &a, &b));
        prop_assert_eq!(scan(size), scan(1));
        prop_assert_eq!(scan(4096), scan(1));
    }

    #[test]
    fn every_mismatch_has_a_marked_diff(rule in rules(), (a, b) in similar_texts()) {
        if let Some((message, diff, _)) = explain(rule, &a, &b) {
            prop_assert!(diff.replace("[]", "").contains('['), "{message}: {diff}");
            prop_assert!(!message.contains(char::is_control));
        }
    }

    #[test]
    fn visible_removes_control_characters_and_is_idempotent(bytes in prop::collection::vec(any::<u8>(), 0..20)) {
        let text = visible(&bytes);
        prop_assert!(!text.contains(|c: char| c.is_control() && c != '\n' && c != '\t'));
        prop_assert_eq!(visible(text.as_bytes()), text);
    }
}
