//! Compares one statement with one spec, and keeps the differences that there is enough evidence for.
//!
//! A *rival* of a promise is a constraint of the spec about the same thing. It shows that the promise was read for the
//! right value. A promise with no rival needs the support of the cases instead.

use super::subtasks::Subtask;
use super::survey::{Obstacle, Survey, ValidCases};
use super::{Difference, DifferenceKind};
use crate::commands::verify::boundary::rejection;
use crate::commands::verify::coverage::{self, Coverage};
use crate::error::Error;
use crate::inputs::probe::{bounds, witnesses};
use crate::inputs::statement::{Document, Promise, Row, Unread, are_rivals, follows, narrower, promises, reading};
use crate::inputs::{Constraint, Spec, quoted, validate};
use serde::{Deserialize, Serialize};
use std::slice;

/// Which facts of a statement are compared.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trust {
    Everything,
    /// The cases cannot support a promise, so only the formulas that have a rival count.
    Formulas,
    /// Of those, only chains such as `1 <= n <= 100`, since a condition in another language would go unnoticed.
    Chains,
}

pub struct Comparison<'a> {
    /// It can evaluate the promises too. A drafted one has no constraints.
    spec: Spec,
    is_drafted: bool,
    promises: Vec<Promise>,
    unread: Vec<Unread>,
    rows: &'a [(Row, Subtask)],
    /// By row: whether all of it was understood.
    complete_rows: Vec<bool>,
    valid: &'a ValidCases<'a>,
    trust: Trust,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Compared {
    pub differences: Vec<Difference>,
    pub coverage: Vec<Coverage>,
}

/// The whole problem, or one subtask.
struct Part<'a> {
    subtask: Option<usize>,
    /// Without the groups that do not apply.
    spec: Spec,
    /// The constraints that the spec has for this part, without those that a subtask inherits.
    own: Vec<Constraint>,
    promises: Vec<&'a Promise>,
}

/// How the cases of a part stand to a promise.
struct Support {
    breaking: Vec<usize>,
    /// A sample breaks it, and whoever wrote the statement has surely looked at those.
    is_contradicted: bool,
    is_kept_by_most: bool,
}

impl<'a> Comparison<'a> {
    pub fn new(
        spec: &Spec,
        document: &Document,
        rows: &'a [(Row, Subtask)],
        valid: &'a ValidCases<'a>,
        trust: Trust,
    ) -> Self {
        let reading = reading(document, spec);
        let mut facts: Vec<_> = reading.facts.iter().cloned().map(|fact| (None, fact)).collect();
        facts.retain(|(_, fact)| match trust {
            Trust::Everything => true,
            Trust::Formulas => fact.is_explicit,
            Trust::Chains => fact.is_explicit && fact.citation.words.matches(['<', '>']).count() > 1,
        });
        let mut complete_rows = Vec::new();
        for (index, (row, _)) in rows.iter().enumerate() {
            let own = row.read(spec, &reading.facts);
            facts.extend(own.facts.into_iter().map(|fact| (Some(index), fact)));
            complete_rows.push(own.is_complete);
        }
        let (spec, promises) = promises(spec, facts);
        let is_drafted = valid.set.context.problem.programs.spec.is_none();
        Self { spec, is_drafted, promises, unread: reading.unread, rows, complete_rows, valid, trust }
    }

    pub fn run(&self) -> Result<Result<Compared, Obstacle>, Error> {
        let parts: Vec<_> =
            [None].into_iter().chain((0..self.rows.len()).map(Some)).map(|row| self.part(row)).collect();
        // The valid cases keep whatever follows from the spec, so they are seldom read again for a problem that has one.
        let open = parts.iter().flat_map(|part| part.promises.iter().flat_map(|promise| promise.beyond(&part.spec)));
        let open = self.spec_of(open);
        let survey = match open.constraints.is_empty() {
            true => Survey::new(),
            false => match self.valid.survey(&open)? {
                Ok(survey) => survey,
                Err(obstacle) if self.is_drafted => return Ok(Err(obstacle)),
                Err(_) => Survey::new(),
            },
        };
        let mut differences = Vec::new();
        for part in &parts {
            let mut found = self.narrower_constraints(part, &survey);
            for promise in &part.promises {
                found.extend(self.check(part, promise, &survey)?);
            }
            // One sentence gives one finding, however many links of its chain differ.
            for difference in found {
                let is_same = |other: &Difference| (other.line, &other.words) == (difference.line, &difference.words);
                match differences.iter().position(is_same) {
                    None => differences.push(difference),
                    Some(at) if difference.is_certain && !differences[at].is_certain => differences[at] = difference,
                    Some(_) => {}
                }
            }
        }
        let coverage = if self.is_drafted { self.coverage(&survey) } else { Vec::new() };
        Ok(Ok(Compared { differences, coverage }))
    }

