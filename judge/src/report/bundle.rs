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
    let failure = match &bundled.outcome {
        Outcome::Same => return success(&mut screen, bundled, deliveries).and_then(|()| screen.finish()),
        Outcome::SourceDoesNotCompile => {
            case::run_message(&mut screen, source, MAX_MESSAGE_LINES)?;
            format!("{} does not compile", source.program)
        }
        Outcome::Differs(kept) => {
            case::run_message(&mut screen, bundle, MAX_MESSAGE_LINES)?;
            let what = if bundle.is_built() { differences(&mut screen, bundled)? } else { "does not compile".into() };
            format!("alone, without your macros and folders, the bundle {what}; you can read it in {}", kept.display())
        }
    };
    screen.gap();
    screen.prose(0, &[(RED.bold(), "not bundled: ")], &failure)?;
    screen.finish()
}

/// Shows the first failure among the differences, and returns a clause that lists them.
fn differences(screen: &mut Screen, bundled: &Bundled) -> io::Result<String> {
    let [source, bundle] = bundled.runs();
    if let Some((before, after)) = bundled.differences().next() {
        let (run, case) = if after.verdict == Verdict::Accepted { (source, before) } else { (bundle, after) };
        case::in_full(screen, &format!("{} · ", run.program), run, case)?;
    }
    let described = bundled.differences().map(|(before, after)| match before.verdict == after.verdict {
        true => format!("other points on {}", after.name),
        false => format!("{} on {} where {} gets {}", after.verdict, after.name, source.program, before.verdict),
    });
    Ok(format!("gets {}", listed_up_to(3, described)))
}

fn success(screen: &mut Screen, bundled: &Bundled, deliveries: &[String]) -> io::Result<()> {
    let ([source, bundle], file) = (bundled.runs(), &bundled.file);
    let size = file.code.len() as u64;
    let mut warn = |text: String| screen.prose(0, &[(YELLOW.bold(), "warning: ")], &text);
    if size > USUAL_LIMIT {
        let (size, limit) = (show_size(size), show_size(USUAL_LIMIT));
        warn(format!("the bundle has {size}, and some judges take at most {limit}; include less of the library"))?;
    }
    if bundle.verdict.is_failure() {
        warn(format!("the bundle gets {}, as {} does; `judge run` shows why", bundle.verdict, source.program))?;
    }
    if !file.needs.is_empty() {
        screen.prose(
            0,
            &[(CYAN.bold(), "note: ")],
            &format!("the contest's judge must have {}", listed(&file.needs)),
        )?;
    }
    let added =
        if file.added_files == 0 { String::new() } else { format!(" with {}", count(file.added_files, "more file")) };
    let checked = match bundle.cases.is_empty() {
        true => "it compiles alone, but there is no case to judge it on".to_owned(),
        false => format!("judged alone: {}", tally(bundle)),
    };
    let parts = [&[format!("{}{added}, {}", source.program, show_size(size)), checked], deliveries].concat();
    let style = if is_perfect(bundle) { GREEN } else { YELLOW };
    screen.prose(0, &[(style.bold(), "bundled ")], &parts.join(" · "))
}
