//! Finds the line on which a testlib checker gives its result.
//!
//! A checker may log anything before that line, and the message that starts on it may go on for several more. Any of
//! those can look like a result too. So only the lines that fit the exit status count, and of those the least generous.

/// In the order of their generosity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Failed,
    Rejected,
    /// From `_pc(n)`.
    Partial,
    Points,
    Ok,
}

const WORDS: [(&str, Kind); 7] = [
    ("FAIL", Kind::Failed),
    ("wrong answer", Kind::Rejected),
    ("wrong output format", Kind::Rejected),
    ("unexpected eof", Kind::Rejected),
    ("partially correct", Kind::Partial),
    ("points", Kind::Points),
    ("ok", Kind::Ok),
];

#[derive(Clone, Copy, Debug)]
pub struct ResultLine<'a> {
    pub kind: Kind,
    /// The message, starting at the words that name the result, such as `wrong answer`.
    pub text: &'a str,
    /// The part of the message that follows the name of the result.
    rest: &'a str,
    /// The line before it announces more, so it is probably the rest of a message.
    is_continuation: bool,
}

impl<'a> ResultLine<'a> {
    pub fn find(text: &'a str, exit_code: i32) -> Option<Self> {
        let fitting = |line: &Self| line.fits(exit_code);
        Self::least_generous(Self::all(text).filter(fitting))
            .or_else(|| Self::least_generous(Self::inside_lines(text, exit_code).filter(fitting)))
            // A build of testlib may add any number to the exit status of `_pc`.
            .or_else(|| Self::all(text).find(|line| line.kind == Kind::Partial))
    }

    /// Every line that starts like a result.
    pub fn all(text: &'a str) -> impl Iterator<Item = Self> {
        let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1));
        line_starts.filter_map(|at| Self::at(text, at))
    }

    /// A log line may lack its newline, so that a result with points starts in the middle of a line.
    fn inside_lines(text: &'a str, exit_code: i32) -> impl Iterator<Item = Self> {
        let words = if exit_code == 7 { "points " } else { "partially correct (" };
        text.match_indices(words).filter_map(|(at, _)| Self::at(text, at))
    }

    fn at(all: &'a str, start: usize) -> Option<Self> {
        let (before, text) = all.split_at(start);
        let (rest, kind) = WORDS.iter().find_map(|&(words, kind)| Some((text.strip_prefix(words)?, kind)))?;
        let is_whole = match kind {
            Kind::Partial => rest.starts_with(" ("),
            _ => rest.chars().next().is_none_or(char::is_whitespace),
        };
        is_whole.then(|| Self { kind, text, rest, is_continuation: before.trim_end().ends_with([':', ',']) })
    }

    fn least_generous(lines: impl Iterator<Item = Self>) -> Option<Self> {
        let is_competing =
            |(index, line): &(usize, Self)| *index == 0 || !line.is_continuation || line.kind != Kind::Points;
        let points = |line: &Self| line.value().parse().ok().filter(|_| line.kind == Kind::Points).unwrap_or(f64::MAX);
        let competing = lines.enumerate().filter(is_competing).map(|(_, line)| line);
        competing.min_by(|a, b| a.kind.cmp(&b.kind).then(points(a).total_cmp(&points(b))))
    }

    pub fn fits(self, exit_code: i32) -> bool {
        match self.kind {
            Kind::Ok => exit_code == 0,
            Kind::Rejected => matches!(exit_code, 1 | 2 | 4 | 8),
            Kind::Failed => exit_code == 3,
            Kind::Points => exit_code == 7,
            Kind::Partial => self.value().parse().is_ok_and(|points: i32| points.rem_euclid(256) == exit_code),
        }
    }

    /// The number of points, as it is written. `quitpi` puts a name before it.
    pub fn value(self) -> &'a str {
        let word = self.rest.split_whitespace().next().unwrap_or_default().trim_start_matches("points_info=");
        word.trim_start_matches('(').split(')').next().unwrap_or_default()
    }
}
