//! Holds what the statement promises about the output against the comparison and the answers.

use crate::formats::main_statement;
use crate::inputs::statement::{OutputPromises, Sentence, Strictness, Tolerance};
use crate::judging::case::{Content, Normalize};
use crate::model::{Code, Comparison, Finding, Problem, TestCase, listed};

/// How much of each answer is searched for rounded numbers.
const ANSWER_BYTES: u64 = 16 * 1024;

/// `cases` have their computed answers too.
pub fn broken(problem: &Problem, cases: &[TestCase]) -> Vec<Finding> {
    let Some((path, document)) = main_statement(problem) else { return Vec::new() };
    let promises = OutputPromises::read(&document);
    let at = |sentence: &Sentence, code, message| problem.finding(code, &path, message).at_line(Some(sentence.line));
    // What a checker accepts cannot be told from outside.
    let compared = if problem.kind.is_compared() { cases } else { &[] };
    let mut findings = Vec::new();

    if let Some((tolerance, sentence)) = promises.tolerance {
        let fault_of = |case: &TestCase| tolerance_fault(&tolerance, &case.settings.comparison);
        if let Some(fault) = compared.iter().find_map(fault_of) {
            let scope = scope(compared, |case| fault_of(case).as_ref() == Some(&fault));
            let finding = at(sentence, Code::ComparisonMismatch, format!("allows {tolerance}, but {fault}{scope}"));
            let help = format!("correct the statement, or set {}", tolerance_setting(problem, &tolerance));
            findings.push(finding.with_help(help));
        }
        // A checker of several answers works out the error itself, and an interactor may have no use for the answers.
        if promises.several_answers.is_none() && problem.kind.checks_output_files() {
            findings.extend(coarse_answers(problem, cases, &tolerance));
        }
    }
    let is_case_sensitive = |case: &TestCase| !case.settings.comparison.ignore_case;
    if let Some(sentence) = promises.any_case.filter(|_| compared.iter().any(is_case_sensitive)) {
        let scope = scope(compared, is_case_sensitive);
        let message = format!("allows any letter case, but the comparison is case-sensitive{scope}");
        let fix = if problem.format.is_kattis() { "remove `case_sensitive`" } else { "set `ignore_case = true`" };
        let help = format!("correct the statement, or {fix}");
        findings.push(at(sentence, Code::ComparisonMismatch, message).with_help(help));
    }
    if let Some(sentence) = promises.several_answers.filter(|_| !compared.is_empty()) {
        let message = format!("says \"{}\", but there is no checker to accept another answer", sentence.text);
        findings.push(at(sentence, Code::NoChecker, message));
    }
    findings
}

/// Names the cases with a fault, unless all have it.
fn scope(cases: &[TestCase], has_fault: impl Fn(&TestCase) -> bool) -> String {
    let names: Vec<_> = cases.iter().filter(|case| has_fault(case)).map(|case| &case.name).collect();
    if names.len() == cases.len() { String::new() } else { format!(" on {}", listed(names)) }
}

/// How a comparison departs from the part of a tolerance that the statement spells out.
fn tolerance_fault(promised: &Tolerance, comparison: &Comparison) -> Option<String> {
    if !comparison.has_tolerance() {
        return Some("the comparison has no tolerance, and takes numbers as text".into());
    }
    let used = Tolerance { absolute: comparison.abs_tolerance, relative: comparison.rel_tolerance, ..*promised };
    let (is_stricter, is_laxer) = match promised.strictness {
        Strictness::SizeAndKind => (
            used.absolute < promised.absolute || used.relative < promised.relative,
            used.absolute > promised.absolute || used.relative > promised.relative,
        ),
        Strictness::Size => (used.size() < promised.size(), used.size() > promised.size()),
        // Rounding to the digits that are asked for may cost half a unit of the last.
        Strictness::Digits => (used.size() < promised.size() / 2.0, false),
    };
    let how = match (is_stricter, is_laxer) {
        (false, false) => return None,
        (true, false) => "is stricter",
        (false, true) => "is laxer",
        (true, true) => "is another",
    };
    Some(format!("the comparison's tolerance {how}: {used}"))
}

