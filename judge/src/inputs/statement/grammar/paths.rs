//! Reads which vertices of a directed graph can be reached from which.

use super::mention::is_stated;
use super::reader::{Place, Reader};
use super::spelling::spell;
use crate::inputs::spec::VarId;
use crate::inputs::statement::passage::Clause;
use crate::inputs::statement::syntax::{Found, Piece, Term, pattern};

/// A phrasing fills its whole clause, since further words could make it a condition or restrict the vertices.
const START: &str = "^((, )?and )?(guaranteed )?((, )?that )?";
const END: &str =
    r"( (using|via|along|through|by)(( these| the given) \w+|( the)?( directed)? (roads|edges|arcs)))?( \.)?$";
const EXISTS: &str = "(there (is|exists)( always)?|there always exists) (an?|atleast C) (directed )?(path|route|way)";
const ABLE: &str = "((you|we|C) can( always)?|it is (always )?possible to)";
const NOUN: &str = "(vertex|vertices|nodes?|city|cities|towns?|intersections?|junctions?|rooms?|stations?|islands?)";

pub const WAYS: &str = "(?<ways>C) (way|directional)";

/// Whether a match of `WAYS` says "one-way".
pub fn is_one_way(found: &Found) -> bool {
    found.group("ways").and_then(Piece::term).and_then(Term::integer) == Some(1)
}

/// One end of a path: a vertex by its number, or every vertex.
fn end(name: &str) -> String {
    format!("((the )?({NOUN} )?(number )?(?<{name}>[CNT])|(all|any|each|every)( the)?(( other)? {NOUN}| others?))")
}

/// `count` and `ends` are the names of the graph's size and of the two ends of an edge.
pub fn read_clause(reader: &mut Reader, place: Place, clause: &Clause, count: &str, [from, to]: [&str; 2]) {
    let phrasings = [
        pattern!(format!("{START}({EXISTS}|{ABLE} (get|go|travel)) from {} to {}{END}", end("source"), end("target"))),
        pattern!(format!("{START}{ABLE} reach {} from {}{END}", end("target"), end("source"))),
        pattern!(format!(
            "{START}{} ((is|are) (always )?reachable|can be reached) from {}{END}",
            end("target"),
            end("source")
        )),
        pattern!(format!(
            "{START}from {} (, )?({EXISTS} to|{ABLE} (reach|(get|go|travel) to)) {}{END}",
            end("source"),
            end("target")
        )),
        pattern!(format!("{START}(the|this) (given )?graph is strongly connected{END}")),
    ];
    let Some(found) = phrasings.into_iter().find_map(|phrasing| clause.phrase.find(phrasing)) else { return };
    let constraint = match ["source", "target"].map(|name| vertex(reader, place, &found, name)) {
        [End::One(source), End::One(target)] => format!("reachable({count}, {from}, {to}, {source}, {target})"),
        [End::One(source), End::Every] => format!("reachable({count}, {from}, {to}, {source})"),
        [End::Every, End::One(target)] => format!("reachable({count}, {to}, {from}, {target})"),
        [End::Every, End::Every] => format!("strongly_connected({count}, {from}, {to})"),
        _ => return,
    };
    if is_stated(place, &found.pieces) && reader.add(place, &[constraint], clause.phrase.span(), false) {
        found.mark_read();
    }
}

enum End {
    One(String),
    Every,
    Unknown,
}

fn vertex(reader: &Reader, place: Place, found: &Found, name: &str) -> End {
    let Some(piece) = found.group(name) else { return End::Every };
    piece.term().and_then(|term| spell(reader, place, term)).map_or(End::Unknown, End::One)
}

/// Whether nothing suggests that an edge leads from its second end to its first, or both ways.
pub fn lead_forwards(reader: &Reader, [from, to]: [VarId; 2]) -> bool {
    let directions = [
        pattern!(r"from (the )?(\w+ )?(?<from>N) to (the )?(\w+ )?(?<to>N)"),
        pattern!(r"to (the )?(\w+ )?(?<to>N) from (the )?(\w+ )?(?<from>N)"),
    ];
    reader.places().into_iter().all(|place| {
        let sentence = place.passage.whole();
        let var = |found: &Found, name| reader.resolve(found.group(name)?.term()?.as_name()?, place);
        let is_backwards = |found: &Found| [var(found, "from"), var(found, "to")] == [Some(to), Some(from)];
        !sentence.has(pattern!("undirected|bi ?directional|(both|either) (directions?|ways?)|not directed|mixed"))
            && sentence.find_all(pattern!(WAYS)).iter().all(is_one_way)
            && !directions.iter().flat_map(|direction| sentence.find_all(direction)).any(|found| is_backwards(&found))
    })
}
