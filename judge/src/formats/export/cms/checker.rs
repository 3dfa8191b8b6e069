//! `check/checker`. CMS takes one executable file and builds nothing, so any other checker is packed into a script.

use crate::formats::export::adapter::quoted;
use crate::formats::export::{Entry, Writer};
use crate::model::{Bundle, Points, Protocol};
use std::collections::BTreeSet;

const FILE: &str = "check/checker";
const START: &str = include_str!("../../../../templates/export/cms_checker.sh");

impl Writer<'_> {
    pub(super) fn add_task_checker(&mut self) {
        let script = match self.problem.kind.checkers().last() {
            None if self.is_compared_by_target() => return,
            None => self.comparing_checker().files.into_values().next().unwrap_or_default(),
            Some(checker) => {
                let bundle = &self.material.tools[&checker.source];
                // The adapter turns partial points into a wrong answer where they do not count.
                let is_ready = checker.protocol == Protocol::Cms && self.gives_points;
                match executable_of(bundle).filter(|_| is_ready) {
                    Some(executable) => executable,
                    None => self.packed_checker(),
                }
            }
        };
        self.add(FILE, Entry::Script(script));
    }

    /// A script with the checker's files after its end. It unpacks them, and calls them through the adapter.
    fn packed_checker(&mut self) -> Vec<u8> {
        let programs = self.checking_programs();
        let adapter = self.adapter(&programs, self.gives_points);
        let mut files = vec![("adapter.sh".to_owned(), adapter.as_bytes())];
        files.extend(programs[0].1.files.iter().map(|(path, content)| (format!("checker/{path}"), &content[..])));
        let mut script = START.to_owned();
        // A file is found by its distance from the end, which does not depend on the length of the script.
        let mut from_end: usize = files.iter().map(|(_, content)| content.len()).sum();
        for (path, content) in &files {
            script += &format!("unpack {} {from_end} {}\n", quoted(path), content.len());
            from_end -= content.len();
        }
        let args: String = self.shared_args().iter().map(|word| format!(" {}", quoted(word))).collect();
        script += &format!("check {}{args}\nexit\n", self.worth_of_case());
        let mut packed = script.into_bytes();
        files.iter().for_each(|(_, content)| packed.extend_from_slice(content));
        packed
    }

    fn shared_args(&mut self) -> Vec<String> {
        let all: BTreeSet<_> = self.material.cases.iter().map(|case| &case.settings.checker_args).collect();
        if all.len() > 1 {
            self.refuse_problem("a checker's arguments that differ from case to case", "use --format kattis");
        }
        all.first().map(|args| args.to_vec()).unwrap_or_default()
    }

    /// Whether the checker prints the score of a case itself, and not a fraction of it.
    fn prints_whole_scores(&self) -> bool {
        if !self.gives_points || self.problem.scoring.points_are_percent {
            return false;
        }
        let mut results = self.material.submissions.iter().flat_map(|judged| &judged.run.cases);
        self.problem.kind.checkers()[0].protocol == Protocol::Testlib
            || self.problem.conventions.needs_score
            || results.any(|result| matches!(result.points, Some(Points::Score(_))))
    }

    /// The score that counts as 1 on CMS, whose checker is not told which subtask a case is in.
    fn worth_of_case(&mut self) -> f64 {
        if !self.prints_whole_scores() {
            return 1.0;
        }
        let mut worths = Vec::new();
        for subtask in &self.subtasks {
            let sharing_cases = if subtask.is_sum { subtask.cases.len() } else { 1 };
            worths.extend(subtask.worth.filter(|worth| *worth > 0.0).map(|worth| worth / sharing_cases as f64));
        }
        if worths.iter().any(|worth| *worth != worths[0]) {
            let help = "let the checker print a fraction from 0 to 1, with `protocol = \"cms\"`";
            self.refuse_problem("a checker that gives whole scores, where the cases are not all worth the same", help);
        }
        worths.first().copied().unwrap_or(1.0)
    }
}

/// The one file that is the whole program, if it can be started by itself.
fn executable_of(bundle: &Bundle) -> Option<Vec<u8>> {
    let file = |word: &String| bundle.files.get(word.strip_prefix("{dir}/")?);
    match &bundle.run[..] {
        [program] if bundle.language.is_some() || bundle.files.len() == 1 => file(program).cloned(),
        [interpreter, script] if bundle.files.len() == 1 => {
            Some([format!("#!/usr/bin/env {interpreter}\n").as_bytes(), file(script)?].concat())
        }
        _ => None,
    }
}
