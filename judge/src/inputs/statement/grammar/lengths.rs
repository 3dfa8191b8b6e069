//! Reads the lengths of strings that follow from how the input is listed.

use super::reader::Reader;
use super::subjects;
use crate::inputs::spec::{Item, Line, Node, VarId};
use crate::inputs::statement::syntax::pattern;

/// A line of "m characters" is one string of that length, or an array of strings of one character.
pub fn read_listed(reader: &mut Reader) {
    for (index, value) in reader.outline.values.iter().enumerate() {
        let Some(var) = reader.var_of(index).filter(|&var| reader.spec.is_text(var)) else { continue };
        let is_one_per_row = reader.is_repeated(var) && value.length.is_none() && !reader.outline.is_matrix(index);
        let length = match value.length.as_ref().or(value.count.as_ref()) {
            Some(_) if is_in_array(&reader.spec.layout, var) => value.length.as_ref().map(|_| "1".into()),
            Some(count) if !is_one_per_row => count.text(|value| Some(reader.name(reader.var_of(value)?))),
            _ => None,
        };
        if let Some(length) = length {
            reader.add_from_sentence(reader.place(value.passage), &[format!("len({}) == {length}", reader.name(var))]);
        }
    }
}

fn is_in_array(nodes: &[Node], var: VarId) -> bool {
    let has_it =
        |line: &Line| line.items.iter().any(|item| matches!(item, Item::Array(_, vars) if vars.contains(&var)));
    nodes.iter().any(|node| match node {
        Node::Line(line) => has_it(line),
        Node::Either { lines, .. } => lines.iter().any(has_it),
        Node::Repeat { body, .. } => is_in_array(body, var),
    })
}

/// Reads "an integer n -- the length of the string".
pub fn read_described(reader: &mut Reader) {
    let phrasing = pattern!(
        "(--|-|,|is|denoting|representing)( the)? (lengths?|sizes?|number of (characters|letters)) (of|in)( [a-z]+){0,2} \
         (strings?|words?|N)( N)?"
    );
    for place in reader.places().into_iter().filter(|place| !place.passage.is_legend()) {
        let Some(found) = place.passage.whole().find(phrasing) else { continue };
        let first = subjects::introduced_here(reader, place, 0).first().copied();
        let Some(length) = first.filter(|&var| reader.is_number(var)) else { continue };
        let names = found.names().into_iter();
        let mut strings: Vec<_> = names.filter_map(|name| reader.resolve(name, place)).collect();
        if strings.is_empty() {
            strings.extend((length..reader.spec.vars.len()).find(|&var| reader.spec.is_text(var)));
        }
        strings.retain(|&var| reader.spec.is_text(var) && !reader.has_upper_bound(var));
        let equation = |&string: &VarId| format!("len({}) == {}", reader.name(string), reader.name(length));
        let equations: Vec<_> = strings.iter().map(equation).collect();
        reader.add_from_sentence(place, &equations);
    }
}
