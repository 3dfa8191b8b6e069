//! Fills in a statement's `{{constants}}`.

use super::numbers::Power;
use super::{COMMANDS, Document, OPTIONS, scan};
use crate::error::FileError;
use crate::formats::paths::MANIFEST_SIZE;
use crate::model::{Code, nearest};
use regex::Regex;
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
        let (mut filled, mut done) = (String::with_capacity(length), 0);
        for found in NAMES.captures_iter(&text) {
            let Some(value) = constants.get(&found[1]) else { continue };
            let place = found.get_match().range();
            let next = formulas.get(formulas.partition_point(|formula| formula.place.end <= place.start));
            let is_in_formula = next.is_some_and(|formula| formula.place.contains(&place.start));
            let value = if is_in_formula { as_tex(value) } else { value.clone() };
            let needs_braces = is_in_formula && takes_argument(&text[..place.start]);

            filled += &text[done..place.start];
            filled.extend(needs_braces.then_some('{'));
            let sign_length = usize::from(value.starts_with('-'));
            self.constant_places.push(filled.len() + sign_length..filled.len() + value.len());
            filled += &value;
            filled.extend(needs_braces.then_some('}'));
            done = place.end;
        }
        self.set_text(filled + &text[done..]);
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
}

/// As after `x^`, `\frac` and `\frac{a}`.
fn takes_argument(before: &str) -> bool {
    before.ends_with(|c: char| c.is_alphabetic() || "^_}".contains(c))
}

/// A constant's value in a formula, where `1e-6` would be read as a product and a difference.
fn as_tex(value: &str) -> String {
    let (sign, number) = value.strip_prefix('-').map_or(("", value), |number| ("-", number));
    Power::of_scientific(number).map_or_else(|| value.to_owned(), |power| format!("{sign}{}", power.tex()))
}