fn tolerance_setting(problem: &Problem, tolerance: &Tolerance) -> String {
    let (keys, separator) = if problem.format.is_kattis() {
        (["float_tolerance", "float_absolute_tolerance", "float_relative_tolerance"], " ")
    } else {
        (["tolerance", "abs_tolerance", "rel_tolerance"], " = ")
    };
    let sizes = if tolerance.absolute == tolerance.relative {
        [tolerance.absolute, None, None]
    } else {
        [None, tolerance.absolute, tolerance.relative]
    };
    let settings = keys.iter().zip(sizes).filter_map(|(key, size)| Some(format!("`{key}{separator}{:e}`", size?)));
    settings.collect::<Vec<_>>().join(" and ")
}

/// A number of an answer that is written with a decimal point.
struct Decimal<'a> {
    case: &'a TestCase,
    text: String,
    value: f64,
    decimals: usize,
}

impl<'a> Decimal<'a> {
    fn all_in(case: &'a TestCase) -> Vec<Self> {
        let start = |answer| Content::open(answer, Normalize::All).ok()?.0.bytes(ANSWER_BYTES).ok();
        let bytes = case.answer.as_ref().and_then(start).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        let mut tokens = text.split_ascii_whitespace();
        if bytes.len() as u64 == ANSWER_BYTES {
            // The last one may be cut.
            tokens.next_back();
        }
        tokens.filter_map(|token| Self::parse(case, token)).collect()
    }

    fn parse(case: &'a TestCase, token: &str) -> Option<Self> {
        let (_, fraction) = token.split_once('.').filter(|_| !token.contains(['e', 'E']))?;
        Some(Self { case, text: token.to_owned(), value: token.parse().ok()?, decimals: fraction.len() })
    }

    fn significant_digits(&self) -> usize {
        self.text.trim_start_matches(['-', '+', '0', '.']).bytes().filter(u8::is_ascii_digit).count()
    }

    /// How far rounding may have moved it.
    fn rounding_error(&self) -> f64 {
        0.5 * 0.1_f64.powi(self.decimals as i32)
    }

    /// Whether it is how a fraction such as 1/3 or 3/4 would be printed.
    fn is_simple_fraction(&self) -> bool {
        (1..=9).map(f64::from).any(|denominator| {
            let nearest = (self.value * denominator).round() / denominator;
            (self.value - nearest).abs() <= self.rounding_error()
        })
    }
}

/// A short number may be exact, so this reports only answers that together show a format which rounds.
fn coarse_answers(problem: &Problem, cases: &[TestCase], tolerance: &Tolerance) -> Option<Finding> {
    /// What `cout` and `%g` print unless they are told otherwise.
    const DEFAULT_DIGITS: usize = 6;
    // One pass finds the format and another the example, so that only one answer is in memory at a time.
    let numbers = || cases.iter().flat_map(Decimal::all_in);
    let (mut fewest_decimals, mut most_decimals, mut most_digits, mut are_simple) = (usize::MAX, 0, 0, true);
    for number in numbers() {
        fewest_decimals = fewest_decimals.min(number.decimals);
        most_decimals = most_decimals.max(number.decimals);
        most_digits = most_digits.max(number.significant_digits());
        are_simple &= number.is_simple_fraction();
    }
    // Prices and percentages are exact with two decimals, unless all of them look like thirds or sevenths.
    let has_fixed_decimals =
        (fewest_decimals == most_decimals && most_decimals >= 3) || (are_simple && most_decimals >= 2);
    let has_default_digits = most_digits == DEFAULT_DIGITS && most_decimals >= 4;
    let is_rounded = |number: &Decimal| {
        let fills_the_format = (has_fixed_decimals && number.decimals == most_decimals)
            || (has_default_digits && number.significant_digits() == DEFAULT_DIGITS);
        // Halves, quarters and padded numbers are usually exact.
        fills_the_format && !number.text.ends_with(['0', '5'])
    };
    // The margin keeps an error of exactly the tolerance from counting.
    let is_too_coarse = |number: &Decimal| number.rounding_error() > tolerance.allowed_at(number.value) * 1.001;
    let example = numbers().find(|number| is_rounded(number) && is_too_coarse(number))?;
    let message = format!(
        "has {}, which rounding may have moved by {:.0e}, but the statement's tolerance is {tolerance}",
        example.text,
        example.rounding_error()
    );
    let answer = example.case.answer.as_ref().filter(|_| example.case.answered_by.is_none());
    let path =
        answer.map_or_else(|| problem.paths.in_data(&example.case.name), |file| problem.file_of(example.case, file));
    Some(problem.finding(Code::CoarseAnswer, &path, message))
}
