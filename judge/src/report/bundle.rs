//! What `judge bundle` says beside the bundle.

use super::screen::{CYAN, GREEN, RED, Screen, YELLOW};
use super::wording::{count, tally};
use super::{case, findings};
use crate::commands::bundle::{Bundled, Outcome};
use crate::judging::scoring::is_perfect;
use crate::model::{Verdict, listed, listed_up_to, show_size};
use std::io::{self, Write};

/// Codeforces takes no larger source, and most other judges take more.
const USUAL_LIMIT: u64 = 64 * 1024;
const MAX_MESSAGE_LINES: usize = 20;

/// `deliveries` say where the bundle went.
pub fn bundled(bundled: &Bundled, deliveries: &[String], out: &mut dyn Write) -> io::Result<()> {
    let mut screen = Screen::new(out);
    let [source, bundle] = bundled.runs();
    findings::show(&mut screen, &bundled.report.findings)?;
    screen.gap();
    bundled.report.notes.iter().try_for_each(|note| screen.prose(0, &[(CYAN.bold(), "note: ")], note))?;
    match &bundled.outcome {
        Outcome::Same => return success(&mut screen, bundled, deliveries).and_then(|()| screen.finish()),
        Outcome::SourceDoesNotCompile => case::run_message(&mut screen, source, MAX_MESSAGE_LINES)?,
        Outcome::Differs(_) if bundle.is_built() => first_difference(&mut screen, bundled)?,
        Outcome::Differs(_) => case::run_message(&mut screen, bundle, MAX_MESSAGE_LINES)?,
    }
    screen.gap();
    screen.prose(0, &[(RED.bold(), "not bundled: ")], &why_not(bundled))?;
    screen.finish()
}

/// Shows whichever of the two programs fails the first case on which they differ.
fn first_difference(screen: &mut Screen, bundled: &Bundled) -> io::Result<()> {
    let [source, bundle] = bundled.runs();
    let Some((before, after)) = bundled.differences().next() else { return Ok(()) };
    let (run, case) = if after.verdict == Verdict::Accepted { (source, before) } else { (bundle, after) };
    case::in_full(screen, &format!("{} · ", run.program), run, case)
}

/// Why a bundle is not delivered.
pub fn why_not(bundled: &Bundled) -> String {
    let [source, bundle] = bundled.runs();
    let Outcome::Differs(kept) = &bundled.outcome else { return format!("{} does not compile", source.program) };
    let differences = bundled.differences().map(|(before, after)| match before.verdict == after.verdict {
        true => format!("other points on {}", after.name),
        false => format!("{} on {} where {} gets {}", after.verdict, after.name, source.program, before.verdict),
    });
    let what =
        if bundle.is_built() { format!("gets {}", listed_up_to(3, differences)) } else { "does not compile".into() };
    format!("alone, without your macros and folders, the bundle {what}; you can read it in {}", kept.display())
}

fn success(screen: &mut Screen, bundled: &Bundled, deliveries: &[String]) -> io::Result<()> {
    warnings(bundled).iter().try_for_each(|warning| screen.prose(0, &[(YELLOW.bold(), "warning: ")], warning))?;
    let (needs, [_, bundle]) = (&bundled.file.needs, bundled.runs());
    if !needs.is_empty() {
        screen.prose(0, &[(CYAN.bold(), "note: ")], &format!("the contest's judge must have {}", listed(needs)))?;
    }
    let style = if is_perfect(bundle) { GREEN } else { YELLOW };
    screen.prose(0, &[(style.bold(), "bundled ")], &[&[description(bundled)], deliveries].concat().join(" · "))
}

/// What speaks against submitting a bundle that is delivered.
pub fn warnings(bundled: &Bundled) -> Vec<String> {
    let ([source, bundle], size) = (bundled.runs(), bundled.file.code.len() as u64);
    let mut warnings = Vec::new();
    if size > USUAL_LIMIT {
        let (size, limit) = (show_size(size), show_size(USUAL_LIMIT));
        warnings
            .push(format!("the bundle has {size}, and some judges take at most {limit}; include less of the library"));
    }
    if bundle.verdict.is_failure() {
        warnings.push(format!("the bundle gets {}, as {} does; `judge run` shows why", bundle.verdict, source.program));
    }
    warnings
}

/// What a bundle is made of, and how it was checked.
pub fn description(bundled: &Bundled) -> String {
    let ([source, bundle], file) = (bundled.runs(), &bundled.file);
    let added =
        if file.added_files == 0 { String::new() } else { format!(" with {}", count(file.added_files, "more file")) };
    let checked = match bundle.cases.is_empty() {
        true => "it compiles alone, but there is no case to judge it on".to_owned(),
        false => format!("judged alone: {}", tally(bundle)),
    };
    format!("{}{added}, {} · {checked}", source.program, show_size(file.code.len() as u64))
}
