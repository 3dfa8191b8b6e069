use serde::{Deserialize, Serialize};
use std::time::Duration;

pub const MIB: u64 = 1 << 20;

/// The resource limits for one run of a program. Sizes are in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Limits {
    /// CPU time of the whole process tree.
    pub time: Duration,
    pub memory: u64,
    pub output: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: Duration::from_secs(2), memory: 1024 * MIB, output: 64 * MIB }
    }
}

impl Limits {
    /// For a problem's own programs: checkers, interactors, validators, generators, graders.
    pub const TOOL: Self = Self { time: Duration::from_secs(10), memory: 2048 * MIB, output: 512 * MIB };

    pub const BUILD: Self = Self { time: Duration::from_secs(60), ..Self::TOOL };

    /// For Cargo, which also builds a project's dependencies.
    pub const PROJECT_BUILD: Self = Self { time: Duration::from_secs(600), memory: 8192 * MIB, ..Self::TOOL };
}

/// Other limits for the programs of one language.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LanguageLimits {
    /// A name or alias of the language table.
    pub language: String,
    pub time: Option<Adjustment>,
    pub memory: Option<Adjustment>,
    /// The file and the line that it is written on.
    pub place: (String, Option<u64>),
}

/// A limit as a function of the general one. Without a factor it is a limit of its own.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Adjustment {
    pub factor: Option<f64>,
    /// In seconds or bytes.
    pub extra: f64,
}

impl Adjustment {
    /// Reads `5s`, `2x`, `+1s` or `2x+1s`, where `amount` reads the part with a unit.
    pub fn parse(text: &str, amount: impl Fn(&str) -> Result<f64, String>) -> Result<Self, String> {
        let factor = |text: &str| {
            let factor = text.trim().strip_suffix(['x', 'X']).and_then(|number| number.trim().parse().ok());
            let factor = factor.filter(|it| (0.01..=100.0).contains(it));
            factor.ok_or_else(|| format!("`{}` is not a factor from 0.01x to 100x", text.trim()))
        };
        Ok(match text.trim().split_once('+') {
            Some(("", extra)) => Self { factor: Some(1.0), extra: amount(extra)? },
            Some((times, extra)) => Self { factor: Some(factor(times)?), extra: amount(extra)? },
            None if text.contains(['x', 'X']) => Self { factor: Some(factor(text)?), extra: 0.0 },
            None => Self { factor: None, extra: amount(text)? },
        })
    }

    fn apply(self, general: f64) -> f64 {
        general * self.factor.unwrap_or(0.0) + self.extra
    }
}

impl LanguageLimits {
    pub fn apply(&self, general: Limits) -> Limits {
        Limits {
            time: self.time.map_or(general.time, |it| Duration::from_secs_f64(it.apply(general.time.as_secs_f64()))),
            memory: self.memory.map_or(general.memory, |it| it.apply(general.memory as f64) as u64),
            ..general
        }
    }
}

/// A submission's limit on CPU time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum TimeLimit {
    Fixed(Duration),
    /// Derived from the times of the labelled submissions. `fallback` applies if none of them can be timed.
    Derived {
        fallback: Duration,
    },
}

impl Default for TimeLimit {
    fn default() -> Self {
        Self::Fixed(Limits::default().time)
    }
}

impl TimeLimit {
    /// The longest that a submission may run on a case while the limit is being derived.
    pub const MAX_TIMED_RUN: Duration = Duration::from_secs(30);

    pub fn is_derived(self) -> bool {
        matches!(self, Self::Derived { .. })
    }
}

/// How the time limit relates to the labelled submissions.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    /// The limit is at least this many times the slowest accepted run.
    pub accepted_margin: f64,
    /// A too-slow submission takes at least this many times the limit.
    pub too_slow_margin: f64,
    /// A derived or suggested limit is a multiple of this.
    pub resolution: Duration,
}

