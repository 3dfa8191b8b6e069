//! The settings that flags, `problem.toml` and `judge.toml` have in common.

use super::{Adjustment, CompareMode, LanguageLimits, Preprocessing, Protocol, Source};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use std::time::Duration;

/// `None` leaves a setting to a source of lower priority.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Settings {
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    pub output_limit: Option<u64>,
    /// The first entry for a language counts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub language_limits: Vec<LanguageLimits>,
    pub compare: Option<CompareMode>,
    pub ignore_case: Option<bool>,
    pub abs_tolerance: Option<f64>,
    pub rel_tolerance: Option<f64>,
    pub checker: Option<Source>,
    /// The protocol of this `checker`, if another tool's file names it. It does not pass to a checker that replaces it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub checker_protocol: Option<Protocol>,
    pub interactor: Option<Source>,
    /// It needs an interactor, even if none is named.
    pub interactive: Option<bool>,
    pub protocol: Option<Protocol>,
    pub passes: Option<u32>,
    pub generator: Option<Source>,
    pub validator: Option<Source>,
    pub spec: Option<Source>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    /// Only a flag sets this.
    #[serde(skip)]
    pub statement: Option<PathBuf>,
    /// Only flags set this.
    pub preprocessing: Preprocessing,
    /// There is a `groups` table, even an empty one.
    pub has_groups: bool,
}

impl Settings {
    /// These settings, with unset ones taken from `fallback`. Choosing a comparison discards the fallback's checker.
    pub fn or(&self, fallback: &Self) -> Self {
        let (own, fallback) = (self.clone(), fallback.clone());
        let tolerances = if self.has_tolerance() { &own } else { &fallback };
        // A general limit overrides a language's own limit of lower priority, but not a factor or an addition.
        let kept = |limit: Option<Adjustment>, is_set: bool| limit.filter(|it| it.factor.is_some() || !is_set);
        let inherited = fallback.language_limits.iter().map(|it| LanguageLimits {
            time: kept(it.time, self.time_limit.is_some()),
            memory: kept(it.memory, self.memory_limit.is_some()),
            ..it.clone()
        });
        Self {
            time_limit: own.time_limit.or(fallback.time_limit),
            memory_limit: own.memory_limit.or(fallback.memory_limit),
            output_limit: own.output_limit.or(fallback.output_limit),
            language_limits: own.language_limits.iter().cloned().chain(inherited).collect(),
            compare: own.compare.or(fallback.compare),
            ignore_case: own.ignore_case.or(fallback.ignore_case),
            abs_tolerance: tolerances.abs_tolerance,
            rel_tolerance: tolerances.rel_tolerance,
            checker_protocol: if own.checker.is_some() { own.checker_protocol } else { fallback.checker_protocol },
            checker: own.checker.or(fallback.checker.filter(|_| own.compare.is_none())),
            interactor: own.interactor.or(fallback.interactor),
            interactive: own.interactive.or(fallback.interactive),
            protocol: own.protocol.or(fallback.protocol),
            passes: own.passes.or(fallback.passes),
            generator: own.generator.or(fallback.generator),
            validator: own.validator.or(fallback.validator),
            spec: own.spec.or(fallback.spec),
            input_file: own.input_file.or(fallback.input_file),
            output_file: own.output_file.or(fallback.output_file),
            statement: own.statement,
            preprocessing: own.preprocessing,
            has_groups: own.has_groups || fallback.has_groups,
        }
    }

    pub fn has_tolerance(&self) -> bool {
        self.abs_tolerance.or(self.rel_tolerance).is_some()
    }

    pub fn has_more_than_limits(&self) -> bool {
        let files = self.input_file.as_ref().or(self.output_file.as_ref());
        let is_comparison = self.compare.is_some() || self.ignore_case.is_some() || self.has_tolerance();
        is_comparison || files.is_some() || self.has_groups || self.programs().next().is_some()
    }

    /// These settings, with their programs marked as the user's or as a package's.
    pub fn named_by_user(mut self, is_users: bool) -> Self {
        self.programs_mut().for_each(|source| source.is_users = is_users);
        self
    }

    pub fn programs_mut(&mut self) -> impl Iterator<Item = &mut Source> {
        let all = [&mut self.checker, &mut self.interactor, &mut self.generator, &mut self.validator, &mut self.spec];
        all.into_iter().flatten()
    }

    pub fn programs(&self) -> impl Iterator<Item = &Source> {
        [&self.checker, &self.interactor, &self.generator, &self.validator, &self.spec].into_iter().flatten()
    }
}
