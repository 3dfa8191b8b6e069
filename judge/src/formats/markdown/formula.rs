//! Turns each formula into HTML for the page, and into the plain `$…$` or `$$…$$` that other tools read.

use super::macros::Macros;
use super::scan::Formula;
use super::tex::{self, Source};
use super::tokens::tokens;
use super::width::{self, Fitted};
use super::{Document, broken};
use crate::model::{Code, Severity};
use std::collections::HashMap;

const MAX_BYTES: usize = 4096;
/// The converter recurses, in the worst case once for each byte.
const STACK_BYTES: usize = 256 << 20;

/// The HTML of each formula, by the offset at which it starts.
pub type Rendered = HashMap<usize, Fitted>;

impl Document<'_> {
    /// `is_in_table` takes the offset of a formula.
    pub(super) fn render_formulas(&mut self, formulas: &[Formula], is_in_table: impl Fn(usize) -> bool) -> Rendered {
        let mut macros = Macros::default();
        let prepared: Vec<_> =
            formulas.iter().map(|it| self.prepare(it, is_in_table(it.place.start), &mut macros)).collect();
        let sources = formulas
            .iter()
            .zip(&prepared)
            .map(|(formula, tex)| Source { tex: tex.as_deref().unwrap_or_default(), is_display: formula.is_display });
        let converted = convert(&Vec::from_iter(sources));
        let mut rendered = Rendered::new();
        for ((formula, tex), converted) in formulas.iter().zip(prepared).zip(converted) {
            let fitted = match tex.and(converted) {
                Ok(fitted) => Fitted { html: self.formula_with_short_numbers(&fitted.html, &formula.place), ..fitted },
                Err(why) => self.unreadable(formula, &why),
            };
            if width::is_cut_off(fitted.width) {
                let finding =
                    self.finding(Code::NotRendered, formula.place.start, "has a formula too wide for the page");
                self.report(finding.with_help("break it into rows with `\\\\`, or into several formulas"));
            }
            rendered.insert(formula.place.start, fitted);
        }
        rendered
    }

    pub(super) fn report_unclosed(&mut self, offset: usize) {
        let help = match self.text[offset..].starts_with('$') {
            true => "close it and each `{` in it, and put no space just inside a `$`; write a dollar sign as `\\$`",
            false => "close it and each `{` in it; write a plain bracket with no backslash",
        };
        self.report(self.finding(Code::BrokenFormula, offset, "has a formula that is not closed").with_help(help));
    }

    /// The TeX that the converter gets.
    fn prepare(&mut self, formula: &Formula, is_in_table: bool, macros: &mut Macros) -> Result<String, String> {
        let mut line = self.on_one_line(formula);
        self.rewrite_for_export(formula, &line, is_in_table);
        if is_in_table {
            // That is how Markdown writes a bar in a table.
            line = line.replace(r"\|", "|");
        }
        let if_short = |tex: String| match tex.len() {
            0..=MAX_BYTES => Ok(tex),
            _ => Err(format!("it is longer than {MAX_BYTES} bytes")),
        };
        if_short(macros.expand(&if_short(line)?)?)
    }

    fn unreadable(&mut self, formula: &Formula, why: &str) -> Fitted {
        let message = format!("has a formula that cannot be read: {why}");
        let finding = self.finding(Code::BrokenFormula, formula.place.start, message);
        // Another format's own tools may know more commands.
        let severity = if self.problem.format.is_native() { finding.severity } else { Severity::Note };
        self.report(finding.with_severity(severity));
        Fitted { html: broken(&self.text[formula.place.clone()]), width: 0.0 }
    }

    /// TeX drops a `%` and the rest of its line, but in a statement it nearly always is a remainder or a percentage.
    /// So it becomes `\%`, with a warning where a comment is possible too.
    fn on_one_line(&mut self, formula: &Formula) -> String {
        let written: Vec<_> = formula.tex.split('\n').collect();
        let (mut joined, first_line) = (String::new(), self.line_at(formula.place.start));
        // The TeX of a fenced block starts below its fence.
        let is_fenced = self.text[formula.place.start..].starts_with(['`', '~']);
        for (index, line) in written.iter().enumerate() {
            let (mut tokens, mut may_have_comment) = (tokens(line.trim_ascii()).peekable(), false);
            while let Some(token) = tokens.next() {
                let follows_number = joined.ends_with(|c: char| c.is_ascii_digit());
                let is_before_line_end = index + 1 < written.len();
                match token {
                    // An empty comment only hides the end of its line.
                    "%" if is_before_line_end && tokens.peek().is_none() && !follows_number => {}
                    "%" => {
                        may_have_comment |= is_before_line_end && !follows_number;
                        joined += r"\%";
                    }
                    // This was a backslash and a space, or a backslash at the end of a line.
                    r"\" => joined += r"\ {}",
                    other => joined += other,
                }
            }
            if may_have_comment {
                let message = "has a `%` in a formula that may start a comment, and is shown as a percent sign";
                let finding = self.finding(Code::BrokenFormula, formula.place.start, message);
                let line = first_line + index as u64 + u64::from(is_fenced);
                self.report(finding.at_line(Some(line)).with_help("write the sign as `\\%`, or remove the comment"));
            }
            joined += " ";
        }
        joined.trim_ascii().to_owned()
    }

    /// Every Markdown reader finds a formula that is on one line between dollar signs, and has no bar in a table.
    fn rewrite_for_export(&mut self, formula: &Formula, line: &str, is_in_table: bool) {
        // In text and in the columns of an array, a bar has no other spelling.
        let hides_bars = is_in_table && !line.contains(r"\text") && !line.contains(r"\begin");
        let tex = tokens(line).map(|token| if token == "|" && hides_bars { r"\vert{}" } else { token });
        let dollars = if formula.is_display { "$$" } else { "$" };
        let tex = if line.is_empty() { "{}".to_owned() } else { tex.collect() };
        self.edits.push((formula.place.clone(), format!("{dollars}{tex}{dollars}")));
    }
}

fn convert(sources: &[Source<'_>]) -> Vec<Result<Fitted, String>> {
    let run = || {
        let results = tex::to_mathml(sources).into_iter().zip(sources);
        results.map(|(mathml, source)| Ok(width::fit_formula(mathml?, source.is_display))).collect()
    };
    let outcome = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, run);
        thread.map_err(|error| error.to_string())?.join().map_err(|_| "the converter failed".to_owned())
    });
    outcome.unwrap_or_else(|why| match sources {
        [] => Vec::new(),
        [_] => vec![Err(why)],
        // This finds out which formula is at fault.
        _ => sources.chunks(1).flat_map(convert).collect(),
    })
}
