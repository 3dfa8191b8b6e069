//! Reads what the edges of a graph form: a tree, a connected graph, one with no loops or repeated edges.

use super::mention::is_stated;
use super::paths;
use super::reader::{Place, Reader};
use crate::inputs::spec::{Expr, Op, ScopeId, VarId};
use crate::inputs::statement::passage::Clause;
use crate::inputs::statement::syntax::{Found, Phrase, Piece, Term, pattern};

const CONNECTED: [&str; 5] = [
    r"(is|are|be|guaranteed) connected( (\.|,|and|via|through)|$)",
    "connected( ,)?( [a-z]+){0,2} graph",
    r"(reach|reached|reachable|get|travel|go|walk|move|path|route|way)( \S+){0,6} (from|between) (any|every|each)( \S+)*",
    r"(from|between) (any|every|each)( \S+){1,10} (reach|reached|reachable|get|path|route|travel to any other)( \S+)*",
    r"(get|go|travel) from C \w+ to any other( \S+)*",
];
/// Words with which a phrasing of `CONNECTED` is about some vertices or some paths only.
const NARROWING: &str = "same|own|within|without|atmost|below|except|unless|if";
const TREE: &str =
    r"((correct|valid) (\w+ )?)?trees?|(exactly C|a distinct) (simple )?path between (any|every|each) (pair|C)( \S+)*";
const NO_LOOPS: [&str; 2] = [
    r"(no|not|without|neither)( \S+){0,6} (loops|loop|itself)",
    "(connects?|connecting|joins?|between) (exactly )?(C )?distinct",
];
const NO_REPEATS: [&str; 6] = [
    r"(no|not|without|neither)( \S+){0,6} (multiple|parallel|multi|duplicate|repeated|double) \w+",
    r"(atmost C|no C|only C)( \w+){0,2} (edges?|roads?|\w+ between)( \S+)*",
    r"(pair|edge|road)( \S+){0,8} (atmost|only|exactly) once",
    r"(pair|C \w+)( \S+){0,8} atmost C( \w+)*",
    "(edges|roads) are distinct",
    r"simple( \w+){0,2} graph|(is|and) simple",
];
/// These allow loops, so they mean `simple` only in a graph that is known to have none.
const NO_SECOND_EDGE: [&str; 3] = [
    r"(there are )?no C \w+ (connects?|connecting|joins?|joining) the same pair of \w+",
    r"no C \w+ (is|are) connected (by|with) above C \w+",
    r"no (edge|road) (appears|occurs|(is|will be) (given|listed|described|mentioned))( in the input)? (above once|twice)",
];
const ACYCLIC: &str = r"acyclic|forest|(no|not|without)( \S+){0,5} cycles?";
const ALLOWING: &str = "may|might|possible that|not (be )?connected|allowed\
    |(can|could) (be|contain|have|exist) ([a-z]+ )?(loops|multiple|more|above|several|disconnected)";

/// The rows that are the edges of a graph.
struct Edges {
    vertices: VarId,
    ends: [VarId; 2],
    /// The passage that lists them.
    passage: usize,
    is_tree_sized: bool,
    is_directed: bool,
}

pub fn read(reader: &mut Reader) {
    let mut graphs: Vec<Edges> = Vec::new();
    let blocks = Vec::from_iter((1..reader.spec.scopes.len()).filter_map(|scope| edges_in(reader, scope)));
    let is_one_block = blocks.len() == 1;
    for edges in blocks {
        // Later rows with the same limit are queries on the graph, unless they are counted like a tree's edges.
        if edges.is_tree_sized || graphs.iter().all(|earlier| earlier.vertices != edges.vertices) {
            graphs.push(edges);
        }
    }
    for place in reader.places() {
        let Some(edges) = graphs.iter().rfind(|edges| edges.passage <= place.index).or(graphs.first()) else { return };
        for clause in place.passage.clauses().iter().filter(|clause| !clause.phrase.has(pattern!(ALLOWING))) {
            let is_story = place.passage.is_legend() && !clause.is_promise;
            // A legend also says what to find out or to achieve, in the same words. The count of a tree's edges settles it.
            if !is_story || edges.is_tree_sized || (graphs.len() == 1 && !place.passage.sets_a_task()) {
                read_clause(reader, place, clause, edges);
            }
        }
    }
    // With a second block, a path might need the edges of both.
    if let ([edges], true) = (&graphs[..], is_one_block) {
        read_promises(reader, edges);
    }
}

