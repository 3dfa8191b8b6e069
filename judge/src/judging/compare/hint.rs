//! The likely cause of a wrong answer. Each hint states only what was tested.

use super::lookalike::{first_lookalike, undisguised};
use super::mismatch::Found;
use super::token::{self, is_integer, is_space, tokens};
use super::{Mismatch, clip, read_at, scan, visible};
use crate::model::{CompareMode, Comparison, Hint, Role};
use crate::text::TextIssues;
use std::io::{self, Read, Seek};

/// Hints that need both texts in memory are tried only on texts below this size.
const MAX_IN_MEMORY: u64 = 2 << 20;

/// Numbers that differ by more than this are wrong, not imprecise.
const MAX_TOLERANCE: f64 = 1e-2;

pub fn hint<R: Read + Seek>(
    rule: &Comparison,
    at: &Mismatch,
    expected: &mut R,
    got: &mut R,
) -> io::Result<Option<Hint>> {
    if at.got.found == Found::End && at.got.offset == 0 && at.expected.found != Found::Space(b'\n') {
        return Ok(Some("the output is empty".into()));
    }
    if let Some(hint) = encoding(rule, expected, got)? {
        return Ok(Some(hint.into()));
    }
    for (looser, hint) in looser_comparisons(rule) {
        if looser != *rule && scan::from_start(&looser, expected, got)?.is_none() {
            return Ok(Some(hint));
        }
    }
    if let Some(hint) = overflow(at) {
        return Ok(Some(hint.into()));
    }
    let (answer, output) = (read_at(expected, 0, MAX_IN_MEMORY)?, read_at(got, 0, MAX_IN_MEMORY)?);
    let small = (answer.len().max(output.len()) as u64) < MAX_IN_MEMORY;
    let tests = [blank, disguised, extra_lines, prompt, imprecise, spacing, order];
    let found = tests.iter().filter(|_| small).find_map(|test| test(rule, &answer, &output));
    Ok(found.or_else(|| match (&at.expected.found, &at.got.found) {
        (_, Found::End) => Some("the output is correct so far, but ends too early".into()),
        (Found::End, _) if at.expected.offset > 0 => {
            Some("the output has the whole answer, followed by extra text".into())
        }
        _ => None,
    }))
}

/// Each with the hint to give if the output passes it.
fn looser_comparisons(rule: &Comparison) -> [(Comparison, Hint); 4] {
    let (mode, ignore_case) = (CompareMode::Tokens, true);
    let (tokens, any_case) = ("compare = \"tokens\"", "ignore_case = true");
    let tolerance = format!("tolerance = {:e}", rule.abs_tolerance.or(rule.rel_tolerance).unwrap_or_default());
    let integers =
        "only integers differ, and the statement's tolerance is not applied to those; --tolerance applies to all";
    let both = "only letter case and whitespace differ; --ignore-case --compare tokens accepts that";
    [
        (
            Comparison { mode, ..*rule },
            Hint::with_lines("only whitespace differs; --compare tokens accepts that", [tokens]),
        ),
        (
            Comparison { ignore_case, ..*rule },
            Hint::with_lines("only letter case differs; --ignore-case accepts that", [any_case]),
        ),
        (Comparison { exact_integers: false, ..*rule }, Hint::with_lines(integers, [tolerance])),
        (Comparison { mode, ignore_case, ..*rule }, Hint::with_lines(both, [any_case, tokens])),
    ]
}

