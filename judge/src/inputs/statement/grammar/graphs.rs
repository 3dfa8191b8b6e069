//! Reads what the edges of a graph form: a tree, a connected graph, one with no loops or repeated edges.

use super::reader::{Place, Reader, Side};
use crate::inputs::spec::{Expr, Op, VarId};
use crate::inputs::statement::passage::Clause;
use crate::inputs::statement::syntax::{Found, Pattern, pattern};

const TREE: &str = r"trees?";
const CONNECTED: &str = r"(is|are|be|guaranteed) connected( (\.|,|and|via|through)|$)|connected( ,)?( [a-z]+){0,2} graph|(reach|reached|reachable|get|travel|go|walk|move|path|route|way)( \S+){0,6} (from|between) (any|every|each)( \S+)*|(from|between) (any|every|each)( \S+){1,10} (reach|reached|reachable|get|path|route)( \S+)*";
const NO_LOOPS: &str = r"(no|not|without|neither)( \S+){0,6} (loops|loop|itself)|(connects?|connecting|joins?|between) (exactly )?(C )?distinct";
const NO_REPEATS: &str = r"(no|not|without|neither)( \S+){0,6} (multiple|parallel|multi|duplicate|repeated|double) \w+|(atmost C|no C|only C)( \w+){0,2} (edges?|roads?|\w+ between)( \S+)*|(pair|edge|road)( \S+){0,8} (atmost|only|exactly) once|(pair|C \w+)( \S+){0,8} atmost C( \w+)*|(edges|roads) are distinct|simple( \w+){0,2} graph|(is|and) simple";
const ACYCLIC: &str = r"acyclic|forest|(no|not|without)( \S+){0,5} cycles?";

/// The rows that are the edges of a graph.
struct Edges {
    vertices: VarId,
    ends: [VarId; 2],
    /// The passage that lists them.
    passage: usize,
    is_tree_sized: bool,
}

pub fn read(reader: &mut Reader) {
    let all = all_edges(reader);
    let is_directed = reader
        .passages
        .all
        .iter()
        .any(|passage| passage.whole().has(pattern!("directed|C way|unidirectional|oriented|C directional")));
    for place in reader.places() {
        let Some(edges) = all.iter().rfind(|edges| edges.passage <= place.index).or(all.first()) else { return };
        // A legend also says what to find out or to achieve, in the same words.
        let is_task = place.passage.whole().has(pattern!("if|whether|find|determine|check|wants?|needs?|should|must|so that|such that|after|called|call|will|would|may|task|make|choose|remove|is the|recall|\\?"));
        for clause in place.passage.clauses() {
            let is_story = place.passage.is_legend() && !clause.is_promise;
            let is_denied = clause.phrase.has(pattern!("may|might|(can|could) (be|contain|have|exist) (\\w+ )?(loops|multiple|more|above|several|disconnected)|possible that|not (be )?connected|allowed"));
            if !is_denied && !(is_story && (is_task || all.len() > 1) && !edges.is_tree_sized) {
                read_clause(reader, place, &clause, edges, is_directed);
            }
        }
    }
}

fn read_clause(reader: &mut Reader, place: Place, clause: &Clause, edges: &Edges, is_directed: bool) {
    let [count, from, to] = [edges.vertices, edges.ends[0], edges.ends[1]].map(|var| reader.name(var));
    let form = |name: &str| format!("{name}({count}, {from}, {to})");
    let is_story = place.passage.is_legend() && !clause.is_promise;
    let tree = edges.is_tree_sized.then(|| form("tree"));
    let connected = tree.clone().or((!is_directed).then(|| form("connected")));
    let repeats = if is_directed { format!("distinct({from}, {to})") } else { form("simple") };
    let rules: [(&'static Pattern, Option<String>); 6] = [
        (pattern!(TREE), tree.clone()),
        (pattern!(CONNECTED), connected),
        (pattern!(NO_LOOPS), Some(format!("{from} != {to}"))),
        (pattern!(NO_REPEATS), Some(repeats)),
        (pattern!(ACYCLIC), tree.or(is_directed.then(|| form("acyclic")))),
        (pattern!("bipartite"), (!is_story).then(|| form("bipartite"))),
    ];
    for (pattern, constraint) in rules {
        let found = clause.phrase.find_all(pattern);
        let Some(constraint) = constraint.filter(|_| !found.is_empty()) else { continue };
        // Vertices with no bounds of their own are numbered from 1, unless a sample shows otherwise.
        let unbounded =
            edges.ends.iter().filter(|&&end| !reader.is_bounded(end, Side::Upper)).map(|&end| reader.name(end));
        let mut constraints: Vec<_> =
            unbounded.flat_map(|end| [format!("1 <= {end}"), format!("{end} <= {count}")]).collect();
        if !reader.has_fact(&form("tree")) {
            constraints.push(constraint);
        }
        if constraints.is_empty() || reader.add(place, &constraints, &place.passage.cite(clause.phrase.span()), false) {
            found.iter().for_each(Found::mark_read);
            edges.ends.iter().for_each(|&end| reader.note_bound(end, Side::Upper));
        }
    }
}

/// Each block whose rows have two neighbours with the same limit. With no limits, they are its first two values.
fn all_edges(reader: &Reader) -> Vec<Edges> {
    let spec = reader.spec;
    let mut all = Vec::new();
    for (scope, about) in spec.scopes.iter().enumerate().skip(1) {
        let row: Vec<_> =
            spec.vars_of(scope).filter(|&var| reader.is_number(var) && spec.vars[var].branch.is_none()).collect();
        let header: Vec<_> = spec.vars_of(about.parent).filter(|&var| reader.is_number(var)).collect();
        let limit_of = |end: VarId| {
            let limits = |count: &VarId| {
                ["<= {}", "< {}", "<= {} - 1"].iter().any(|form| {
                    reader.has_fact(&format!("{} {}", reader.name(end), form.replace("{}", reader.name(*count))))
                })
            };
            header.iter().copied().find(limits)
        };
        let is_ordered = |pair: &[VarId]| {
            ["<", "<="]
                .iter()
                .any(|symbol| reader.has_fact(&format!("{} {symbol} {}", reader.name(pair[0]), reader.name(pair[1]))))
        };
        let bounded = row.windows(2).find_map(|pair| {
            Some((limit_of(pair[1]).filter(|&limit| limit_of(pair[0]) == Some(limit) || is_ordered(pair))?, pair))
        });
        let is_unbounded = |pair: &&[VarId]| {
            pair.iter().all(|&end| !reader.is_bounded(end, Side::Upper)) && !reader.has_fact_on(pair[0])
        };
        let unbounded = || header.first().copied().zip(row.windows(2).next().filter(is_unbounded));
        let Some((vertices, pair)) = bounded.or_else(unbounded).filter(|(_, pair)| reader.is_column(pair[0])) else {
            continue;
        };
        let is_tree_sized = about.count == Op::Sub.of(Expr::Var(vertices), Expr::Const(1))
            || reader.has_fact(&format!(
                "{} == {} - 1",
                about.count.as_var().map_or("", |var| reader.name(var)),
                reader.name(vertices)
            ));
        let passage = reader.value_of(pair[0]).map_or(0, |value| reader.outline.values[value].passage);
        // Later rows with the same limit are queries on the graph, unless they are counted like a tree's edges.
        if is_tree_sized || all.iter().all(|earlier: &Edges| earlier.vertices != vertices) {
            all.push(Edges { vertices, ends: [pair[0], pair[1]], passage, is_tree_sized });
        }
    }
    all
}
