//! The valid cases, and which promises each of them keeps.

use crate::commands::verify::boundary::distinct_settings;
use crate::commands::verify::inspection::{Inspection, valid_cases};
use crate::engine::CaseSet;
use crate::error::Error;
use crate::exec::cache::{Digest, Key};
use crate::inputs::{Measures, Spec, measure};
use crate::judging::case::{Content, Normalize, data_size};
use crate::model::{CaseSettings, MIB};
use std::collections::{BTreeMap, HashMap};

/// With more data than this in one case or in all, no case is held against the statement.
const MAX_CASE_BYTES: u64 = 64 * MIB;
const MAX_TOTAL_BYTES: u64 = 512 * MIB;

pub struct ValidCases<'a> {
    pub set: &'a CaseSet<'a>,
    /// The smallest first.
    cases: Vec<ValidCase>,
}

struct ValidCase {
    index: usize,
    size: u64,
    digest: Digest,
}

/// By the index of a case.
pub type Survey = BTreeMap<usize, Measures>;

/// Why the cases could not be surveyed.
pub enum Obstacle {
    TooLarge,
    /// This case does not have the layout.
    Misfit(usize),
}

impl<'a> ValidCases<'a> {
    pub fn new(set: &'a CaseSet<'a>, inspections: &[Result<Inspection, String>]) -> Self {
        let with_size = |(index, inspection): (usize, &Inspection)| {
            Some(ValidCase { index, size: data_size(&set.all()[index].input)?, digest: inspection.input.digest })
        };
        let mut cases: Vec<_> = valid_cases(inspections).filter_map(with_size).collect();
        cases.sort_by_key(|case| case.size);
        Self { set, cases }
    }

    /// It changes with anything about the cases that a comparison depends on.
    pub fn identity(&self) -> Digest {
        let add = |key: Key, ValidCase { index, digest, .. }: &ValidCase| {
            let case = &self.set.all()[*index];
            key.value(&(
                index,
                digest,
                &case.name,
                case.is_sample,
                &case.settings.groups,
                &case.settings.validator_args,
            ))
        };
        self.cases.iter().fold(Key::new("valid cases").value(&self.set.context.problem.name), add).digest()
    }

    /// The settings of these cases, or else of all.
    pub fn settings(&self, cases: Option<&[usize]>) -> Vec<&'a CaseSettings> {
        let all = &self.set.context.problem.cases;
        match cases {
            Some(cases) => distinct_settings(cases.iter().map(|&index| &all[index])),
            None => distinct_settings(all.iter()),
        }
    }

    pub fn is_sample(&self, case: usize) -> bool {
        self.set.all()[case].is_sample
    }

    /// The cases of at most this size, the smallest first.
    pub fn up_to(&self, bytes: u64) -> impl Iterator<Item = usize> {
        self.cases.iter().take_while(move |case| case.size <= bytes).map(|case| case.index)
    }

    pub fn input(&self, case: usize) -> Result<Vec<u8>, Error> {
        Content::open(&self.set.all()[case].input, Normalize::All)?.0.bytes(MAX_CASE_BYTES)
    }

    /// Checks each constraint of `spec` on each case. Equal cases are read once.
    pub fn survey(&self, spec: &Spec) -> Result<Result<Survey, Obstacle>, Error> {
        let sizes: HashMap<_, _> = self.cases.iter().map(|case| (case.digest, case.size)).collect();
        if sizes.values().any(|&size| size > MAX_CASE_BYTES) || sizes.values().sum::<u64>() > MAX_TOTAL_BYTES {
            return Ok(Err(Obstacle::TooLarge));
        }
        let (mut survey, mut first_with) = (Survey::new(), HashMap::new());
        for case in &self.cases {
            self.set.context.engine.check_cancelled()?;
            let first = *first_with.entry(case.digest).or_insert(case.index);
            let measures = match survey.get(&first) {
                Some(known) => Some(known.clone()),
                None => measure(spec, &self.input(case.index)?),
            };
            let Some(measures) = measures else { return Ok(Err(Obstacle::Misfit(case.index))) };
            survey.insert(case.index, measures);
        }
        Ok(Ok(survey))
    }
}
