//! What `export` wrote, on the terminal.

use super::screen::{GREEN, RED, Screen, YELLOW};
use super::wording::{count, finding_counts};
use crate::model::{Report, Severity, show_size};
use std::io;

pub fn summary(screen: &mut Screen, report: &Report, wall: &str) -> io::Result<()> {
    for package in &report.packages {
        let judged = match package.submissions {
            0 => "no submission was compared".to_owned(),
            number => format!("{} judged as before", count(number, "submission")),
        };
        let text =
            format!("{}: {}, {}, {judged}", package.path, count(package.cases, "case"), show_size(package.bytes));
        screen.prose(0, &[(GREEN, "wrote ")], &text)?;
    }
    let is_clean = report.not_checked.is_empty() && report.findings.iter().all(|it| it.severity == Severity::Note);
    let (style, outcome) = match report.packages.len() {
        0 => (RED, "nothing was written".to_owned()),
        number => (if is_clean { GREEN } else { YELLOW }, count(number, "package")),
    };
    screen.prose(0, &[(style.bold(), &outcome)], &format!(" · {}{wall}", finding_counts(report)))
}
