//! Plans all that `verify` observes about a problem's input spec.

use super::boundary::{Disagreement, Prober};
use super::coverage::{self, Coverage};
use super::inspection::{Inspection, valid_cases};
use crate::engine::{ProblemContext, Queue};
use crate::inputs::Spec;
use crate::model::Validator;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SpecObservations {
    /// Each group of the spec, with its line.
    pub groups: Vec<(String, usize)>,
    /// Empty if `-t` left out cases.
    pub coverage: Vec<Coverage>,
    /// By constraint: its line, and an input that breaks it and that the programs accept.
    pub lax: Vec<(usize, Option<Disagreement>)>,
    /// By unreached bound: its text, and an input at it that a program refuses.
    pub strict_at: Vec<(String, Option<Disagreement>)>,
    pub strict_inside: Option<Disagreement>,
}

impl SpecObservations {
    pub fn plan<'q>(
        &'q mut self,
        (context, spec): (&'q ProblemContext<'q>, &'q Spec),
        inspections: &[Result<Inspection, String>],
        queue: &mut Queue<'q>,
    ) {
        let problem = context.problem;
        self.groups.clone_from(&spec.groups);
        let valid = valid_cases(inspections).map(|(case, inspection)| (case, &inspection.closest));
        let all = coverage::measure(problem, spec, &Vec::from_iter(valid));
        let unreached = all.iter().filter(|it| it.result.group.is_empty() && !it.result.reached);
        let (ids, texts): (Vec<_>, Vec<_>) =
            unreached.map(|it| ((it.id, it.distance), it.result.bound.clone())).unzip();
        self.coverage = if problem.has_all_cases() { all } else { Vec::new() };
        for Coverage { result, id, example, remedy, .. } in self.coverage.iter_mut().filter(|it| !it.result.reached) {
            queue.add_task(remedy, || coverage::remedy(context, spec, &result.group, *id, *example));
        }

        let is_built = |it: &Validator| context.build_tool(&it.source).is_ok_and(|build| build.is_ok());
        if problem.programs.validators.is_empty() || !problem.programs.validators.iter().all(is_built) {
            return;
        }
        let prober = Arc::new(Prober::new(context, spec, ids));
        if problem.programs.validators_stand_alone() {
            self.lax = prober.spec.constraints.iter().map(|it| (it.line, None)).collect();
        }
        for (at, (_, output)) in self.lax.iter_mut().enumerate() {
            let prober = Arc::clone(&prober);
            queue.add_task(output, move || prober.lax(&prober.spec.constraints[at]));
        }
        self.strict_at = texts.into_iter().map(|text| (text, None)).collect();
        for (at, (_, output)) in self.strict_at.iter_mut().enumerate() {
            let prober = Arc::clone(&prober);
            queue.add_task(output, move || prober.strict_at(prober.unreached[at].0));
        }
        queue.add_task(&mut self.strict_inside, move || prober.strict_inside());
    }
}