/// Reads the guarantees whose meaning depends on what else is known of the graph.
fn read_promises(reader: &mut Reader, edges: &Edges) {
    let [count, from, to] = [edges.vertices, edges.ends[0], edges.ends[1]].map(|var| reader.name(var));
    let has_no_loops = ["!=", "<"].iter().any(|symbol| reader.facts.has(&format!("{from} {symbol} {to}")));
    let leads_forwards = edges.is_directed && paths::lead_forwards(reader, edges.ends);
    for place in reader.places() {
        for clause in &place.passage.clauses() {
            if clause.is_description || (place.passage.is_legend() && !clause.is_promise) {
                continue;
            }
            if leads_forwards {
                paths::read_clause(reader, place, clause, count, [from, to]);
            }
            if let Some(found) = clause.phrase.find(pattern!(format!("({})( [.,;])?$", NO_SECOND_EDGE.join("|"))))
                && is_stated(place, &found.pieces)
                && allows_one_edge(&found)
                && has_no_loops
                && !edges.is_directed
                && reader.add(place, &[format!("simple({count}, {from}, {to})")], clause.phrase.span(), false)
            {
                found.mark_read();
            }
        }
    }
}

fn read_clause(reader: &mut Reader, place: Place, clause: &Clause, edges: &Edges) {
    let [count, from, to] = [edges.vertices, edges.ends[0], edges.ends[1]].map(|var| reader.name(var));
    let form = |name: &str| format!("{name}({count}, {from}, {to})");
    let tree = edges.is_tree_sized.then(|| form("tree"));
    let no_repeats = if edges.is_directed { format!("distinct({from}, {to})") } else { form("simple") };
    let phrase = &clause.phrase;
    let is_connected = !edges.is_directed
        && phrase.find_all(pattern!(CONNECTED.join("|"))).iter().all(|found| connects_all(phrase, found));
    let has_no_repeats = phrase.find_all(pattern!(NO_REPEATS.join("|"))).iter().all(allows_one_edge)
        && (edges.is_directed || !phrase.has(pattern!("(same|each|C) direction")));
    let rules = [
        (pattern!(TREE), tree.clone()),
        (pattern!(CONNECTED.join("|")), tree.clone().or(is_connected.then(|| form("connected")))),
        (pattern!(NO_LOOPS.join("|")), Some(format!("{from} != {to}"))),
        (pattern!(NO_REPEATS.join("|")), has_no_repeats.then_some(no_repeats)),
        (pattern!(ACYCLIC), tree.or(edges.is_directed.then(|| form("acyclic")))),
        (pattern!("bipartite"), (clause.is_promise || !place.passage.is_legend()).then(|| form("bipartite"))),
    ];
    for (phrasing, constraint) in rules {
        let found = clause.phrase.find_all(phrasing);
        let Some(constraint) = constraint.filter(|_| !found.is_empty()) else { continue };
        // Vertices with no bounds of their own are numbered from 1, unless a sample shows otherwise.
        let unbounded = edges.ends.iter().filter(|&&end| !reader.has_upper_bound(end)).map(|&end| reader.name(end));
        let mut constraints: Vec<_> =
            unbounded.flat_map(|end| [format!("1 <= {end}"), format!("{end} <= {count}")]).collect();
        constraints.push(constraint);
        if reader.facts.has(&form("tree")) || reader.add(place, &constraints, clause.phrase.span(), false) {
            found.iter().for_each(Found::mark_read);
        }
    }
}