fn encoding<R: Read + Seek>(rule: &Comparison, expected: &mut R, got: &mut R) -> io::Result<Option<String>> {
    let issues = |reader: &mut R| {
        reader.rewind()?;
        if rule.mode == CompareMode::Exact {
            return TextIssues::of(reader);
        }
        // Line ends do not matter in this mode, and the start of the text shows the encoding.
        TextIssues::of(reader.take(4096))
            .map(|issues| TextIssues { encoding: issues.encoding, ..TextIssues::default() })
    };
    let (a, b) = (issues(expected)?, issues(got)?);
    if a == b {
        return Ok(None);
    }
    let normalized = |issues: TextIssues, reader: &mut R| {
        let mut copy = tempfile::spooled_tempfile(MAX_IN_MEMORY as usize);
        reader.rewind()?;
        issues.normalize(reader, &mut copy).map(|()| copy)
    };
    // If there is no space for the copies, give no hint instead of failing.
    let (Ok(mut answer), Ok(mut output)) = (normalized(a, expected), normalized(b, got)) else { return Ok(None) };
    if scan::from_start(rule, &mut answer, &mut output)?.is_some() {
        return Ok(None);
    }
    let causes = [("the answer file", a, b), ("the output", b, a)].into_iter().filter_map(|(subject, own, other)| {
        let names: Vec<_> = own.names().into_iter().filter(|name| !other.names().contains(name)).collect();
        (!names.is_empty())
            .then(|| format!("{subject} has {}", names.join(" and ").replace("UTF-16", "UTF-16 encoding")))
    });
    let causes: Vec<_> = causes.collect();
    Ok((!causes.is_empty()).then(|| format!("the only difference: {}", causes.join(", and "))))
}

fn overflow(at: &Mismatch) -> Option<String> {
    let (Found::Token(expected), Found::Token(got)) = (&at.expected.found, &at.got.found) else { return None };
    let (expected, got) = (expected.parse::<i128>().ok()?, got.parse::<i128>().ok()?);
    let wrapped_32 = [(32, expected as i32 as i128), (32, expected as u32 as i128)];
    let wrapped_64 = [(64, expected as i64 as i128), (64, expected as u64 as i128)];
    let (bits, _) = wrapped_64.into_iter().chain(wrapped_32).rfind(|&(_, value)| value == got && value != expected)?;
    Some(format!("{got} is {expected} wrapped to {bits} bits: an integer overflow?"))
}

fn blank(_: &Comparison, _: &[u8], output: &[u8]) -> Option<Hint> {
    tokens(output).next().is_none().then(|| "the output is only whitespace".into())
}

fn disguised(rule: &Comparison, answer: &[u8], output: &[u8]) -> Option<Hint> {
    let texts = [("the answer", answer), ("the output", output)];
    let causes = texts.iter().filter_map(|(subject, text)| Some(format!("{subject} has {}", first_lookalike(text)?)));
    let causes: Vec<_> = causes.collect();
    let look_the_same = || scan::texts_match(rule, undisguised(answer).as_bytes(), undisguised(output).as_bytes());
    (!causes.is_empty() && look_the_same())
        .then(|| format!("the two look the same, but {}; type it again", causes.join(", and ")).into())
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty())
}

/// Returns a predicate for text that cannot be an attempt at this answer.
fn unrelated_to(answer: &[u8]) -> impl Fn(&[u8]) -> bool {
    let mut used = [false; 256];
    answer.iter().chain(b"0123456789+-. \t").for_each(|byte| used[usize::from(byte.to_ascii_lowercase())] = true);
    move |text| {
        let common_answers = ["yes", "no", "true", "false", "possible", "impossible"];
        text.iter().any(|byte| !used[usize::from(byte.to_ascii_lowercase())])
            && !common_answers.iter().any(|word| text.eq_ignore_ascii_case(word.as_bytes()))
    }
}

fn quote(text: &[u8]) -> String {
    format!("\"{}\"", clip(&visible(&text[..text.len().min(200)]), 30))
}

fn extra_lines(rule: &Comparison, answer: &[u8], output: &[u8]) -> Option<Hint> {
    let is_unrelated = unrelated_to(answer);
    let mut expected_lines = lines(answer).peekable();
    expected_lines.peek()?;
    let (mut first, mut count) = (None, 0);
    for line in lines(output) {
        if expected_lines.next_if(|expected| *expected == line || scan::texts_match(rule, expected, line)).is_none() {
            if !is_unrelated(line) {
                return None;
            }
            first = first.or(Some(line));
            count += 1;
        }
    }
    let first = quote(first.filter(|_| expected_lines.peek().is_none())?);
    let what = if count == 1 { format!("the line {first}") } else { format!("{count} lines such as {first}") };
    Some(format!("correct except for {what}; debug output belongs on standard error").into())
}

