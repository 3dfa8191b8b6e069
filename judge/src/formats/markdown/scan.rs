//! Finds a statement's formulas before Markdown reads it, because Markdown would take a line of a formula for a list,
//! a heading or a quote, and a bar for the end of a table's cell.
//!
//! The search for a formula's end skips each pair of braces in one step, and stops at the next delimiter of any kind.
//! So the time is linear, however many formulas are left open.

use super::marks::{Kind, Mark, Zones, marks};
use pulldown_cmark::Options;
use regex::Regex;
use std::ops::Range;
use std::sync::LazyLock;

/// This many bytes after a delimiter with no end decide whether it was meant to start a formula.
const MAX_LOOKAHEAD: usize = 200;

pub struct Formula {
    /// This includes the delimiters.
    pub place: Range<usize>,
    /// The TeX has as many lines as were written, without the `>` of a quote around it.
    pub tex: String,
    pub is_display: bool,
}

#[derive(Default)]
pub struct Found {
    /// These are in order, and do not overlap.
    pub formulas: Vec<Formula>,
    /// The offset of each delimiter that seems meant to start a formula, and has no end.
    pub unclosed: Vec<usize>,
}

pub fn formulas(text: &str, options: Options) -> Found {
    let zones = Zones::of(text, options);
    let scanner = Scanner { text, marks: marks(text, &zones) };
    let (mut found, mut literal) = (Found::default(), zones.literal.iter().peekable());
    // Everything before this offset has been dealt with.
    let mut done = 0;
    for (index, mark) in scanner.marks.iter().enumerate() {
        let start = mark.place.start;
        // A zone that starts inside a formula is one of Markdown's mistakes.
        while let Some(zone) = literal.next_if(|zone| zone.start <= start) {
            if zone.start >= done {
                done = zone.end;
            }
        }
        if start < done {
            continue;
        }
        let Some(opener) = scanner.opener(index) else { continue };
        done = opener.place.end;
        match scanner.formula(&opener) {
            Some(formula) if is_escaped_text(text, &opener, &formula) => {}
            Some(formula) => {
                done = formula.place.end;
                found.formulas.push(formula);
            }
            None if scanner.is_meant_as_formula(&opener) => found.unclosed.push(start),
            None => {}
        }
    }
    let blocks = zones.math_blocks.into_iter().map(|(place, tex)| Formula { place, tex, is_display: true });
    found.formulas.extend(blocks);
    found.formulas.sort_by_key(|formula| formula.place.start);
    found
}

struct Scanner<'a> {
    text: &'a str,
    marks: Vec<Mark>,
}

/// A delimiter that may start a formula.
struct Opener {
    kind: Kind,
    /// The index of its first mark.
    index: usize,
    /// How many marks it has. Only dollar signs come in runs.
    count: usize,
    place: Range<usize>,
}

impl Opener {
    /// Codeforces writes `$$$x$$$` in a line, and six dollar signs around a display.
    fn is_display(&self) -> bool {
        match self.kind {
            Kind::Dollar => matches!(self.count, 2 | 6),
            kind => kind != Kind::OpenInline,
        }
    }
}

