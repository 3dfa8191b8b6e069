//! A package of the Kattis format: version `2025-09`, or the legacy one that DOMjudge imports.

mod data;
mod legacy_data;
mod manifest;
mod rules;
mod statement;
mod submissions;
mod validators;

use super::{TargetFormat, Writer, names};

impl Writer<'_> {
    pub(super) fn add_package(&mut self) {
        self.add_output_validator();
        self.add_input_validators();
        self.add_cases();
        self.add_submissions();
        self.add_statements();
        self.add_attachments();
        self.add_manifest();
        self.report_invalid_names();
    }

    /// A judge of `2025-09` acts as if a file with another name were not there.
    fn report_invalid_names(&mut self) {
        let is_valid = |path: &&String| path.split('/').all(|name| name == names::valid_name(name));
        let invalid: Vec<_> = self.layout.files.keys().filter(|path| !is_valid(path)).cloned().collect();
        for path in invalid.iter().filter(|_| self.target.format == TargetFormat::Kattis) {
            let help = "use only letters, digits, `_`, `.` and `-`, and start with none of the last two";
            if path.starts_with("statement/") || path.starts_with("solution/") {
                self.warn(
                    &self.problem.paths.root,
                    format!("has `{path}`, which a judge ignores for its name: {help}"),
                );
            } else {
                self.refuse_problem(&format!("a file called `{path}`"), help);
            }
        }
    }
}
