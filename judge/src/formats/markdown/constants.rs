//! Fills in a statement's `{{constants}}`.

use super::{COMMANDS, Document, OPTIONS, scan};
use crate::error::FileError;
use crate::formats::paths::MANIFEST_SIZE;
use crate::model::{Code, nearest};
use regex::{Captures, Regex};
use std::sync::LazyLock;

static NAMES: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\{\{([a-zA-Z_][\w.]*)\}\}").unwrap());

impl Document<'_> {
    pub(super) fn fill_in_constants(&mut self) -> Result<(), FileError> {
        let (constants, text) = (&self.problem.programs.constants, self.text.clone());
        let (mut length, mut is_any_used) = (text.len(), false);
        for found in NAMES.captures_iter(&text) {
            let (name, offset) = (&found[1], found.get_match().start());
            // As in `x^{{n}}`.
            let is_tex = name.len() == 1 && takes_argument(&text[..offset]);
            if let Some(value) = constants.get(name) {
                (length, is_any_used) = (length + value.len(), true);
            } else if !is_tex && !COMMANDS.iter().any(|(command, _)| *command == &found[0]) {
                self.report_unknown_constant(name, offset);
            }
        }
        if length as u64 > 2 * MANIFEST_SIZE {
            return Err(FileError::new(self.path, "is too large after its constants are substituted"));
        } else if !is_any_used {
            return Ok(());
        }
        let formulas = scan::formulas(&text, OPTIONS).formulas;
        let value = |found: &Captures| {
            let offset = found.get_match().start();
            let next = formulas.get(formulas.partition_point(|formula| formula.place.end <= offset));
            match constants.get(&found[1]) {
                Some(value) if next.is_some_and(|it| it.place.contains(&offset)) => as_tex(value, &text[..offset]),
                value => value.cloned().unwrap_or_else(|| found[0].to_owned()),
            }
        };
        self.set_text(NAMES.replace_all(&text, value).into_owned());
        Ok(())
    }

    fn report_unknown_constant(&mut self, name: &str, offset: usize) {
        let mut finding = self.finding(Code::UnknownConstant, offset, format!("there is no constant `{name}`"));
        if self.has_room_for(&finding) {
            let constants = self.problem.programs.constants.keys().map(String::as_str);
            let known: Vec<_> = constants.chain(["nextsample", "remainingsamples"]).collect();
            if let Some(near) = nearest(name, &known) {
                finding = finding.with_help(format!("did you mean `{near}`?"));
            }
        }
        self.report(finding);
    }

    /// Zeros are hard to count, so a constant such as 200000 is shown as 200 000.
    pub(super) fn with_grouped_digits(&self, html: &str) -> String {
        static ROUND: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\b[1-9][0-9]+000\b").unwrap());
        if !html.contains("000") {
            return html.to_owned();
        }
        let grouped = |found: &Captures| match self.constant_values.contains(&found[0]) {
            true => Vec::from_iter(found[0].as_bytes().rchunks(3).rev().map(String::from_utf8_lossy)).join("\u{202f}"),
            false => found[0].to_owned(),
        };
        ROUND.replace_all(html, grouped).into_owned()
    }
}

/// As after `x^`, `\frac` and `\frac{a}`.
fn takes_argument(before: &str) -> bool {
    before.ends_with(|c: char| c.is_alphabetic() || "^_}".contains(c))
}

/// A constant's value in a formula, after the text `before`.
fn as_tex(value: &str, before: &str) -> String {
    static POWER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\A(-?[0-9.]+)[eE]\+?(-?)0*([0-9]+)\z").unwrap());
    let tex = match POWER.captures(value).map(|found| found.extract().1) {
        Some(["1" | "1.0", sign, power]) => format!("10^{{{sign}{power}}}"),
        Some([factor, sign, power]) => format!("{factor} \\cdot 10^{{{sign}{power}}}"),
        None => value.to_owned(),
    };
    if takes_argument(before) { format!("{{{tex}}}") } else { tex }
}
