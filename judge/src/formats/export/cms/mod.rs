//! A task as the `italy_yaml` loader of CMS reads it.

mod checker;
mod scores;

use super::names::{split_extension, unused_name};
use super::{Entry, JudgedSubmission, Writer, Yaml};
use crate::formats::statements::language_name;
use crate::formats::yaml::{self, Node};
use crate::formats::{is_pdf, language_code, manifest_in, sample_file, shown_sample, task, title_in};
use crate::model::{Code, Data, Format, GRADER, Statement, Verdict};
use scores::Scores;
use std::collections::{BTreeMap, HashMap};

/// The stems that have a meaning in `sol/`.
const RESERVED: [&str; 4] = ["solution", "soluzione", GRADER, "stub"];

impl Writer<'_> {
    pub(super) fn add_task(&mut self) {
        if !self.problem.kind.checks_output_files() {
            let help = "communication tasks are not written; use --format kattis";
            return self.refuse_problem("an interactor or several passes", help);
        }
        if self.material.cases.iter().any(|case| !case.settings.args.is_empty() || !case.settings.files.is_empty()) {
            self.refuse_problem("arguments or files for a submission", "use --format kattis");
        }
        self.refuse_language_limits();
        let numbers = self.add_numbered_cases();
        self.add_task_checker();
        self.add_solutions();
        self.attach_own_folders();
        self.attach_samples();
        let own_keys = self.keys_of_source();
        let stated_language = own_keys.as_ref().and_then(|keys| keys.get("primary_language")?.text().ok());
        let language = self.add_pdfs(stated_language);
        let scores = self.scores(&numbers);
        self.add_task_manifest(language, &scores, own_keys.as_ref());
    }

    /// Returns the number of each case. One that is listed in several subtasks is written once.
    fn add_numbered_cases(&mut self) -> Vec<usize> {
        let (mut by_name, mut numbers) = (HashMap::new(), Vec::new());
        for (index, case) in self.material.cases.iter().enumerate() {
            let name = case.original_name();
            // The cases of a task keep their numbers, which its other keys may use.
            let own_number = name.parse().ok().filter(|_| self.problem.format == Format::Task);
            let next = own_number.unwrap_or(by_name.len());
            let number = *by_name.entry(name).or_insert(next);
            let answer = self.answer_of(case);
            self.add(task::input_path(number), Entry::of_case(&case.input));
            self.add(task::output_path(number), answer);
            self.layout.case_names[index].push(task::case_name(number));
            numbers.push(number);
        }
        numbers
    }

    /// Contestants get what the statement shows, since the jury's answer may be a secret of the checker.
    fn attach_samples(&mut self) {
        let problem = self.problem;
        // The author of a task has chosen its attachments already.
        if problem.format == Format::Task {
            return;
        }
        let names_for =
            |number: usize| ["input", "output"].map(|stem| format!("{}/{stem}{number}.txt", task::ATTACHMENTS));
        for case in self.material.cases.iter().filter(|case| case.is_sample) {
            let is_free = |names: &[String; 2]| names.iter().all(|name| !self.layout.files.contains_key(name));
            let names = (0..).map(names_for).find(is_free).expect("only so many names are taken");
            let downloads = ["in.download", "ans.download"].map(|end| sample_file(problem, case, end).map(Data::File));
            for ((name, download), shown) in names.into_iter().zip(downloads).zip(shown_sample(problem, case)) {
                if let Some(data) = download.or(shown) {
                    self.add(name, Entry::of_case(&data));
                }
            }
        }
    }

    /// CMS imports none of them, but they let `verify` check the task.
    fn add_solutions(&mut self) {
        for judged in &self.material.submissions {
            let name = self.add_solution(judged);
            self.layout.submission_names.push(name);
        }
    }

    /// Returns its name in `sol/`, unless it is left out.
    fn add_solution(&mut self, JudgedSubmission { submission, bundle, run }: &JudgedSubmission<'_>) -> Option<String> {
        let source = &submission.source;
        if self.lacks_driver(source, bundle) {
            return None;
        }
        if bundle.files.len() != 1 || bundle.language.is_none() || run.verdict == Verdict::CompileError {
            self.note(&source.path(), "is left out, because a solution of a task is one file that compiles");
            return None;
        }
        let (file, content) = bundle.files.first_key_value()?;
        let (stem, extension) = (split_extension(&source.name).0, split_extension(file).1);
        let is_reference = self.problem.programs.reference.as_ref().is_some_and(|it| it.origin == source.origin);
        let is_taken = |name: &str| {
            RESERVED.contains(&split_extension(name).0) || self.layout.files.contains_key(&format!("sol/{name}"))
        };
        let name = if is_reference {
            format!("solution{extension}")
        } else {
            unused_name(&format!("{stem}{extension}"), is_taken)
        };
        self.add(format!("sol/{name}"), Entry::Bytes(content.clone()));
        Some(name)
    }

    /// Returns the language of the main statement.
    fn add_pdfs(&mut self, stated_language: Option<&str>) -> Option<String> {
        let (problem, mut pdfs) = (self.problem, BTreeMap::new());
        pdfs.extend(self.material.printed.iter().map(|(code, pdf)| (code.clone(), Entry::Bytes(pdf.clone()))));
        let language_of = |statement: &Statement| language_code(statement.language.as_deref());
        for statement in problem.metadata.statements.iter().filter(|statement| is_pdf(&statement.path)) {
            pdfs.insert(language_of(statement), Entry::Copy(statement.path.clone()));
        }
        for statement in problem.metadata.statements.iter().filter(|it| !pdfs.contains_key(&language_of(it))) {
            self.leave_out(&statement.path, "a statement that is neither a PDF nor Markdown");
        }
        let preferred = stated_language.into_iter().chain(["en"]).map(str::to_owned);
        let mut candidates = preferred.chain(pdfs.keys().cloned());
        let is_usable = |code: &String| pdfs.contains_key(code) && (pdfs.len() == 1 || language_name(code).is_some());
        let Some(main) = candidates.find(is_usable) else {
            let finding = problem.finding(Code::NotRendered, &problem.paths.root, "has no statement that CMS can show");
            self.report(finding.with_help("write it in Markdown, add a PDF, or import it with --no-statement"));
            return None;
        };
        let is_only_one = pdfs.len() == 1;
        for (code, pdf) in pdfs {
            match if is_only_one { Some("statement") } else { language_name(&code) } {
                Some(stem) => self.add(format!("statement/{stem}.pdf"), pdf),
                None => self
                    .warn(&problem.paths.root, format!("loses its statement in `{code}`, for which CMS has no name")),
            }
        }
        Some(main)
    }

    /// The source's own `task.yaml`, if it is a task.
    fn keys_of_source(&self) -> Option<Node> {
        let manifest = manifest_in(&self.problem.paths.root).filter(|_| self.problem.format == Format::Task)?;
        yaml::read(&manifest, &BTreeMap::new()).ok()
    }

    fn add_task_manifest(&mut self, language: Option<String>, scores: &Scores, own_keys: Option<&Node>) {
        let (problem, id) = (self.problem, self.material.id);
        let title = title_in(problem, language.as_deref().unwrap_or("en")).unwrap_or(&problem.name);
        let mut manifest = Yaml::default()
            .with("name", id)
            .with("title", title)
            .with_some("primary_language", language)
            .with("time_limit", self.time_limit().as_secs_f64())
            .with("memory_limit", self.in_mebibytes("memory", problem.memory_limit))
            .with("infile", problem.io.input.as_deref().unwrap_or_default())
            .with("outfile", problem.io.output.as_deref().unwrap_or_default());
        manifest.0 += &scores.keys.0;
        let has_fractions = self.gives_points
            || self.subtasks.iter().any(|it| it.is_sum || it.worth.is_some_and(|it| it.fract() != 0.0));
        // `max_subtask` would let a contestant collect the cases of a split subtask from several submissions.
        let score_mode = if scores.has_split_subtask { "max" } else { "max_subtask" };
        let defaults = [
            ("score_mode", score_mode.into()),
            ("score_precision", serde_json::json!(if has_fractions { 2 } else { 0 })),
            ("token_mode", "disabled".into()),
            ("public_testcases", "all".into()),
        ];
        for key in yaml::words_of(&[task::KEYS_FOR_CMS]) {
            match (own_keys.and_then(|keys| keys.get(key)), defaults.iter().find(|(name, _)| *name == key)) {
                (Some(own), _) => manifest.0 += &format!("{key}:\n{}", textwrap::indent(&own.to_text(), "  ")),
                (None, Some((_, value))) => manifest = manifest.with(key, value),
                (None, None) => {}
            }
        }
        self.add_yaml(task::FILE, manifest);
    }
}