    fn part(&self, subtask: Option<usize>) -> Part<'_> {
        let cases = &self.valid.set.context.problem.cases;
        let own_cases = self.cases_of(subtask).unwrap_or_default();
        let mut groups = own_cases.first().map(|&first| cases[first].settings.groups.clone()).unwrap_or_default();
        groups.retain(|group| own_cases.iter().all(|&case| cases[case].settings.groups.contains(group)));
        let is_own = |promise: &&Promise| {
            promise.subtask == subtask && (subtask.is_some() || !promise.may_be_misplaced(&self.spec, &self.promises))
        };
        let spec = self.spec.select(&groups);
        let name = subtask.map(|index| self.rows[index].1.name.as_str());
        let group_name = |constraint: &Constraint| spec.groups[constraint.group?].0.rsplit('/').next();
        let own = spec.constraints.iter().filter(|constraint| group_name(constraint) == name).cloned().collect();
        Part { subtask, spec, own, promises: self.promises.iter().filter(is_own).collect() }
    }

    fn cases_of(&self, subtask: Option<usize>) -> Option<&[usize]> {
        subtask.map(|index| &self.rows[index].1.cases[..])
    }

    fn spec_of<'c>(&self, constraints: impl IntoIterator<Item = &'c Constraint>) -> Spec {
        Spec { constraints: constraints.into_iter().cloned().collect(), ..self.spec.clone() }
    }

    fn support(&self, promise: &Promise, survey: &Survey) -> Support {
        let is_bound_by_it = |case: &usize| self.cases_of(promise.subtask).is_none_or(|cases| cases.contains(case));
        let cases: Vec<_> = survey.keys().copied().filter(is_bound_by_it).collect();
        let breaks = |case: &usize| promise.constraints.iter().any(|own| survey[case].broken.contains(&own.id));
        let breaking: Vec<_> = cases.iter().copied().filter(breaks).collect();
        Support {
            is_contradicted: promise.subtask.is_none() && breaking.iter().any(|&case| self.valid.is_sample(case)),
            is_kept_by_most: !cases.is_empty() && 2 * breaking.len() <= cases.len(),
            breaking,
        }
    }

    /// Whether a sentence that was not understood may qualify the promise.
    fn is_in_doubt(&self, promise: &Promise) -> bool {
        self.unread.iter().flat_map(|unread| &unread.names).any(|name| promise.fact.mentions(name))
    }

    /// Where the spec forbids an input that the statement allows. The reader may have missed a sentence, so this looks
    /// only at the constraints that are rivals, or that a fully understood row leaves out.
    fn narrower_constraints(&self, part: &Part<'_>, survey: &Survey) -> Vec<Difference> {
        let says_all = |promise: &&Promise| {
            let is_firm = !promise.is_vague() && !self.is_in_doubt(promise);
            promise.fact.is_explicit || (is_firm && !self.support(promise, survey).is_contradicted)
        };
        let complete_row = part.subtask.filter(|&row| self.complete_rows[row]).map(|row| &self.rows[row].0.citation);
        let citation = |constraint: &Constraint| {
            let rival = part.promises.iter().copied().filter(says_all).find(|promise| promise.rivals(constraint));
            rival.map(|promise| &promise.fact.citation).or(complete_row)
        };
        let replaced: Vec<_> = part.own.iter().filter(|constraint| citation(constraint).is_some()).collect();
        let general = self.promises.iter().filter(|promise| part.subtask.is_some() && promise.subtask.is_none());
        let promises: Vec<_> = part.promises.iter().copied().chain(general).collect();
        let found = narrower(&part.spec, &replaced, &promises).into_iter().filter_map(|(constraint, witness)| {
            Some(Difference::new(citation(constraint)?, DifferenceKind::SpecAllowsLess { fault: witness.fault }, true))
        });
        found.collect()
    }

    /// Whether an input that counts as valid can break the promise.
    fn check(&self, part: &Part<'_>, promise: &Promise, survey: &Survey) -> Result<Option<Difference>, Error> {
        let support = self.support(promise, survey);
        if promise.fact.is_explicit || !support.is_contradicted {
            for constraint in promise.beyond(&part.spec) {
                let Some(rival) = part.own.iter().find(|own| are_rivals(own, constraint)) else { continue };
                if let Some(witness) = witnesses(&part.spec, constraint).into_iter().next() {
                    let kind = DifferenceKind::SpecAllowsMore { constraint: rival.describe(), fault: witness.fault };
                    return Ok(Some(Difference::new(&promise.fact.citation, kind, true)));
                }
            }
        }
        if self.trust != Trust::Everything || support.is_contradicted {
            Ok(None)
        } else if !support.breaking.is_empty() {
            self.broken(part, promise, support, survey)
        } else if support.is_kept_by_most {
            self.unchecked(part, promise, survey)
        } else {
            Ok(None)
        }
    }

    fn broken(
        &self,
        part: &Part<'_>,
        promise: &Promise,
        support: Support,
        survey: &Survey,
    ) -> Result<Option<Difference>, Error> {
        let is_explicit = promise.fact.is_explicit;
        let is_credible = match self.is_drafted {
            true => is_explicit && (support.is_kept_by_most || part.subtask.is_some()),
            false => is_explicit || support.is_kept_by_most,
        };
        // A statement may use one name for two things, and then the cases keep only one of its bounds.
        let is_kept_rival = |other: &&Promise| {
            other.fact.is_explicit
                && promise.constraints.iter().any(|own| other.rivals(own))
                && self.support(other, survey).breaking.is_empty()
        };
        if !is_credible || part.promises.iter().any(is_kept_rival) {
            return Ok(None);
        }
        let input = self.valid.input(support.breaking[0])?;
        let Err(fault) = validate(&self.spec_of(&promise.constraints), &input) else { return Ok(None) };
        let kind = DifferenceKind::Broken { cases: support.breaking, fault: fault.to_string() };
        let is_certain = is_explicit && !self.is_drafted && !self.is_in_doubt(promise);
        Ok(Some(Difference::new(&promise.fact.citation, kind, is_certain)))
    }

    /// For a promise that all the cases keep.
    fn unchecked(&self, part: &Part<'_>, promise: &Promise, survey: &Survey) -> Result<Option<Difference>, Error> {
        let context = self.valid.set.context;
        let validators = &context.problem.programs.validators;
        let are_built = validators.iter().all(|own| context.build_tool(&own.source).is_ok_and(|build| build.is_ok()));
        if !are_built || (self.is_drafted && validators.is_empty()) {
            return Ok(None);
        }
        let settings = self.valid.settings(self.cases_of(part.subtask));
        for constraint in promise.beyond(&part.spec) {
            // A validator would reject the witness for any other promise that it breaks.
            let is_in_force = |other: &&Promise| other.subtask.is_none() || other.subtask == part.subtask;
            let others = self.kept(survey).filter(is_in_force).flat_map(|other| &other.constraints);
            let others =
                others.filter(|other| other.id != constraint.id && !follows(constraint, slice::from_ref(*other)));
            for witness in witnesses(&self.spec_of(part.spec.constraints.iter().chain(others)), constraint) {
                if rejection(context, &witness.input, &settings)?.is_none() {
                    let kind = DifferenceKind::Unchecked { input: quoted(&witness.input), fault: witness.fault };
                    return Ok(Some(Difference::new(&promise.fact.citation, kind, !self.is_drafted)));
                }
            }
        }
        Ok(None)
    }

    fn kept(&self, survey: &Survey) -> impl Iterator<Item = &Promise> {
        self.promises.iter().filter(|promise| self.support(promise, survey).breaking.is_empty())
    }

    /// The table of bounds, for the promises that all the cases keep.
    fn coverage(&self, survey: &Survey) -> Vec<Coverage> {
        let mut stated = self.spec_of([]);
        stated.groups = self.rows.iter().map(|(_, subtask)| (subtask.name.clone(), 0)).collect();
        for promise in self.kept(survey) {
            for own in &promise.constraints {
                let own =
                    Constraint { group: promise.subtask, line: promise.fact.citation.line as usize, ..own.clone() };
                let is_in_force = |other: &&Constraint| other.group.is_none() || other.group == own.group;
                if !follows(&own, &Vec::from_iter(stated.constraints.iter().filter(is_in_force).cloned())) {
                    stated
                        .constraints
                        .retain(|other| other.group != own.group || !follows(other, slice::from_ref(&own)));
                    stated.constraints.push(own);
                }
            }
        }
        let closest: Vec<_> = survey.iter().map(|(&case, measures)| (case, &measures.closest)).collect();
        let mut coverage = coverage::measure(self.valid.set.context.problem, &stated, &closest);
        coverage.retain(|Coverage { result, id, .. }| {
            let selected = stated.select(slice::from_ref(&result.group));
            result.reached || bounds(&selected).any(|own| own.constraint.id == *id && !own.is_out_of_reach(&selected))
        });
        coverage
    }
}
