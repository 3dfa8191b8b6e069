//! TeX formulas as MathML.

use super::{Document, broken};
use crate::model::{Code, Severity};
use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};
use pulldown_cmark::{Event, Options, Parser, Tag};
use regex::Regex;
use std::ops::Range;
use std::sync::LazyLock;

const MAX_BYTES: usize = 4096;
/// The converter recurses, in the worst case once for each byte.
const STACK_BYTES: usize = 256 << 20;

impl Document<'_> {
    pub(super) fn formula(&mut self, tex: &str, is_display: bool, offset: usize) -> String {
        let mathml = convert(tex, if is_display { MathDisplay::Block } else { MathDisplay::Inline });
        mathml.map(|it| self.with_grouped_digits(&it)).unwrap_or_else(|why| {
            let finding =
                self.finding(Code::BrokenFormula, offset, format!("has a formula that cannot be read: {why}"));
            // Another format's own tools may know more commands.
            let severity = if self.problem.format.is_native() { finding.severity } else { Severity::Note };
            self.findings.push(finding.with_severity(severity));
            broken(&format!("${tex}$"))
        })
    }

    /// A `$` that Markdown has left in the text is a price, unless what follows looks like a formula.
    pub(super) fn check_dollars(&mut self, place: Range<usize>) {
        static FORMULA: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"\A\$+(?:[a-zA-Z]\b| +[a-zA-Z] *\$|[^$\n]{0,200}(?:\\[a-zA-Z]|[\^_]\{|\w\^\w))").unwrap()
        });
        let dollars = self.text[place.clone()].match_indices('$').map(|(at, _)| place.start + at);
        let mut unescaped = dollars.filter(|&at| !self.text[..at].ends_with('\\'));
        if let Some(offset) = unescaped.find(|&at| FORMULA.is_match(&self.text[at..])) {
            let help = "close it and each `{` in it, and put no space just inside a `$`; write a dollar sign as `\\$`";
            self.findings
                .push(self.finding(Code::BrokenFormula, offset, "has a formula that is not closed").with_help(help));
        }
    }
}

/// With no tables, so that a formula is found across the bars of one.
fn events(text: &str) -> impl Iterator<Item = (Event<'_>, Range<usize>)> {
    Parser::new_ext(text, Options::ENABLE_MATH | Options::ENABLE_FOOTNOTES).into_offset_iter()
}

/// Where the formulas are, in order.
pub(super) fn places(text: &str) -> Vec<Range<usize>> {
    let formulas = events(text).filter(|(event, _)| matches!(event, Event::InlineMath(_) | Event::DisplayMath(_)));
    formulas.map(|(_, place)| place).collect()
}

/// Markdown would end a table's cell at the first bar of `$|a|$`.
pub(super) fn without_bars_in_tables(text: &str) -> String {
    let is_rule =
        |line: &str| line.contains('-') && line.contains('|') && line.trim().chars().all(|c| "|-: ".contains(c));
    let (mut fixed, mut end, mut table) = (String::new(), 0, 0..0);
    for (event, place) in events(text) {
        let (own, after) = (&text[place.clone()], &text[place.end..]);
        match event {
            Event::Start(Tag::Paragraph) if own.lines().any(is_rule) => table = place,
            // Two prices, as in `|$5|$6|`, are no formula.
            Event::InlineMath(_) if own.contains('\n') || after.starts_with(|c: char| c.is_ascii_digit()) => {}
            Event::InlineMath(_) if table.contains(&place.start) => {
                let pieces = Vec::from_iter(own.split(r"\|").map(|piece| piece.replace('|', r"\vert{}")));
                fixed.extend([&text[end..place.start], &pieces.join(r"\|")]);
                end = place.end;
            }
            _ => {}
        }
    }
    fixed + &text[end..]
}

/// As after `x^`, `\frac` and `\frac{a}`.
pub(super) fn takes_argument(before: &str) -> bool {
    before.ends_with(|c: char| c.is_alphabetic() || "^_}".contains(c))
}

/// A constant's value in a formula, after the text `before`.
pub(super) fn as_tex(value: &str, before: &str) -> String {
    static POWER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\A(-?[0-9.]+)[eE]\+?(-?)0*([0-9]+)\z").unwrap());
    let tex = match POWER.captures(value).map(|found| found.extract().1) {
        Some(["1" | "1.0", sign, power]) => format!("10^{{{sign}{power}}}"),
        Some([factor, sign, power]) => format!("{factor} \\cdot 10^{{{sign}{power}}}"),
        None => value.to_owned(),
    };
    if takes_argument(before) { format!("{{{tex}}}") } else { tex }
}

fn convert(tex: &str, display: MathDisplay) -> Result<String, String> {
    if tex.len() > MAX_BYTES {
        return Err(format!("it is longer than {MAX_BYTES} bytes"));
    }
    let run = || {
        let config = MathCoreConfig { allow_unreliable_rendering: true, ..MathCoreConfig::default() };
        let converter = LatexToMathML::new(config).expect("there are no macros");
        converter.convert_with_local_state(tex, display).map(|it| it.mathml).map_err(|error| error.error_message())
    };
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, run);
        thread.map_err(|error| error.to_string())?.join().map_err(|_| "the converter failed")?
    })
}