impl Default for Timing {
    fn default() -> Self {
        Self { accepted_margin: 2.0, too_slow_margin: 1.5, resolution: Duration::from_secs(1) }
    }
}

/// Converts a time to the form that reports store.
pub fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

/// Reads `1.5s`, `500ms`, `2m` or a bare number of seconds.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let units = [(&["", "s", "sec"][..], 1.0), (&["ms"], 0.001), (&["m", "min"], 60.0), (&["h"], 3600.0)];
    scaled(text, &units)
        .filter(|seconds| (0.001..=604_800.0).contains(seconds))
        .map(Duration::from_secs_f64)
        .ok_or_else(|| format!("`{text}` is not a time from 1 ms to a week; write it like 2s, 1.5s or 500ms"))
}

/// Reads `256M`, `1G`, `64KiB` or a bare number of MiB. Every unit is a power of two.
pub fn parse_size(text: &str) -> Result<u64, String> {
    let mib = MIB as f64;
    let units = [
        (&["", "m", "mb", "mib"][..], mib),
        (&["k", "kb", "kib"], 1024.0),
        (&["g", "gb", "gib"], 1024.0 * mib),
        (&["b"], 1.0),
    ];
    scaled(text, &units)
        .filter(|bytes| (1.0..=mib * mib).contains(bytes))
        .map(|bytes| bytes as u64)
        .ok_or_else(|| format!("`{text}` is not a size from 1 B to 1024 GiB; write it like 256M or 1G"))
}

fn scaled(text: &str, units: &[(&[&str], f64)]) -> Option<f64> {
    let text = text.trim().to_ascii_lowercase();
    let number = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let (_, factor) = units.iter().find(|(names, _)| names.contains(&&text[number.len()..]))?;
    Some(number.trim().parse::<f64>().ok()? * factor)
}

/// `2 s`, `1.5 s`, `0.041 s`.
pub fn show_duration(time: Duration) -> String {
    format!("{} s", (time.as_secs_f64() * 1000.0).round() / 1000.0)
}

/// `256 MiB`, `1.5 MiB`, `64 KiB`.
pub fn show_size(bytes: u64) -> String {
    let (unit, name) = match bytes {
        0..1024 => (1, "B"),
        1024..MIB => (1024, "KiB"),
        _ => (MIB, "MiB"),
    };
    format!("{} {name}", (bytes as f64 / unit as f64 * 10.0).round() / 10.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_and_sizes_take_units_or_the_default_one() {
        assert_eq!(parse_duration("1.5"), Ok(Duration::from_millis(1500)));
        assert_eq!(parse_duration("500 MS"), Ok(Duration::from_millis(500)));
        assert_eq!(parse_duration("2m"), Ok(Duration::from_secs(120)));
        assert_eq!(parse_size("256"), Ok(256 * MIB));
        assert_eq!(parse_size("1.5G"), Ok(1536 * MIB));
        assert_eq!(parse_size("64 KiB"), Ok(65536));
    }

    #[test]
    fn a_limit_of_a_language_is_a_limit_a_factor_an_addition_or_both() {
        let seconds = |text: &str| parse_duration(text).map(|time| time.as_secs_f64());
        for (text, expected) in [("5s", 5.0), ("1.5x", 3.0), ("+500ms", 2.5), (" 2 X + 1s", 5.0), ("3", 3.0)] {
            assert_eq!(Adjustment::parse(text, seconds).map(|it| it.apply(2.0)), Ok(expected), "{text}");
        }
        for text in ["", "x", "0x", "-2x", "1000x", "nanx", "2x+", "1s+2x", "2+1s", "x2"] {
            assert!(Adjustment::parse(text, seconds).is_err(), "{text}");
        }
    }

    #[test]
    fn invalid_values_are_rejected() {
        for text in ["", "0", "-1", "nan", "inf", "1e99", "2 parsecs", "1,5", "Σ"] {
            assert!(parse_duration(text).is_err(), "{text}");
            assert!(parse_size(text).is_err(), "{text}");
        }
    }
}