impl Scanner<'_> {
    fn opener(&self, index: usize) -> Option<Opener> {
        let Mark { kind, place, .. } = &self.marks[index];
        let count = match kind {
            Kind::Dollar => [6, 3, 2, 1].into_iter().find(|&count| self.has_dollars(place.start, count))?,
            Kind::OpenInline | Kind::OpenDisplay | Kind::BeginEnvironment => 1,
            _ => return None,
        };
        Some(Opener { kind: *kind, index, count, place: place.start..place.end + count - 1 })
    }

    fn has_dollars(&self, offset: usize, count: usize) -> bool {
        self.text[offset..].starts_with(&"$$$$$$"[..count])
    }

    fn formula(&self, opener: &Opener) -> Option<Formula> {
        let (inside, end) = if opener.kind == Kind::BeginEnvironment {
            let end = self.marks[self.marks[opener.index].partner?].place.end;
            (opener.place.start..end, end)
        } else {
            let closer = self.closer(opener)?;
            (opener.place.end..closer.start, closer.end)
        };
        let (before, written) = (&self.text[..opener.place.start], &self.text[inside]);
        if opener.kind == Kind::Dollar && opener.count == 1 && !is_inline_formula(before, written, &self.text[end..]) {
            return None;
        }
        // GitHub also allows a backtick just inside each dollar sign.
        let written = written.strip_prefix('`').and_then(|rest| rest.strip_suffix('`')).unwrap_or(written);
        let tex = if written.contains('\n') { unquoted(written, last_line(before)) } else { written.to_owned() };
        Some(Formula { place: opener.place.start..end, tex, is_display: opener.is_display() })
    }

    fn closer(&self, opener: &Opener) -> Option<Range<usize>> {
        let may_have_blank_lines = opener.is_display() && starts_line(&self.text[..opener.place.start]);
        let mut index = opener.index + opener.count;
        loop {
            let Mark { kind, place, partner } = self.marks.get(index)?;
            match (opener.kind, kind) {
                (_, Kind::OpenBrace) => index = (*partner)?,
                (_, Kind::BeginEnvironment | Kind::EndEnvironment) => {}
                (_, Kind::BlankLine) if may_have_blank_lines => {}
                (Kind::Dollar, Kind::Dollar) if self.has_dollars(place.start, opener.count) => {
                    return Some(place.start..place.start + opener.count);
                }
                (Kind::OpenInline, Kind::CloseInline) | (Kind::OpenDisplay, Kind::CloseDisplay) => {
                    return Some(place.clone());
                }
                _ => return None,
            }
            index += 1;
        }
    }

    /// A delimiter with no end is a price or an escaped bracket, unless what follows looks like a formula.
    fn is_meant_as_formula(&self, opener: &Opener) -> bool {
        static TEX: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\\[a-zA-Z]|[\^_]\{|\w\^\w").unwrap());
        if opener.kind == Kind::BeginEnvironment || opener.count > 1 {
            return true;
        }
        let (before, after) = (&self.text[..opener.place.start], &self.text[opener.place.end..]);
        if starts_line(before) && ends_line(after) {
            return true;
        }
        let is_delimiter = |mark: &&Mark| matches!(mark.kind, Kind::Dollar | Kind::OpenInline | Kind::OpenDisplay);
        let next = self.marks[opener.index + 1..].iter().find(is_delimiter);
        let between = &self.text[opener.place.end..next.map_or(self.text.len(), |mark| mark.place.start)];
        let paragraph = between[..between.floor_char_boundary(MAX_LOOKAHEAD)].split("\n\n").next().unwrap_or_default();
        let nearby = paragraph.lines().next().unwrap_or_default();
        let is_variable = |word: &str| word.len() == 1 && word.starts_with(|c: char| c.is_ascii_alphabetic());
        let first_word = nearby.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
        let is_one_spaced_word = paragraph.ends_with(' ') && paragraph.split_whitespace().count() == 1;
        // As in `$ n $` and `$2 + 2 $`, where the second sign starts neither a formula nor a price.
        let has_spaced_end = opener.kind == Kind::Dollar
            && after[paragraph.len()..].strip_prefix('$').is_some_and(|rest| !rest.starts_with(is_start_of_term))
            && (is_one_spaced_word || paragraph.contains(['=', '<', '>', '+', '_', '≤', '≥']));
        has_spaced_end
            || (opener.kind != Kind::OpenDisplay && is_variable(first_word))
            || (nearby.contains(['\\', '^', '_']) && TEX.is_match(nearby))
    }
}

fn is_start_of_term(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '\\'
}

/// Whether the text between two single dollar signs is a formula.
fn is_inline_formula(before: &str, inside: &str, after: &str) -> bool {
    let starts_with_digit = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
    let has_space_inside = inside.trim_ascii().len() < inside.len();
    // As in `$5-$6`.
    let is_two_prices = starts_with_digit(inside) && starts_with_digit(after) && !inside.contains('\\');
    if has_space_inside || is_two_prices {
        return false;
    }
    // On a later line, the second sign may start the formula of another list item, or be in another row of a table.
    !inside.contains('\n') || !(after.starts_with(is_start_of_term) || last_line(before).trim_start().starts_with('|'))
}

/// Markdown also has `\(` and `\[` as escapes for plain brackets, as in `word\(s\)`, `a\[i\]` and `\[1, n\]`.
fn is_escaped_text(text: &str, opener: &Opener, formula: &Formula) -> bool {
    let (before, tex) = (&text[..formula.place.start], formula.tex.as_str());
    let is_attached = before.ends_with(|c: char| c.is_ascii_alphanumeric() || c == ']');
    match opener.kind {
        Kind::OpenInline => {
            let is_words = tex.chars().all(|c| c.is_alphabetic() || c == ' ');
            let is_phrase = tex.trim().contains(' ') && tex.split(' ').any(|word| word.chars().count() > 2);
            is_words && (is_attached || is_phrase)
        }
        Kind::OpenDisplay => {
            let stands_alone = starts_line(before) && ends_line(&text[formula.place.end..]);
            let has_command = tex.split('\\').skip(1).any(|rest| rest.starts_with(char::is_alphabetic));
            let is_surely_tex = stands_alone || has_command || tex.contains('=') || tex.starts_with([' ', '\n']);
            !is_surely_tex && (is_attached || tex.contains(',') || !tex.contains(['^', '_', '+', '*', '/', '<', '>']))
        }
        _ => false,
    }
}

fn last_line(text: &str) -> &str {
    text.rsplit('\n').next().unwrap_or(text)
}

fn starts_line(before: &str) -> bool {
    before.trim_end_matches([' ', '\t', '>']).chars().next_back().is_none_or(|c| c == '\n')
}

fn ends_line(after: &str) -> bool {
    after.trim_start_matches([' ', '\t', '\r']).chars().next().is_none_or(|c| c == '\n')
}

/// Removes from each later line as many marks of a quote as the formula's first line has. Any other `>` is TeX.
fn unquoted(tex: &str, first_line: &str) -> String {
    static CONTAINERS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\A(?:[ \t>]|[-+*][ \t]|[0-9]+[.)][ \t])*").unwrap());
    let depth = CONTAINERS.find(first_line).map_or(0, |prefix| prefix.as_str().matches('>').count());
    let mut lines: Vec<_> = tex.split('\n').collect();
    for line in &mut lines[1..] {
        for _ in 0..depth {
            let Some(rest) = line.trim_start().strip_prefix('>') else { break };
            *line = rest;
        }
    }
    lines.join("\n")
}
