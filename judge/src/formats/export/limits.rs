//! The limits, as every target states them.

use super::Writer;
use crate::model::{Code, MIB, Severity, show_duration};
use std::time::Duration;

impl Writer<'_> {
    pub(super) fn refuse_language_limits(&mut self) {
        if let Some(limits) = self.problem.language_limits.first() {
            let help = if self.is_legacy() {
                "remove them; DOMjudge has a time factor for each language"
            } else {
                "remove them"
            };
            self.refuse(limits.place.0.as_ref(), "limits for one language", help);
        }
    }

    /// Notes a time limit that depends on this machine.
    pub(super) fn time_limit(&mut self) -> Duration {
        let (problem, time) = (self.problem, self.material.time_limit);
        if problem.time_limit.is_derived() {
            let message =
                format!("states no time limit, so it gets the {} that is derived on this machine", show_duration(time));
            self.report(
                problem.finding(Code::DerivedTimeLimit, &problem.paths.root, message).with_severity(Severity::Note),
            );
        }
        time
    }

    /// Warns if the limit of this name has to be rounded.
    pub(super) fn in_mebibytes(&mut self, name: &str, bytes: u64) -> u64 {
        if !bytes.is_multiple_of(MIB) {
            self.warn(
                &self.problem.paths.root,
                format!("gets its {name} limit rounded up to {} MiB", bytes.div_ceil(MIB)),
            );
        }
        bytes.div_ceil(MIB)
    }
}
