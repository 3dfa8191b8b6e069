//! The labelled submissions.

use crate::formats::export::names::{split_extension, unused_name, valid_stem};
use crate::formats::export::{Entry, JudgedSubmission, Writer};
use crate::model::{Bundle, Expectation, Run, Source, Submission, Verdict};
use std::collections::BTreeMap;

impl Writer<'_> {
    pub(super) fn add_submissions(&mut self) {
        let mut entry_points = BTreeMap::new();
        for JudgedSubmission { submission: Submission { source, expectation }, bundle, run } in
            &self.material.submissions
        {
            if self.lacks_driver(source, bundle) {
                self.layout.submission_names.push(None);
                continue;
            }
            let folder =
                if self.is_legacy() { self.legacy_folder(expectation, run) } else { self.folder_for(expectation) };
            let Some(folder) = folder else {
                self.leave_out(&source.path(), "a submission with this result");
                self.layout.submission_names.push(None);
                continue;
            };
            let mut bundle = bundle.clone();
            if let Some(score) = run.score.filter(|_| self.is_legacy() && folder == "partially_accepted") {
                state_score(&mut bundle, score);
            }
            if self.is_legacy() && expectation.requirements.iter().any(|it| it.scope.is_some() || it.message.is_some())
            {
                self.note(&source.path(), "is labelled only by its overall result, as DOMjudge has no other labels");
            }
            let name = self.add_submission(folder, source, &bundle);
            if let Some(entry_point) = entry_point(source, &bundle).filter(|_| self.is_legacy()) {
                entry_points.insert(format!("submissions/{name}/"), serde_json::json!({ "entry_point": entry_point }));
            }
            self.layout.submission_names.push(Some(name));
        }
        if !entry_points.is_empty() {
            self.add("submissions.json", Entry::Bytes(format!("{:#}\n", serde_json::json!(entry_points)).into()));
        }
        if !self.is_legacy() {
            self.add_rules();
        }
    }

    /// The folder follows from the result, since the format's labels are coarser than most.
    fn legacy_folder(&self, expectation: &Expectation, run: &Run) -> Option<&'static str> {
        let passes = |case: &usize| run.cases[*case].verdict == Verdict::Accepted;
        let secret = || self.subtasks.iter().filter(|it| it.folder != "sample");
        let passes_some =
            secret().any(|it| if it.is_sum { it.cases.iter().any(passes) } else { it.cases.iter().all(passes) });
        let mut failures =
            secret().flat_map(|it| &it.cases).map(|&it| run.cases[it].verdict).filter(|it| it.is_failure());
        let labelled = expectation.requirements.iter().flat_map(|it| it.overall.iter().chain(&it.required)).next();
        let verdict = match run.verdict {
            _ if expectation.is_accepted() => Verdict::Accepted,
            Verdict::Skipped => *labelled?,
            _ if passes_some => {
                return (run.score < self.total_worth() || self.total_worth().is_none())
                    .then_some("partially_accepted");
            }
            own => failures.next().unwrap_or(own),
        };
        match verdict {
            Verdict::Accepted => Some("accepted"),
            Verdict::WrongAnswer => Some("wrong_answer"),
            Verdict::TimeLimit => Some("time_limit_exceeded"),
            Verdict::RuntimeError | Verdict::MemoryLimit | Verdict::OutputLimit => Some("run_time_error"),
            _ => None,
        }
    }

    /// Returns its name below `submissions/`.
    fn add_submission(&mut self, folder: &str, source: &Source, bundle: &Bundle) -> String {
        let taken: Vec<_> = self.layout.submission_names.iter().flatten().cloned().collect();
        let is_taken = |name: &str| taken.iter().any(|other| other.eq_ignore_ascii_case(&format!("{folder}/{name}")));
        let (stem, extension) = split_extension(&source.name);
        if let [(own, content)] = Vec::from_iter(&bundle.files)[..] {
            // The name of a file may be that of its class, or one that its toolchain mishandles.
            let is_fixed = bundle.is_in(&["java", "kotlin", "scala"]) || own.starts_with("judge-main");
            let name = unused_name(&format!("{stem}{}", split_extension(own).1), is_taken);
            if !is_fixed || name == *own {
                self.add(format!("submissions/{folder}/{name}"), Entry::Bytes(content.clone()));
                return format!("{folder}/{name}");
            }
        }
        let name = format!("{folder}/{}", unused_name(&valid_stem(&format!("{stem}{extension}")), is_taken));
        if self.is_legacy() && bundle.files.keys().any(|path| path.contains('/')) {
            self.warn(&source.path(), "has files in subfolders, which DOMjudge does not submit");
        }
        self.add_files(&format!("submissions/{name}"), bundle);
        name
    }
}

/// The file or class that starts a program of several files.
pub(super) fn entry_point<'a>(source: &'a Source, bundle: &'a Bundle) -> Option<&'a str> {
    let main = bundle.main.as_deref().filter(|_| bundle.files.len() > 1)?;
    if bundle.is_in(&["java"]) {
        source.entry.as_deref().or(Some(split_extension(main).0))
    } else if bundle.is_in(&["kotlin", "scala"]) {
        source.entry.as_deref()
    } else {
        Some(main)
    }
}

/// DOMjudge does not know the folder `partially_accepted`, but it checks a score that a comment states.
fn state_score(bundle: &mut Bundle, score: f64) {
    let comment = match bundle.language.as_deref() {
        Some("python" | "pypy" | "python2" | "bash" | "ruby") => "#",
        Some("c" | "cpp" | "java" | "kotlin" | "scala" | "rust" | "go" | "javascript" | "csharp") => "//",
        _ => return,
    };
    let main = bundle.main.as_ref().and_then(|main| bundle.files.get_mut(main));
    if let Some(code) = main.filter(|code| memchr::memmem::find(code, b"@EXPECTED_SCORE@").is_none()) {
        code.extend(format!("\n{comment} @EXPECTED_SCORE@: {score}\n").bytes());
    }
}
