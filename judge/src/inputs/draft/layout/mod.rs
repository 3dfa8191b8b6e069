//! The layouts that fit some cases: which lines they have, and which values count the others.

mod alignment;
mod described;
mod matcher;
mod names;
mod search;

pub use matcher::integer;

use super::forms::Form;
use super::lines::{Line, spec_text};
use crate::inputs::parse::parse;
use crate::inputs::spec::Spec;
use crate::inputs::statement::{self, Citation, Kind, Outline};
use matcher::{Count, Matcher, Part, Row, Seen, Slot, Words};
use search::cost;

/// The layout is searched on this many of the smallest cases, and on each other case that refutes the result.
const SEARCHED_CASES: usize = 4;
const MAX_REFUTATIONS: usize = 6;
/// The comments of a layout start after this column.
const CITED_WIDTH: usize = 16;

#[derive(Clone)]
pub struct Layout {
    parts: Vec<Part>,
    /// The name of each slot.
    pub names: Vec<String>,
    /// What the words of each slot look like.
    seen: Vec<Seen>,
    pub is_loose: bool,
    /// It fits the cases only without their blank lines.
    pub omits_blank_lines: bool,
    cost: u32,
    /// The sentence that introduces each slot, if the statement has it.
    citations: Vec<Option<Citation>>,
}

/// The first variant of the statement's layout that fits all cases.
pub fn described_layout(cases: &[&[u8]], outline: &Outline) -> Option<Layout> {
    let plans = described::plans(outline);
    let variants: Vec<_> =
        plans.iter().flat_map(|plan| plan.variants().into_iter().map(move |parts| (plan, parts))).collect();
    let fitting = |cases: &[&[u8]], is_loose: bool| {
        let words: Vec<_> = cases.iter().map(|case| Words::of(case, is_loose)).collect();
        variants.iter().find_map(|(plan, parts)| {
            let mut matcher = Matcher::default();
            words.iter().all(|words| matcher.fits(parts, words)).then_some(())?;
            let values = plan.values();
            let is_integer =
                |value: &Option<usize>| value.is_some_and(|value| outline.values[value].kind == Kind::Integer);
            if matcher.seen.iter().zip(&values).any(|(seen, value)| seen.text && is_integer(value)) {
                return None;
            }
            let mut layout = Layout::new(parts.clone(), matcher.seen, is_loose, 0);
            layout.take_from(outline, &values);
            Some(layout)
        })
    };
    let strict = || fitting(cases, false).filter(|_| cases.iter().all(|case| is_strict(case)));
    let without_blanks = || {
        let cleaned: Vec<_> = cases.iter().map(|case| without_blank_lines(case)).collect();
        let cleaned = Vec::from_iter(cleaned.iter().map(Vec::as_slice));
        let layout = fitting(&cleaned, !cleaned.iter().all(|case| is_strict(case)))?;
        Some(Layout { omits_blank_lines: true, ..layout })
    };
    strict().or_else(|| fitting(cases, true)).or_else(without_blanks)
}

/// The layouts that fit all cases, the simplest first.
pub fn layouts(cases: &[&[u8]]) -> Vec<Layout> {
    let as_written = layouts_as_written(cases);
    if !cases.iter().any(|case| case.trim_ascii_end().split_inclusive(|&byte| byte == b'\n').any(is_blank)) {
        return as_written;
    }
    // Blank lines are part of the format if a layout explains them at no more than their own cost. Otherwise they are
    // slips of whoever copied a sample.
    let cleaned: Vec<_> = cases.iter().map(|case| without_blank_lines(case)).collect();
    let cleaned = layouts_as_written(&Vec::from_iter(cleaned.iter().map(Vec::as_slice)));
    let are_slips = match (as_written.first(), cleaned.first()) {
        (Some(written), Some(clean)) => clean.cost + written.blank_lines() * cost::LINE + cost::LOOSE < written.cost,
        (written, _) => written.is_none(),
    };
    if are_slips {
        cleaned.into_iter().map(|layout| Layout { omits_blank_lines: true, ..layout }).collect()
    } else {
        as_written
    }
}

fn is_blank(line: &[u8]) -> bool {
    line.trim_ascii().is_empty()
}

pub fn without_blank_lines(case: &[u8]) -> Vec<u8> {
    case.split_inclusive(|&byte| byte == b'\n').filter(|line| !is_blank(line)).flatten().copied().collect()
}

