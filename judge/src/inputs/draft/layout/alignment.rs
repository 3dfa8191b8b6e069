//! Gives the statement's names to a layout that only the cases have shown, where its description fits no case.

use super::Layout;
use super::matcher::{Part, Slot};
use crate::inputs::statement::{Kind, Outline};

/// What the layout shows of a slot.
struct Shape<'a> {
    slot: Slot,
    is_repeated: bool,
    is_array: bool,
    starts_line: bool,
    lead: Option<&'a str>,
}

/// For each slot, the value of the outline that it is, and how well they agree in all. Both keep their order.
pub fn align(layout: &Layout, outline: &Outline) -> (Vec<Option<usize>>, i32) {
    let mut shapes = Vec::new();
    match &layout.parts[..] {
        [first, Part::Repeat(_, test)] if layout.has_tests() => {
            add_shapes(std::slice::from_ref(first), false, &mut shapes);
            add_shapes(test, false, &mut shapes);
        }
        parts => add_shapes(parts, false, &mut shapes),
    }
    // The types of query come in any order, so those that the statement lists are matched by their first word.
    let position_of = |lead| outline.lines.iter().position(|line| line.lead.as_deref() == lead);
    for queries in shapes.chunk_by_mut(|shape, next| shape.lead.is_some() && next.lead.is_some()) {
        queries.sort_by_key(|shape| position_of(shape.lead));
    }
    // `best[s][v]` is the highest agreement between the shapes from `s` on and the values from `v` on.
    let values = outline.values.len();
    let mut best = vec![vec![0; values + 1]; shapes.len() + 1];
    for (at, shape) in shapes.iter().enumerate().rev() {
        for value in (0..values).rev() {
            let paired = best[at + 1][value + 1] + agreement(layout, shape, outline, value);
            best[at][value] = paired.max(best[at + 1][value]).max(best[at][value + 1]);
        }
    }
    let mut matched = vec![None; layout.names.len()];
    let (mut at, mut value) = (0, 0);
    while at < shapes.len() && value < values {
        let agreement = agreement(layout, &shapes[at], outline, value);
        if agreement > 0 && best[at][value] == best[at + 1][value + 1] + agreement {
            matched[shapes[at].slot] = Some(value);
            (at, value) = (at + 1, value + 1);
        } else if best[at][value] == best[at + 1][value] {
            at += 1;
        } else {
            value += 1;
        }
    }
    (matched, best[0][0])
}

fn add_shapes<'a>(parts: &'a [Part], is_repeated: bool, shapes: &mut Vec<Shape<'a>>) {
    for part in parts {
        if let Part::Repeat(_, body) = part {
            add_shapes(body, true, shapes);
            continue;
        }
        for row in part.rows() {
            shapes.extend((row.values.start..row.end()).map(|slot| Shape {
                slot,
                is_repeated: is_repeated || slot == row.values.end,
                is_array: slot == row.values.end,
                starts_line: slot == row.values.start,
                lead: row.lead.as_deref(),
            }));
        }
    }
}

/// It is positive if the slot may be the value.
fn agreement(layout: &Layout, shape: &Shape, outline: &Outline, index: usize) -> i32 {
    let (value, line, seen) = (&outline.values[index], outline.line_of(index), layout.seen[shape.slot]);
    let lead = line.and_then(|line| line.lead.as_deref());
    let is_number = matches!(value.kind, Kind::Integer | Kind::Real(_));
    if (is_number && seen.text) || (lead.is_some() && shape.lead.is_some() && lead != shape.lead) {
        return -1;
    }
    let points = |is_met: bool, points: i32| if is_met { points } else { 0 };
    points(shape.is_repeated == outline.is_repeated(index), 3)
        + points(shape.is_array == value.count.is_some(), 2)
        + points((value.kind == Kind::Text) == (seen.text || seen.digits), 2)
        + points(shape.starts_line == line.is_some_and(|line| line.values.start == index), 1)
        + points(shape.lead == lead, 1)
        - 4
}
