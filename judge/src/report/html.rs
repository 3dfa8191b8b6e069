//! The report as one self-contained page. The markup is in `templates/`.

use super::bounds::Table;
use super::mark::Mark;
use super::outline::{Grid, Section, causes, deciding_case, group_by, sections, slowest_case, with_short_paths};
use super::plot::Plot;
use super::readiness::{self, Readiness};
use super::{audit_wording, search, wording};
use crate::judging::compare::visible;
use crate::model::{
    Audit, CaseResult, Code, Detail, Finding, Gap, GroupResult, Report, Run, Severity, Side, Verdict, Workflow,
    listed_up_to,
};
use askama::Template;
use regex::Regex;
use std::collections::HashMap;
use std::io::{self, Write};
use std::sync::LazyLock;

const STYLE: &str = include_str!("../../templates/page.css");
const SCRIPT: &str = include_str!("../../templates/page.js");

pub fn html(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let report = &with_short_paths(report, 0);
    let (sections, mut fragments) = (sections(report), Fragments::default());
    let problems = sections.iter().map(|it| Problem::of(it, report, &mut fragments)).collect::<askama::Result<_>>();
    let is_fault = |finding: &&Finding| finding.severity != Severity::Note && finding.code != Code::ProvenGap;
    let page = Page {
        report,
        title: listed_up_to(4, sections.iter().map(|section| section.problem)),
        readiness: readiness::of_all(report, &sections),
        faults: causes(report.findings.iter().filter(is_fault)),
        problems: problems.map_err(io::Error::other)?,
        fragments: fragments.in_order(),
    };
    // The templates escape markup. This also makes invisible characters visible, in every string.
    out.write_all(visible(page.render().map_err(io::Error::other)?.as_bytes()).as_bytes())?;
    out.flush()
}

#[derive(Template)]
#[template(path = "page.html", whitespace = "minimize")]
struct Page<'a> {
    report: &'a Report,
    title: String,
    readiness: Vec<Readiness>,
    faults: Vec<Vec<&'a Finding>>,
    problems: Vec<Problem<'a>>,
    fragments: Vec<String>,
}

#[derive(Template)]
#[template(path = "input.html", whitespace = "suppress")]
struct Input<'a> {
    detail: &'a Detail,
}

#[derive(Template)]
#[template(path = "evidence.html", whitespace = "suppress")]
struct Evidence<'a> {
    case: &'a CaseResult,
}

/// The HTML shown when a cell is clicked. Programs share inputs and often mistakes, so each fragment is stored once.
#[derive(Default)]
struct Fragments(HashMap<String, usize>);

impl Fragments {
    fn add(&mut self, fragment: impl Template) -> askama::Result<usize> {
        let next = self.0.len();
        Ok(*self.0.entry(fragment.render()?).or_insert(next))
    }

    fn in_order(self) -> Vec<String> {
        let mut all: Vec<_> = self.0.into_iter().collect();
        all.sort_by_key(|&(_, index)| index);
        all.into_iter().map(|(markup, _)| markup).collect()
    }
}

struct Problem<'a> {
    title: String,
    folder: Option<&'a str>,
    limits: Option<String>,
    /// Each with the number of its columns, and of those that some program fails.
    case_groups: Vec<(&'a str, usize, usize)>,
    columns: Vec<Column<'a>>,
    rows: Vec<Row<'a>>,
    /// The groups that have scores.
    groups: Vec<&'a str>,
    plot: Plot,
    bounds: Table<'a>,
    notes: Vec<Vec<&'a Finding>>,
}

struct Column<'a> {
    name: &'a str,
    /// No program fails this case.
    quiet: bool,
}

struct Row<'a> {
    run: &'a Run,
    cells: Vec<Cell>,
    /// The column and the name of the case that explains the verdict.
    deciding: Option<(usize, &'a str)>,
}

struct Cell {
    mark: Mark,
    usage: String,
    /// The indices of the fragments to show, separated by spaces.
    opens: String,
}