fn layouts_as_written(cases: &[&[u8]]) -> Vec<Layout> {
    let are_strict = cases.iter().all(|case| is_strict(case));
    let mut layouts = Vec::new();
    if are_strict && !cases.is_empty() {
        layouts.extend(fitting_layouts(cases, false));
    }
    // An empty line at the end may be an empty array, or a slip.
    if !are_strict || cases.iter().any(|case| case.ends_with(b"\n\n")) {
        layouts.extend(fitting_layouts(cases, true));
    }
    layouts.sort_by_key(|layout| layout.cost);
    layouts.into_iter().take_while(Layout::has_structure).collect()
}

/// Whether a case has single spaces between its words and a line feed after each line.
fn is_strict(case: &[u8]) -> bool {
    let has = |part: &[u8]| memchr::memmem::find(case, part).is_some();
    let is_irregular =
        [&b"  "[..], b" \n", b"\n ", b"\t", b"\r", b"\x0c"].into_iter().any(has) || case.starts_with(b" ");
    !is_irregular && (case.ends_with(b"\n") || case.is_empty())
}

fn fitting_layouts(cases: &[&[u8]], is_loose: bool) -> Vec<Layout> {
    let mut by_size = cases.to_vec();
    by_size.sort_by_key(|case| case.len());
    let all: Vec<_> = by_size.into_iter().map(|case| Words::of(case, is_loose)).collect();
    let mut searched: Vec<&Words> = all.iter().take(SEARCHED_CASES).collect();
    let mut fitting = Vec::new();
    for _ in 0..=MAX_REFUTATIONS {
        let mut refuting = None;
        fitting.clear();
        for (cost, parts) in search::layouts(&searched) {
            let mut matcher = Matcher::default();
            let misfit = all.iter().find(|words| !matcher.fits(&parts, words));
            match misfit {
                Some(words) if fitting.is_empty() => refuting = refuting.or(Some(words)),
                Some(_) => {}
                None => fitting.push(Layout::new(parts, matcher.seen, is_loose, cost)),
            }
        }
        let Some(words) = refuting else { break };
        searched.push(words);
    }
    fitting
}

impl Layout {
    fn new(parts: Vec<Part>, mut seen: Vec<Seen>, is_loose: bool, cost: u32) -> Self {
        seen.resize(parts.iter().flat_map(Part::rows).map(Row::end).max().unwrap_or(0), Seen::default());
        let cost = cost + if is_loose { cost::LOOSE } else { 0 };
        let mut layout =
            Self { parts, names: Vec::new(), seen, is_loose, omits_blank_lines: false, cost, citations: Vec::new() };
        layout.names = names::conventional(&layout);
        layout
    }

    /// The layout with the statement's names wherever they fit, and how well the two agree.
    pub fn named_after(mut self, outline: &Outline) -> (Self, i32) {
        let (values, agreement) = alignment::align(&self, outline);
        self.take_from(outline, &values);
        (self, agreement)
    }

    /// Gives each slot the name, the kind and the sentence of its value in the outline, if it has one.
    fn take_from(&mut self, outline: &Outline, values: &[Option<usize>]) {
        self.citations = values.iter().map(|value| Some(outline.line_of((*value)?)?.citation.clone())).collect();
        for (slot, value) in values.iter().enumerate().take(self.names.len()) {
            let Some(value) = value.map(|value| &outline.values[value]) else {
                // The statement's bounds on a name must not apply to another value.
                self.names[slot] = outline.unused_name(&self.names[slot], &self.names[..slot]);
                continue;
            };
            self.names[slot].clone_from(&value.name);
            let is_in_array = |row: &Row| row.array.is_some() && row.values.end == slot;
            let is_one_word = !self.parts.iter().flat_map(Part::rows).any(is_in_array);
            if self.parts.iter().flat_map(Part::counts).any(|count| count.uses(slot)) {
                continue;
            }
            let seen = &mut self.seen[slot];
            // A row of a matrix that is one word is a string of digits.
            seen.digits |= is_one_word && values[slot].is_some_and(|value| outline.is_matrix(value));
            match value.kind {
                Kind::Text => seen.digits = true,
                Kind::Real(places) => {
                    let shown = seen.places.map_or(0, |[_, most]| most);
                    (seen.integer, seen.places) =
                        (true, Some([0, shown.max(places.map_or(1, |places| places as usize))]));
                }
                Kind::Integer | Kind::Unknown => {}
            }
        }
    }

