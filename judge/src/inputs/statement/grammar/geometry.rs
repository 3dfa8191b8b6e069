//! Reads what the points of the input form: a convex or a simple polygon, or a set with no three on a line.
//!
//! A statement spreads this over several sentences, so all of them are gathered first. If the spec has no form for what
//! they say together, nothing is claimed, and they count as not understood.

use super::mention::is_stated;
use super::reader::{Place, Reader};
use crate::inputs::parse::extend;
use crate::inputs::solver::Solver;
use crate::inputs::spec::{ScopeId, VarId};
use crate::inputs::statement::syntax::{Found, Pattern, Phrase, pattern};
use crate::inputs::structures::points::MAX_NONCOLLINEAR;

const DIRECTION: &str = "(counter|anti) ?clock ?wise|ccw|clock ?wise";
/// What comes before a direction that is the order of the input, and not that of something in the story.
const LISTED: &str = "(given|listed|ordered|specified|described|presented|provided|follow|is|are|polygon|order( of)?)\
    ( ,)?( in)?( the| an?)?$";
const SIMPLE: &str = "simple polygon|polygon is simple\
    |(no|not|without)( have| has| contain)?( any)? self ?(intersect|cross)[a-z]*( (and|or|nor)( no)? self ?(touch|tangen)[a-z]*)?\
    |not (intersect|cross)( (or|nor) touch)? itself";
/// A polygon that the story presents, and not one that is to be found.
const PRESENTED: &str = r"(given|shape of|form of|represented (as|by)) an? (\S+ ){0,3}polygon|(given|listed) in";
/// A polygon that is more special or more degenerate than any form says, or that is shuffled or mirrored.
const OTHER_POLYGONS: &str = "regular|rectilinear|orthogonal|parallel\
    |(may|can|could|might) ([a-z]+ ){0,3}(touch|coincide|degenerate|repeat)\
    |(any|arbitrary|random|no particular) order|shuffled|axis( [a-z]+){0,4} (down|downwards?|left)";
const ON_A_LINE: &str = "(which |that )?((are|is|lie|lies|lay|will be|be) )?(located |situated )?\
    (coll?inear|(on|in|along) (the same|a single|a common|a|C) (straight )?line)";
const POINTS: &str = "(of )?(the |these )?(given |distinct )?\
    (?<in_a_row>(consecutive|consecutively following|adjacent|successive|neighbou?ring) )?(?<kind>[a-z]+ )??([a-z]+ )??";

/// A run with one point in each row.
struct List {
    scope: ScopeId,
    coordinates: [VarId; 2],
    /// The passages from the one that lists the points to the last before the next values.
    passages: std::ops::Range<usize>,
}

/// The words that say one thing, with their sentence.
struct Saying<'a> {
    place: Place<'a>,
    found: Found<'a>,
}

impl<'a> Saying<'a> {
    fn before(&self) -> Phrase<'a> {
        self.place.passage.whole().before(&self.found)
    }

    fn after(&self) -> Phrase<'a> {
        self.place.passage.whole().after(&self.found)
    }
}

pub fn read(reader: &mut Reader) {
    let lists = Vec::from_iter((1..reader.spec.scopes.len()).filter_map(|scope| list_in(reader, scope)));
    let has_vertices = |list: &&List| {
        list.passages.clone().any(|index| {
            reader.place(index).passage.whole().has(pattern!("polygons?|polygon's|vertices|vertex|corners?"))
        })
    };
    if let [polygon] = Vec::from_iter(lists.iter().filter(has_vertices))[..] {
        read_polygon(reader, polygon, &lists);
    }
    if let [list] = &lists[..] {
        read_noncollinear(reader, list);
    }
}