/// Whether a match of `CONNECTED` promises a path between any two vertices, and no more.
fn connects_all(clause: &Phrase, found: &Found) -> bool {
    let is_counted = clause.before(found).has(pattern!(r"(no|not|atmost C|only C|exactly C|a distinct)( \w+)?$"));
    let words = Phrase::of(found.pieces.iter().copied());
    // "Using only the roads" allows every edge, and "using only red roads" does not.
    let allows_all_edges = !words.has(pattern!("only"))
        || words.has(pattern!(r"only( along| by| via)?( the| these)?( given)? \w+( [.,;])?$"));
    !is_counted && allows_all_edges && !words.has(pattern!(NARROWING))
}

/// Whether words against repeated edges allow a pair of vertices just one, unlike "at most two roads", "at most one path"
/// and "no two roads have the same length".
fn allows_one_edge(found: &Found) -> bool {
    let words = Phrase::of(found.pieces.iter().copied());
    let all_are = |phrasing, expected| {
        let number = |found: &Found| found.group("number").and_then(Piece::term).and_then(Term::integer);
        words.find_all(phrasing).iter().all(|found| number(found) == Some(expected))
    };
    let is_about_ends = words.has(pattern!(
        r"same (pair|C|end\w*|cities|towns|vertices|nodes)|between|connected (by|with)|coincide|(are|is) (the same|equal|identical)"
    ));
    all_are(pattern!("(atmost|only|above) (?<number>C)"), 1)
        && all_are(pattern!("no (?<number>C)"), 2)
        && !words.has(pattern!(r"^\w+ C (simple )?paths?"))
        && (is_about_ends || !words.has(pattern!("^no C")))
}

fn edges_in(reader: &Reader, scope: ScopeId) -> Option<Edges> {
    let (vertices, ends) = ends_in(reader, scope).filter(|(_, ends)| reader.is_column(ends[0]))?;
    let count = &reader.spec.scopes[scope].count;
    let is_one_less =
        |edges: VarId| reader.facts.has(&format!("{} == {} - 1", reader.name(edges), reader.name(vertices)));
    let has_one_way =
        |place: &Place| place.passage.whole().find_all(pattern!(paths::WAYS)).iter().any(paths::is_one_way);
    Some(Edges {
        vertices,
        ends,
        passage: reader.value_of(ends[0]).map_or(0, |value| reader.outline.values[value].passage),
        is_tree_sized: *count == Op::Sub.of(Expr::Var(vertices), Expr::Const(1))
            || count.as_var().is_some_and(is_one_less),
        is_directed: reader.says(pattern!("directed|unidirectional|oriented"))
            || reader.places().iter().any(has_one_way),
    })
}

/// Two neighbours in a row that have the same limit, and that limit. With no bounds, they are the first two values.
fn ends_in(reader: &Reader, scope: ScopeId) -> Option<(VarId, [VarId; 2])> {
    let spec = reader.spec;
    let numbers_of = |scope| {
        Vec::from_iter(spec.vars_of(scope).filter(|&var| reader.is_number(var) && spec.vars[var].branch.is_none()))
    };
    let (row, header) = (numbers_of(scope), numbers_of(spec.scopes[scope].parent));
    let is_below = |low: VarId, high: VarId| {
        let (low, high) = (reader.name(low), reader.name(high));
        [format!("{low} <= {high}"), format!("{low} < {high}"), format!("{low} <= {high} - 1")]
            .iter()
            .any(|fact| reader.facts.has(fact))
    };
    for pair in row.windows(2) {
        let limits_both =
            |limit: &&VarId| is_below(pair[1], **limit) && (is_below(pair[0], **limit) || is_below(pair[0], pair[1]));
        if let Some(&vertices) = header.iter().find(limits_both) {
            return Some((vertices, [pair[0], pair[1]]));
        }
    }
    let ends = row
        .first_chunk()
        .filter(|ends: &&[VarId; 2]| !ends.iter().any(|&end| reader.facts.mention(reader.name(end))))?;
    Some((*header.first()?, *ends))
}