impl<'a> Problem<'a> {
    fn of(section: &Section<'a>, report: &'a Report, fragments: &mut Fragments) -> askama::Result<Self> {
        let grid = Grid::of(&section.runs);
        let marks = |at: usize| {
            section.runs.iter().zip(&grid.rows).filter_map(move |(run, row)| Some(Mark::of_case(run, row[at]?)))
        };
        let quiet = |at: usize| marks(at).all(|mark| !mark.falls_short());
        let columns = grid.cases.iter().enumerate().map(|(at, name)| Column { name, quiet: quiet(at) }).collect();
        let (mut rows, mut places) = (Vec::new(), 0..);
        let with_failures = |(name, count)| (name, count, places.by_ref().take(count).filter(|&at| !quiet(at)).count());
        let case_groups = section.case_groups(&grid).into_iter().map(with_failures).collect();
        for (&run, cases) in section.runs.iter().zip(&grid.rows) {
            let cells = cases.iter().map(|&case| Cell::of(run, case, fragments)).collect::<askama::Result<_>>()?;
            let deciding = deciding_case(run).map(|case| case.name.as_str());
            let deciding = grid.cases.iter().position(|&name| Some(name) == deciding).zip(deciding);
            rows.push(Row { run, cells, deciding });
        }
        let scored = section.runs.iter().flat_map(|run| &run.groups).filter(|group| group.score.is_some());
        let groups = group_by(scored, |&group| &group.name).iter().map(|same| same[0].name.as_str()).collect();
        Ok(Self {
            title: section.title(),
            folder: section.summary.map(|it| it.folder.as_str()),
            case_groups,
            bounds: Table::of(&report.bounds, section.problem),
            notes: causes(section.findings.iter().copied().filter(|finding| finding.severity == Severity::Note)),
            columns,
            rows,
            groups,
            limits: wording::all_limits(&section.runs),
            plot: Plot::of(&section.runs),
        })
    }

    fn is_empty(&self) -> bool {
        self.rows.is_empty() && self.bounds.rows.is_empty() && self.notes.is_empty()
    }

    fn has_labels(&self) -> bool {
        self.rows.iter().any(|row| row.run.label.is_some())
    }

    fn has_scores(&self) -> bool {
        self.rows.iter().any(|row| row.run.score.is_some())
    }
}

impl Column<'_> {
    /// The header above it has the folder.
    fn short_name(&self) -> String {
        let name = self.name.rsplit('/').next().unwrap_or(self.name);
        super::screen::fit(name, 28).trim_end().to_owned()
    }
}

impl Row<'_> {
    fn class(&self) -> &'static str {
        self.run.meets_label.map_or("open", |is_met| if is_met { "met" } else { "unmet" })
    }

    fn mark(&self) -> Mark {
        Mark::of_run(self.run)
    }

    fn group(&self, name: &str) -> Option<&GroupResult> {
        self.run.groups.iter().find(|group| group.name == name)
    }

    fn slowest(&self) -> String {
        slowest_case(self.run).map(|case| wording::seconds(case.cpu_ms)).unwrap_or_default()
    }
}

impl Cell {
    fn of(run: &Run, case: Option<&CaseResult>, fragments: &mut Fragments) -> askama::Result<Self> {
        let Some(case) = case.filter(|case| case.verdict != Verdict::Skipped) else {
            return Ok(Self { mark: Verdict::Skipped.into(), usage: String::new(), opens: String::new() });
        };
        let mut opens = Vec::new();
        if let Some(detail) = &case.detail {
            opens.push(fragments.add(Input { detail })?.to_string());
        }
        if case.verdict != Verdict::Accepted || case.hint.is_some() || !case.message.is_empty() {
            opens.push(fragments.add(Evidence { case })?.to_string());
        }
        let how = [(case.cached, ", cached"), (case.rerun_alone, ", rerun alone")];
        let how: String = how.into_iter().filter_map(|(so, how)| so.then_some(how)).collect();
        let points = wording::points(case).map(|points| format!("{points}, ")).unwrap_or_default();
        let usage = format!("{points}{}, {}{how}", wording::seconds(case.cpu_ms), wording::memory(case.memory_kib));
        Ok(Self { mark: Mark::of_case(run, case), usage, opens: opens.join(" ") })
    }
}

impl Page<'_> {
    fn summary(&self) -> String {
        let Report { command, runs, wall_ms, .. } = self.report;
        let (findings, programs) = (wording::finding_counts(self.report), wording::count(runs.len(), "program"));
        let outcome = match (command, &runs[..]) {
            (Workflow::Run, [run]) => format!("{}: {}", Mark::of_run(run), wording::tally(run)),
            (Workflow::Run, _) => format!("{programs}: {}", wording::verdicts(runs.iter().map(Mark::of_run))),
            _ => findings,
        };
        format!("judge {} · {outcome} · {}", format!("{command:?}").to_lowercase(), wording::seconds(*wall_ms))
    }
}

fn gaps_by_case(audit: &Audit) -> Vec<Vec<&Gap>> {
    group_by(audit.gaps.iter().chain(&audit.doubtful_gaps), |&gap| &gap.case)
}

fn share_their_help(like: &[&Finding]) -> bool {
    like.iter().all(|finding| finding.help == like[0].help)
}

/// A message as HTML, with what is between backticks as code.
fn with_code(text: &str) -> String {
    static CODE: LazyLock<Regex> = LazyLock::new(|| Regex::new("`([^`\n]+)`").unwrap());
    let Ok(safe) = askama::filters::escape(text, askama::filters::Html);
    CODE.replace_all(&safe.to_string(), "<code>$1</code>").into_owned()
}
