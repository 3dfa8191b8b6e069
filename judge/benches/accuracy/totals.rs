//! The table of totals, with a column for each judge.

use crate::legality::Legality;
use crate::problem::Role;
use crate::search::{Certainty, Failure, Outcome, Search, figure};

pub fn print(searches_by_judge: &[Vec<Search>]) {
    let row = |label: &str, cell: &dyn Fn(&[Search]) -> String| {
        let cells: Vec<_> = searches_by_judge.iter().map(|searches| format!("{:>9}", cell(searches))).collect();
        println!("{label:52}{}", cells.concat());
    };
    let numbers: Vec<_> = (1..=searches_by_judge.len()).map(|number| format!("  judge {number}")).collect();
    println!("\n{:52}{}", "totals", numbers.concat());

    for (role, programs, failures, passes) in
        [(Role::Wrong, "wrong programs", "finds", "missed"), (Role::Right, "right programs", "false alarms", "passed")]
    {
        let count_row = |label: &str, counts: &dyn Fn(&Outcome) -> bool| {
            row(label, &|searches| {
                searches.iter().filter(|search| search.role == role && counts(&search.outcome)).count().to_string()
            });
        };
        count_row(programs, &|_| true);
        for certainty in [Certainty::Firm, Certainty::Doubtful] {
            for legality in ["legal", "illegal", "unknown"] {
                let is_counted =
                    |failure: &Failure| failure.certainty == certainty && failure.legality.word() == legality;
                let label = format!("  {} {failures}, {legality}", certainty.word());
                count_row(&label, &|outcome| matches!(outcome, Outcome::Failed(failure) if is_counted(failure)));
            }
        }
        count_row(&format!("  {passes}"), &|outcome| matches!(outcome, Outcome::Passed));
        count_row("  inconclusive", &|outcome| matches!(outcome, Outcome::Inconclusive));
    }

    row("median seconds to a find that is not illegal", &|searches| {
        figure(median(finds(searches).map(|search| search.wall_seconds)), 2)
    });
    row("  to its first failure, before shrinking", &|searches| {
        figure(median(finds(searches).filter_map(|search| search.first_failure_seconds)), 2)
    });
    row("median inputs a second, where nothing failed", &|searches| {
        figure(median(searches.iter().filter_map(Search::inputs_per_second)), 0)
    });
}

/// The searches in which a wrong program failed, firmly or not, on an input that is not known to be illegal.
fn finds(searches: &[Search]) -> impl Iterator<Item = &Search> {
    let may_be_legal = |failure: &Failure| !matches!(failure.legality, Legality::Illegal { .. });
    searches.iter().filter(move |search| search.role == Role::Wrong && search.failure().is_some_and(may_be_legal))
}

fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    let upper = values.get(values.len() / 2)?;
    let lower = values[(values.len() - 1) / 2];
    Some(lower.midpoint(*upper))
}