fn read_polygon(reader: &mut Reader, polygon: &List, lists: &[List]) {
    let is_about_it = |place: &Place| {
        let is_about_others =
            lists.iter().any(|list| list.scope != polygon.scope && list.passages.contains(&place.index));
        let names_it = place.passage.whole().has(pattern!("polygon"));
        let is_story = place.passage.is_legend() && !place.passage.whole().has(pattern!("guaranteed"));
        (names_it || !is_about_others) && (!is_story || place.passage.whole().has(pattern!(PRESENTED)))
    };
    let places = Vec::from_iter(reader.places().into_iter().filter(is_about_it));
    let convex = sayings(&places, pattern!("(strictly )?convex"));
    let is_convex = !convex.is_empty()
        && !reader.says(pattern!(r"(not|non|may)( \w+){0,3} convex|nonconvex|concave|convex (hull|or)"));
    // A polygon that may be convex in words that were not read must not pass for just any simple one.
    let simple = sayings(&places, pattern!(SIMPLE));
    let may_be_convex = reader.says(pattern!("convex")) && !reader.says(pattern!(r"may( \w+)? convex"));
    if reader.says(pattern!(OTHER_POLYGONS)) || !(is_convex || (!simple.is_empty() && !may_be_convex)) {
        return;
    }
    let either_way = sayings(
        &places,
        pattern!(format!("({DIRECTION})( order)?( ,)? or( in)?( the)? ({DIRECTION}|reversed?|opposite)")),
    );
    let mut directions = sayings(&places, pattern!(DIRECTION));
    directions.retain(|saying| either_way.is_empty() && is_order_of(polygon, saying));
    let is_clockwise = |saying: &Saying| saying.found.pieces[0].label().starts_with("clock");
    let clockwise = directions.iter().filter(|saying| is_clockwise(saying)).count();
    let has_direction = !directions.is_empty() && [0, directions.len()].contains(&clockwise);
    directions.retain(|_| has_direction);
    let no_straight_angles = no_three_on_a_line(reader, &places, polygon, true);
    let is_strict = !no_straight_angles.is_empty() || convex.iter().any(|saying| saying.found.pieces.len() == 2);
    let name = match (is_convex, has_direction) {
        (true, true) if is_strict => "convex",
        (true, true) => "weakly_convex",
        (true, false) => return,
        (false, true) => "counterclockwise",
        (false, false) => "polygon",
    };
    let [x, y] = polygon.coordinates.map(|var| reader.name(var));
    let constraint =
        if has_direction && clockwise > 0 { format!("{name}({y}, {x})") } else { format!("{name}({x}, {y})") };
    if reader.add_from_sentence(if is_convex { convex[0].place } else { simple[0].place }, &[constraint]) {
        let implied = sayings(&places, pattern!("polygon|non ?degenerate"));
        let strictness = no_straight_angles.into_iter().filter(|_| is_convex);
        let all = [convex, simple, directions, either_way, implied].into_iter().flatten().chain(strictness);
        all.for_each(|saying| saying.found.mark_read());
    }
}

/// Whether a direction is the only one in which the vertices may be listed.
fn is_order_of(polygon: &List, saying: &Saying) -> bool {
    let (before, after) = (saying.before(), saying.after());
    let is_in_layout = saying.place.index == polygon.passages.start && after.has(pattern!("^(order|traversal)"));
    let is_about_points =
        saying.place.passage.whole().has(pattern!("vertices|points|corners|coordinates|they|polygon"));
    (is_in_layout || (is_about_points && before.has(pattern!(LISTED))))
        && !after.has(pattern!("or|reversed?|opposite"))
        && !before.has(pattern!("or( in)?( the)?$"))
}

fn read_noncollinear(reader: &mut Reader, list: &List) {
    // The statement may count other points among the three.
    let is_other_x = |var: &VarId| *var != list.coordinates[0] && reader.name(*var).starts_with(['x', 'X']);
    let sayings = no_three_on_a_line(reader, &reader.places(), list, false);
    if sayings.is_empty() || reader.values_of_spec().iter().any(is_other_x) || !is_checkable(reader, list) {
        return;
    }
    let [x, y] = list.coordinates.map(|var| reader.name(var));
    for Saying { place, found } in sayings {
        if !found.pieces[0].is_read() && reader.add_from_sentence(place, &[format!("noncollinear({x}, {y})")]) {
            found.mark_read();
        }
    }
}

