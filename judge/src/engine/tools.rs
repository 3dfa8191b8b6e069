//! Runs a problem's reference, checkers and grader.

use super::keys::{CaseKey, judging_key};
use super::{ProblemContext, Reuse};
use crate::error::{Error, IoContext};
use crate::exec::cache::{Digest, Stamp};
use crate::exec::compile::{Build, Program};
use crate::exec::process::{Folder, Launch};
use crate::judging::case::{Content, Execution, Normalize, RunLimits, Solution, classify, data_size};
use crate::judging::checker::CheckResult;
use crate::judging::compare::{clip, visible};
use crate::judging::scoring::grade;
use crate::model::{ANSWER, CaseResult, Data, Limits, Role, Run, Source, TestCase, TimeLimit, Verdict, show_size};
use std::collections::BTreeMap;
use std::fs::File;

/// By extension.
pub type CaseFiles = BTreeMap<String, Content>;

impl ProblemContext<'_> {
    /// The output of a trusted solution, to use as the answer to a case. The inner error says how it failed.
    pub fn answer(
        &self,
        trusted: &Program,
        case: &TestCase,
        time_limit: TimeLimit,
        reuse: Reuse,
    ) -> Result<Result<Content, CaseResult>, Error> {
        let (judge, limits) = (self.solver()?, self.trusted_limits(trusted, time_limit));
        let solve = || Ok(self.answer_within(trusted, case, limits)?.map(|solution| solution.output));
        if reuse == Reuse::Fresh {
            return solve();
        }
        let case_key = CaseKey::of(case)?;
        let key = judging_key("answer files", &judge).value(&(trusted.digest, case_key.digest)).digest();
        let is_current = || case_key.is_current(case) && trusted.is_unchanged() && judge.checkers.are_unchanged();
        let files = self.through_cache(&key, || Ok(solve()?.map(|it| [(ANSWER.into(), it)].into())), is_current)?;
        Ok(files.map(|mut files| files.remove(ANSWER).expect("the one file of the entry")))
    }

    /// The case with the reference's answer, if it has none and the reference gives one.
    pub fn with_answer(&self, case: &TestCase) -> Result<TestCase, Error> {
        let reference = self.problem.programs.reference.as_ref();
        let (mut case, can_compute) = (case.clone(), self.problem.kind.checks_output_files());
        if let Some(reference) = reference.filter(|_| case.answer.is_none() && can_compute)
            && let Ok(program) = self.build_solution(reference)?
            && let Ok(output) = self.answer(&program, &case, self.problem.time_limit, Reuse::Cached)?
        {
            case.answer = Some(Data::File(self.engine.save(output)?));
        }
        Ok(case)
    }

    /// Like `answer`, with a time limit of the caller's, and never from the cache.
    pub fn answer_within(
        &self,
        trusted: &Program,
        case: &TestCase,
        limits: Limits,
    ) -> Result<Result<Solution, CaseResult>, Error> {
        let judge = self.solver()?;
        self.engine.run_shared(|| judge.solve(trusted, case, limits))
    }

    /// All that the reference and the interactor say on a case, as in an `.interaction` file. The inner error says why
    /// there is no such record.
    pub fn transcript(
        &self,
        case: &TestCase,
        limits: Limits,
        max_bytes: usize,
    ) -> Result<Result<Vec<String>, String>, Error> {
        let reference = self.problem.programs.reference.as_ref().filter(|_| self.problem.kind.max_passes().is_none());
        let Some(source) = reference else {
            return Ok(Err("it needs an .interaction file, or a reference and a single pass".into()));
        };
        let Ok(program) = self.build_solution(source)? else {
            return Ok(Err(format!("{} cannot be built", source.name)));
        };
        let (judge, limits) = (self.case_judge()?, self.trusted_limits(&program, TimeLimit::Fixed(limits.time)));
        let in_full = RunLimits { in_full: Some(max_bytes), ..RunLimits::quick(limits) };
        let measurement = self.engine.run_shared(|| judge.measure(&program, case, in_full, true))?;
        let CaseResult { verdict, detail, .. } = classify(&measurement, limits);
        Ok(match detail.and_then(|detail| detail.transcript) {
            _ if verdict.is_failure() => Err(format!("{} gets {verdict}", source.name)),
            Some(it) if !it.clipped => Ok(it.lines.iter().map(|line| line.trim_end().replacen(' ', "", 1)).collect()),
            _ => Err(format!("its transcript is larger than {}", show_size(max_bytes as u64))),
        })
    }

    /// Why the checker does not accept a case's computed answer as an output.
    pub fn answer_fault(&self, case: &TestCase) -> Result<Option<String>, Error> {
        let Some(answer) = case.answer.as_ref().filter(|_| !self.problem.kind.is_compared()) else { return Ok(None) };
        let rejection = self.check(case, answer)?.filter(|result| result.verdict.is_failure());
        Ok(rejection.map(|it| {
            format!("fails on {}: {}, {}", case.name, it.verdict, it.message).trim_end_matches([',', ' ']).into()
        }))
    }

    /// A checker that was only found by its name may be another problem's, so it must accept the answers of the first cases.
    pub fn check_found_checker(&self) -> Result<(), Error> {
        const MAX_CASES: usize = 20;
        let is_found = self.problem.programs.found.contains(&Role::Checker);
        let Some(checker) = self.problem.kind.final_checker().filter(|_| is_found) else { return Ok(()) };
        let has_answer = |case: &&TestCase| case.answer.as_ref().and_then(data_size).is_some_and(|size| size > 1);
        for case in self.problem.cases.iter().filter(has_answer).take(MAX_CASES) {
            if let Some(fault) = self.answer_fault(case)? {
                let help = "correct the checker or that answer; if it is not this problem's checker, rename it or add --compare tokens";
                let message =
                    format!("{} is taken as the checker, but the expected output itself {fault}\n{help}", checker.name);
                return Err(Error::Program { path: checker.path(), message });
            }
        }
        Ok(())
    }

    /// A trusted solution may be a slow one, so it gets much more than a submission.
    /// `time_limit` is `Derived` only until the limit is known.
    pub fn trusted_limits(&self, trusted: &Program, time_limit: TimeLimit) -> Limits {
        let (TimeLimit::Fixed(general) | TimeLimit::Derived { fallback: general }) = time_limit;
        let own = self.limits_in(trusted.language.as_ref(), self.problem.limits(general));
        let time = if time_limit.is_derived() { TimeLimit::MAX_TIMED_RUN } else { Limits::TOOL.time.max(own.time * 5) };
        Limits { time, memory: own.memory.max(Limits::TOOL.memory), output: own.output.max(Limits::TOOL.output) }
    }

    /// Checks a stored output, through the cache. `None` if this kind of problem cannot, or a checker is not built.
    pub fn check(&self, case: &TestCase, output: &Data) -> Result<Option<CheckResult>, Error> {
        if !self.problem.kind.checks_output_files() || self.build_checkers()?.is_err() {
            return Ok(None);
        }
        let (stamp, case_key) = (Stamp::of(output.path()), CaseKey::of(case)?);
        let (judge, content) = (self.case_judge()?, Content::open(output, Normalize::Nothing)?.0);
        let key = judging_key("check", &judge).bytes(case_key.digest.as_bytes());
        let key = key.content(content).context(|| "read an output".into())?.digest();
        if let Some(cached) = self.engine.read_cached(&key) {
            return Ok(Some(cached));
        }
        let result = self.check_afresh(case, output)?;
        let is_current =
            Stamp::of(output.path()) == stamp && case_key.is_current(case) && judge.checkers.are_unchanged();
        if result.verdict != Verdict::JudgeError && is_current {
            self.engine.write_cached(&key, &result);
        }
        Ok(Some(result))
    }

    /// Like `check`, but never through the cache, and only for a problem that `Kind::checks_output_files`.
    pub fn check_afresh(&self, case: &TestCase, output: &Data) -> Result<CheckResult, Error> {
        let judge = self.case_judge()?;
        self.engine.run_shared(|| judge.check_output(case, output))
    }

    /// Sets a run's verdict, score and groups from its cases.
    pub fn grade(&self, run: &mut Run) -> Result<(), Error> {
        grade(&self.problem.scoring, run, &|args, input| self.run_grader(args, input));
        self.engine.check_cancelled()
    }

    /// A `RunGrader`. It reports an interruption as a failure, so call `Engine::check_cancelled` afterwards.
    pub fn run_grader(&self, args: &[String], input: &str) -> Result<String, String> {
        let grader = self.problem.scoring.grader.as_ref().ok_or("there is no grader")?;
        let mut input = Content::of_bytes(input.as_bytes());
        let run = |build| self.tool_output((grader, build), args, Limits::TOOL, &mut input, |_| {});
        let output = self.build_tool(grader).and_then(run);
        let bytes = output.map_err(|error| error.to_string())??.bytes(4096).map_err(|error| error.to_string())?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// `collect` reads the files that the tool has written. The inner error says how it failed.
    pub(super) fn tool_output(
        &self,
        (source, build): (&Source, Build),
        args: &[String],
        limits: Limits,
        input: &mut Content,
        collect: impl FnOnce(&Folder),
    ) -> Result<Result<Content, String>, Error> {
        let tool = match build {
            Ok(tool) => tool,
            Err(why) => return Ok(Err(format!("{} cannot be built: {why}", source.name))),
        };
        let launch = |_: &Folder| Ok(tool.launch(args, limits));
        let run = self.execute(&tool, input, launch, collect)?;
        let Some(failure) = run.tool_failure(&tool, limits) else { return Ok(Ok(run.output)) };
        let stderr = last_line(&run.stderr(&tool)).filter(|line| !failure.contains(line));
        let stderr = stderr.map(|line| format!(": {line}")).unwrap_or_default();
        Ok(Err(format!("`{}` failed: {failure}{stderr}", source.command(args))))
    }

    /// `prepare` adds files to the working folder, and says how to start the tool. `collect` reads the files that the tool
    /// has written.
    pub(super) fn execute(
        &self,
        tool: &Program,
        input: &mut Content,
        prepare: impl FnOnce(&Folder) -> Result<Launch, Error>,
        collect: impl FnOnce(&Folder),
    ) -> Result<Execution, Error> {
        self.engine.run_shared(|| {
            let worker = self.engine.runner.worker()?;
            let folder = worker.folder()?;
            tool.copy_files_into(&folder, &[])?;
            let run = Execution::run(&worker, prepare(&folder)?, &folder, input)?;
            collect(&folder);
            tool.check_intact().map(|()| run)
        })
    }

    /// `is_current` says whether all that the key stands for was still the same when `make` ran.
    pub(super) fn through_cache<E>(
        &self,
        key: &Digest,
        make: impl FnOnce() -> Result<Result<CaseFiles, E>, Error>,
        is_current: impl FnOnce() -> bool,
    ) -> Result<Result<CaseFiles, E>, Error> {
        let entry = match self.engine.cache.get(key) {
            Some(entry) => entry,
            None => match make()? {
                Ok(mut made) if is_current() => self.engine.cache.publish(key, |folder| {
                    made.iter_mut().try_for_each(|(name, file)| file.copy_to(&mut File::create(folder.join(name))?))
                })?,
                other => return Ok(other),
            },
        };
        let mut files = CaseFiles::new();
        for file in entry.files.read_dir().context(|| "read the cache".into())?.flatten() {
            let content = Content::open(&Data::File(file.path()), Normalize::Nothing)?.0;
            files.insert(file.file_name().to_string_lossy().into_owned(), content);
        }
        Ok(Ok(files))
    }
}

/// The last line that is not blank, made safe to print.
pub(super) fn last_line(text: &str) -> Option<String> {
    text.lines().rfind(|line| !line.trim().is_empty()).map(|line| clip(&visible(line.trim().as_bytes()), 300))
}
