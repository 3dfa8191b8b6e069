//! The names that contestants would give the values of a layout.

use super::Layout;
use super::matcher::{Part, Row};

/// Returns a name for each slot.
pub fn conventional(layout: &Layout) -> Vec<String> {
    let mut namer = Namer { layout, names: Vec::new() };
    namer.parts(&layout.parts, false);
    namer.names
}

struct Namer<'a> {
    layout: &'a Layout,
    names: Vec<String>,
}

impl Namer<'_> {
    fn parts(&mut self, parts: &[Part], is_record: bool) {
        for part in parts {
            match part {
                Part::Line(row) => self.row(row, is_record),
                Part::Either(rows) => rows.iter().for_each(|row| self.row(row, true)),
                Part::Repeat(_, body) => self.parts(body, body.len() == 1),
            }
        }
    }

    fn row(&mut self, row: &Row, is_record: bool) {
        for slot in row.values.start..row.end() {
            let is_count = self.layout.parts.iter().flat_map(Part::counts).any(|count| count.uses(slot));
            let choices = match self.layout.seen.get(slot) {
                Some(seen) if seen.text || seen.digits => "s r w",
                _ if slot == row.values.end => "a b c d e",
                _ if slot == 0 && self.layout.has_tests() => "t",
                _ if is_record && !is_count => "x y z w u v p c d e f g h",
                _ => "n m k q p d",
            };
            let mut numbered = (1..).flat_map(|round| {
                choices.split(' ').map(move |name| if round == 1 { name.to_owned() } else { format!("{name}{round}") })
            });
            self.names.extend(numbered.find(|name| !self.names.contains(name)));
        }
    }
}
