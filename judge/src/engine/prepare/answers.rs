//! The answers that a problem lacks, or all of them when the user names a program to trust.

use super::{Error, Preparation, trusted_terms};
use crate::engine::ProblemContext;
use crate::exec::cache::Key;
use crate::model::{CaseResult, Data, Event, Finding, Problem, Severity, Source};
use std::path::PathBuf;
use std::sync::Arc;

impl Preparation<'_> {
    pub fn compute_answers(&self, problem: &mut Problem) -> Result<(), Error> {
        let wanted = |index: &usize| self.against.is_some() || problem.cases[*index].answer.is_none();
        let wanted: Vec<_> = (0..problem.cases.len()).filter(wanted).collect();
        // An interactor with no checker behind it needs no answer.
        let needs_none = wanted.is_empty() || problem.interactor.is_some() && problem.checkers.is_empty();
        if let Some(against) = self.against.filter(|_| needs_none && !wanted.is_empty()) {
            let message = format!("the interactor decides, so {} has no answers to give; drop --against", against.name);
            return Err(Error::Program { path: against.path(), message });
        }
        let Some(source) = self.against.or(problem.reference.as_ref()).filter(|_| !needs_none) else { return Ok(()) };
        if problem.passes.is_some() {
            let case = &problem.cases[wanted[0]].name;
            let message = format!("{case} needs an answer file: none can be computed for a multi-pass problem");
            return Err(Error::Program { path: problem.shown(&problem.data), message });
        }
        let source = Arc::new(source.clone());
        let answers = self.solve(problem, &source, &wanted)?;
        for (index, answer) in wanted.into_iter().zip(answers) {
            let case = &mut problem.cases[index];
            (case.answer, case.answered_by) = (None, None);
            match answer {
                Ok(path) => (case.answer, case.answered_by) = (Some(Data::File(path)), Some(source.clone())),
                Err(CaseResult { verdict, message, .. }) => {
                    let message = format!("{} gives no answer to {}: {verdict}, {message}", source.name, case.name);
                    let path = problem.shown(&source.path());
                    problem.findings.push(Finding::new(Severity::Warning, "no-answer", &problem.name, &path, message));
                }
            }
        }
        Ok(())
    }

    fn solve(
        &self,
        problem: &Problem,
        source: &Source,
        cases: &[usize],
    ) -> Result<Vec<Result<PathBuf, CaseResult>>, Error> {
        let at_fault = |message| Error::Program { path: problem.shown(&source.path()), message };
        self.engine.observe(Event::Status(format!("computing answers with {}", source.name)));
        let context = ProblemContext::new(self.engine, problem, self.raw);
        let case_judge = context.case_judge()?.map_err(|why| at_fault(why.to_string()))?;
        let program = self.engine.build_solution(source, problem, false)?;
        let program = program
            .map_err(|why| at_fault(format!("{}, which gives the answers, cannot be built: {why}", source.name)))?;
        let interactor = case_judge.interactor.as_ref().map(|it| (it.program.digest, it.protocol));
        let reading = (&problem.input_file, &problem.output_file, problem.crlf_is_normal, self.raw);
        // A program that the user names is run afresh, like the one that is judged.
        let key = self.against.is_none().then(|| Key::new("answer").value(&(program.digest, interactor, reading)));
        self.engine.each(cases.len(), |at| {
            let key = key
                .clone()
                .map(|key| context.digest(cases[at]).map(|case| key.bytes(case.as_bytes()).digest()))
                .transpose()?;
            if let Some(path) = key.map(|key| self.recall(&key)).transpose()?.flatten() {
                return Ok(Ok(path));
            }
            match self
                .engine
                .sharing(|| case_judge.solve(&program, &problem.cases[cases[at]], trusted_terms(problem)))?
            {
                Ok(output) => Ok(Ok(self.keep(key.as_ref(), output)?)),
                Err(failure) => Ok(Err(failure)),
            }
        })
    }
}