fn prompt(_: &Comparison, answer: &[u8], output: &[u8]) -> Option<Hint> {
    let before = output.trim_ascii().strip_suffix(answer.trim_ascii()).filter(|_| !answer.trim_ascii().is_empty())?;
    let before = before.trim_ascii();
    let is_prompt = matches!(before.last(), Some(b':' | b'=' | b'?' | b'>')) && !before.contains(&b'\n');
    (is_prompt && unrelated_to(answer)(before))
        .then(|| format!("correct except for {} before the answer", quote(before)).into())
}

fn imprecise(rule: &Comparison, answer: &[u8], output: &[u8]) -> Option<Hint> {
    let mut max_error = 0.0_f64;
    for (expected, got) in tokens(answer).zip(tokens(output)).filter(|(a, b)| !scan::tokens_match(rule, a, b)) {
        let (a, b) = (token::number(expected)?, token::number(got)?);
        // An integer must be exact, and a double cannot distinguish large ones.
        if is_integer(expected) && (a != b && is_integer(got) || a.abs() >= 2_f64.powi(53)) {
            return None;
        }
        max_error = max_error.max((a - b).abs() / a.abs().max(1.0));
    }
    if max_error > MAX_TOLERANCE {
        return None;
    }
    let passes = |tolerance| {
        let tolerant = Comparison { abs_tolerance: Some(tolerance), rel_tolerance: Some(tolerance), ..*rule };
        scan::texts_match(&tolerant, answer, output)
    };
    if max_error == 0.0 && passes(0.0) {
        let text = "the numbers have the right values, but are written differently; --tolerance 0 accepts that";
        return Some(Hint::with_lines(text, ["tolerance = 0"]));
    }
    let tolerances = [1e-12, 1e-9, 1e-8, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3, MAX_TOLERANCE];
    let enough = tolerances.into_iter().find(|&tolerance| tolerance >= max_error && passes(tolerance))?;
    let text = format!("only the precision of numbers differs: it would pass with --tolerance {enough:e}");
    Some(Hint::with_lines(text, [format!("tolerance = {enough:e}")]))
}

fn spacing(_: &Comparison, answer: &[u8], output: &[u8]) -> Option<Hint> {
    let non_space = |text| <[u8]>::iter(text).filter(|&&byte| !is_space(byte));
    // With the same number of tokens on each side, `1 23` for `12 3` is more likely two wrong numbers.
    (non_space(answer).eq(non_space(output)) && tokens(answer).count() != tokens(output).count())
        .then(|| "only whitespace differs: tokens are joined or split".into())
}

fn order(_: &Comparison, answer: &[u8], output: &[u8]) -> Option<Hint> {
    let is_reordered = |mut a: Vec<&[u8]>, mut b: Vec<&[u8]>| {
        let count = a.len();
        if count != b.len() || a == b {
            return false;
        }
        a.sort_unstable();
        b.sort_unstable();
        // Texts with few distinct values, such as YES and NO, are often permutations of each other by chance.
        let distinct = a.chunk_by(|x, y| x == y).count();
        let swapped = count == 2 && a.iter().any(|item| token::number(item).is_some_and(|value| value > 1.0));
        a == b && (distinct > 2.max(count / 4) || swapped)
    };
    let items = if is_reordered(lines(answer).collect(), lines(output).collect()) {
        "lines"
    } else {
        is_reordered(tokens(answer).collect(), tokens(output).collect()).then_some("tokens")?
    };
    let text = format!("only the order of the {items} differs; if any order is right, it needs a --checker");
    Some(Hint::with_program(text, Role::Checker))
}