/// The matches of a phrasing in those sentences that state it as a fact.
fn sayings<'a>(places: &[Place<'a>], phrasing: &'static Pattern) -> Vec<Saying<'a>> {
    let mut sayings = Vec::new();
    for &place in places.iter().filter(|place| !place.passage.is_legend() || !place.passage.sets_a_task()) {
        let stated =
            place.passage.whole().find_all(phrasing).into_iter().filter(|found| is_stated(place, &found.pieces));
        sayings.extend(stated.map(|found| Saying { place, found }));
    }
    sayings
}

/// Where it is said that no three points are on a line. With `in_a_row`, it may also be said of neighbours only.
fn no_three_on_a_line<'a>(reader: &Reader, places: &[Place<'a>], list: &List, in_a_row: bool) -> Vec<Saying<'a>> {
    let mut all = sayings(places, pattern!(format!("no (?<count>C) (or more )?{POINTS}{ON_A_LINE}")));
    // "No three red points" are not all of them, but only a row with a further value can tell which are red.
    let has_attributes = reader.spec.vars_of(list.scope).count() > 2;
    all.retain(|saying @ Saying { place, found }| {
        // "On a line through the origin" is about some lines only.
        let after = saying.after();
        let is_any_line = after.pieces.is_empty() || after.has(pattern!(r"^([.;)]|(, )?(and|no|all|thatis))"));
        let is_three = found.group("count").is_some_and(|count| ["three", "3"].contains(&place.passage.text_of(count)));
        let is_any_kind = found
            .group("kind")
            .is_none_or(|kind| ["points", "vertices", "them", "which"].contains(&kind.label()) || !has_attributes);
        is_three && is_any_line && is_any_kind && (in_a_row || !found.has("in_a_row"))
    });
    all
}

/// Whether the bounds that were read keep the points few enough for `noncollinear`.
fn is_checkable(reader: &Reader, list: &List) -> bool {
    let bounded =
        reader.facts.constraints().fold(reader.spec.clone(), |spec, fact| extend(&spec, fact).unwrap_or(spec));
    let mut solver = Solver::new(&bounded);
    solver.propagate();
    solver.range(&bounded.scopes[list.scope].count).is_some_and(|count| count.hi <= MAX_NONCOLLINEAR as i128)
}

/// The points of a run, if its rows have one x, one y and no z, or else just two coordinates.
fn list_in(reader: &Reader, scope: ScopeId) -> Option<List> {
    let numbers =
        Vec::from_iter(reader.spec.vars_of(scope).filter(|&var| reader.is_number(var) && reader.is_column(var)));
    let on_axis = |letters: [char; 2]| {
        Vec::from_iter(numbers.iter().copied().filter(|&var| reader.name(var).starts_with(letters)))
    };
    let (coordinates, are_named) = match (&on_axis(['x', 'X'])[..], &on_axis(['y', 'Y'])[..], &numbers[..]) {
        (&[x], &[y], _) if on_axis(['z', 'Z']).is_empty() => ([x, y], true),
        ([], [], &[x, y]) => ([x, y], false),
        _ => return None,
    };
    let [start, listed] = coordinates.map(|var| reader.value_of(var).map(|value| reader.outline.values[value].passage));
    let (start, listed) = start.zip(listed)?;
    let later = reader.outline.values.iter().map(|value| value.passage).filter(|&passage| passage > listed);
    let passages = start..later.min().unwrap_or(reader.passages.all.len());
    let has_coordinates =
        passages.clone().any(|index| reader.place(index).passage.whole().has(pattern!("coordinates")));
    (are_named || has_coordinates).then_some(List { scope, coordinates, passages })
}