    /// The same layout with strings in these slots, although their words look like integers.
    pub fn with_digit_strings(mut self, slots: &[Slot]) -> Self {
        slots.iter().for_each(|&slot| self.seen[slot].digits = true);
        self.names = names::conventional(&self);
        self
    }

    /// Any lines of any words fit all cases, and say nothing.
    fn has_structure(&self) -> bool {
        let is_any_line = |body: &[Part]| matches!(body, [Part::Line(Row { array: Some(Count::Open), .. })]);
        !self.parts.iter().any(|part| matches!(part, Part::Repeat(Count::Open, body) if is_any_line(body)))
    }

    /// Whether the input is a number alone on its line, and then that many tests of several lines each.
    pub fn has_tests(&self) -> bool {
        matches!(&self.parts[..], [Part::Line(first), Part::Repeat(Count::Of(0, 0), test)] if first.end() == 1 && test.len() > 1)
    }

    fn blank_lines(&self) -> u32 {
        let rows = self.parts.iter().flat_map(Part::rows);
        rows.filter(|row| row.lead.is_none() && row.end() == row.values.start).count() as u32
    }

    /// The spec with this layout, and with only the types that it needs to read the cases.
    pub fn spec(&self) -> Option<Spec> {
        let type_line = |(name, seen): (&String, &Seen)| {
            let form = match seen.places {
                _ if seen.text || seen.digits => Form::Any,
                Some([least, most]) if least == most && !seen.integer => {
                    Form::Decimal { min_places: most as u32, places: most as u32 }
                }
                Some([_, most]) => Form::Decimal { min_places: 0, places: most as u32 },
                None => return None,
            };
            Some(Line::plain(form.text(name, &Spec::default())))
        };
        let types = self.names.iter().zip(&self.seen).filter_map(type_line);
        parse(&spec_text(self.text(), self.is_loose, types), &Default::default()).ok()
    }

    /// The lines of a spec above `where`.
    pub fn text(&self) -> String {
        self.parts.iter().map(|part| self.part_text(part, "")).collect()
    }

    fn part_text(&self, part: &Part, indent: &str) -> String {
        let deeper = format!("{indent}    ");
        let (heading, body): (String, String) = match part {
            Part::Line(row) => return self.row_text(row, indent),
            Part::Either(rows) => ("either".into(), rows.iter().map(|row| self.row_text(row, &deeper)).collect()),
            Part::Repeat(count, body) => (
                format!("repeat {}", self.count_text(count)),
                body.iter().map(|part| self.part_text(part, &deeper)).collect(),
            ),
        };
        format!("{indent}{}:\n{body}", heading.trim_end())
    }

    fn row_text(&self, row: &Row, indent: &str) -> String {
        let mut items = Vec::from_iter(row.lead.iter().map(|lead| format!("\"{lead}\"")));
        items.extend_from_slice(&self.names[row.values.clone()]);
        items.extend(
            row.array.iter().map(|count| format!("{}[{}]", self.names[row.values.end], self.count_text(count))),
        );
        let line = format!("{indent}{}", if items.is_empty() { "\"\"".into() } else { items.join(" ") });
        match self.citations.get(row.values.start).filter(|_| row.values.start < row.end()) {
            Some(Some(citation)) => format!("{line:CITED_WIDTH$}  # line {}\n", citation.line),
            _ => line + "\n",
        }
    }

    fn count_text(&self, count: &Count) -> String {
        let name = |slot: &Slot| &self.names[*slot];
        match count {
            Count::Of(slot, 0) => name(slot).clone(),
            Count::Of(slot, offset @ ..0) => format!("{} - {}", name(slot), -offset),
            Count::Of(slot, offset) => format!("{} + {offset}", name(slot)),
            Count::Twice(slot) => format!("2 * {}", name(slot)),
            Count::PowerOfTwo(slot) => format!("2^{}", name(slot)),
            Count::Product(first, second) => format!("{} * {}", name(first), name(second)),
            Count::Linear(terms, constant) => {
                let stated = statement::Count::Linear(terms.clone(), *constant);
                stated.text(|slot| Some(self.names[slot].as_str())).unwrap_or_default()
            }
            Count::Fixed(count) => count.to_string(),
            Count::Open => String::new(),
            Count::Until(end) => format!("until \"{end}\""),
        }
    }
}
