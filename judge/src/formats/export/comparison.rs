//! A comparison that the target does not have becomes a checker.

use super::{TargetFormat, Writer};
use crate::model::{Bundle, CompareMode, Comparison};

const CHECKER: &str = include_str!("../../../templates/export/compare.py");
const FILE: &str = "compare.py";

impl Writer<'_> {
    fn rules(&self) -> impl Iterator<Item = Comparison> {
        self.material.cases.iter().map(|case| case.settings.comparison)
    }

    /// Whether the problem has no checker, and the target's own comparison gives the same verdicts.
    pub(super) fn is_compared_by_target(&self) -> bool {
        let is_built_in = |rule: Comparison| match self.target.format {
            TargetFormat::Cms => rule == Comparison { mode: CompareMode::WhiteDiff, ..Comparison::default() },
            _ => matches!(rule.mode, CompareMode::Tokens | CompareMode::Exact),
        };
        self.problem.kind.is_compared() && self.rules().all(is_built_in)
    }

    /// The checker for a problem that has none, and is not `is_compared_by_target`.
    pub(super) fn comparing_checker(&mut self) -> Bundle {
        let rule = self.rules().next().unwrap_or_default();
        if self.rules().any(|other| other != rule) {
            self.refuse_problem("a comparison that differs from case to case", "use one for all, or write a checker");
        }
        let settings = serde_json::json!({
            "protocol": if self.target.format == TargetFormat::Cms { "cms" } else { "kattis" },
            "rule": rule,
        });
        let code = CHECKER.replace(r#"json.loads("{}")"#, &format!("json.loads('{settings}')"));
        Bundle {
            language: Some("python".into()),
            files: [(FILE.into(), code.into())].into(),
            main: Some(FILE.into()),
            run: vec!["python3".into(), format!("{{dir}}/{FILE}")],
            ..Bundle::default()
        }
    }
}
