//! Reads the guarantees about a set that queries fill and empty.
//!
//! What a set holds depends on every type of query, so nothing is read unless each is known to insert, to remove or only
//! to ask, and the set to start empty. The guarantees are one fact, since none has a meaning without the others.

use super::facts::Fact;
use super::mention::is_stated;
use super::reader::{Place, Reader};
use super::spelling::spell;
use crate::inputs::spec::{Kind, VarId};
use crate::inputs::statement::passage::Clause;
use crate::inputs::statement::syntax::{Name, Phrase, Piece, Relation, Term, pattern};

const INSERTS: &str = "add(s|ed|ing|ition)?|insert(s|ed|ing|ion)?";
const REMOVES: &str = "remov(es?|ed|ing|al)|delet(es?|ed|ing|ion)|eras(es?|ed|ing)";
const ASKS: &str = "(print|output|find|report|count|check|ask|answer)s?|(compute|calculate|determine)s?";
/// The form of a query, and what else may come before the verb of its description.
const LEAD: &str = "^(([-:,.]|--|[QCNF]) )*((you )?(need to|should|must|have to) )?";
/// Words that may bring in a second action.
const JOINING: &str = ",|;|and|then|also|but|after|afterwards|before|while";
const AT_FIRST: &str = "(initially|at first|(at|in) the (start|beginning))";
const CONTAINER: &str = "((multi)?set|graph|collection)";

const START: &str = "^(, )?(and )?(guaranteed |that )*";
const MEMBER: &str = "([NT]|atleast C N|(the|this|such|an?|each|every|no)( (added|inserted|removed|deleted|erased|given))? \
    (number|integer|element|value|key|word|string|point|arc|C)( [NT])?|(number|integer|element|point|arc) [NT])";
const SET: &str = "(the (current )?((multi)?set|graph|collection)( N)?|N)";
const THINGS: &str = "(elements?|numbers?|integers?|values?)";
const NOW: &str = "( (already|yet|currently|now))?";
const END: &str =
    "( (at (this|that|the) (moment|time|point)|before (this|the) (query|operation)|yet|already))?( [.;,])?$";

#[derive(Clone, Copy, PartialEq)]
enum Effect {
    Insert,
    Remove,
    Ask,
}

/// One line of the `either`.
struct Query<'a> {
    lead: &'a str,
    vars: Vec<VarId>,
    /// The sentences that describe it.
    places: Vec<Place<'a>>,
    effect: Effect,
}

impl Query<'_> {
    fn has(&self, place: Place) -> bool {
        self.places.iter().any(|own| own.index == place.index)
    }
}

/// What some words promise, and those words.
struct Guarantee<'a> {
    constraints: Vec<String>,
    place: Place<'a>,
    words: Phrase<'a>,
}

pub fn read(reader: &mut Reader) {
    let Some(guarantees) = guarantees(reader) else { return };
    let constraints = Vec::from_iter(guarantees.iter().flat_map(|guarantee| guarantee.constraints.clone()));
    let Guarantee { place, words, .. } = &guarantees[0];
    let fact =
        Fact { constraint: constraints.join("; "), citation: place.passage.cite(words.span()), is_explicit: false };
    if reader.facts.add(reader.spec, vec![fact], None) {
        guarantees.iter().flat_map(|guarantee| &guarantee.words.pieces).for_each(|piece| piece.mark_read());
    }
}

fn guarantees<'a>(reader: &Reader<'a>) -> Option<Vec<Guarantee<'a>>> {
    let queries = queries(reader)?;
    if !starts_empty(reader) || !is_one_set(reader, &queries) || reader.is_input_encoded() {
        return None;
    }
    let with = |effect| Vec::from_iter(queries.iter().filter(|query| query.effect == effect));
    let (insert, remove) = match (&with(Effect::Insert)[..], &with(Effect::Remove)[..]) {
        (&[insert], &[remove]) => (insert, Some(remove)),
        (&[insert], []) => (insert, None),
        _ => return None,
    };
    let parts = &remove.unwrap_or(insert).vars;
    // An undirected edge is the same from both ends, which the pairs of a set are not.
    let is_ordered_pair =
        parts.len() == 2 && reader.says(pattern!("points?|arcs?")) && !reader.says(pattern!("undirected"));
    if !(parts.len() == 1 || is_ordered_pair) || !parts.iter().all(|part| insert.vars.contains(part)) {
        return None;
    }
    let is_free =
        |name: &String| reader.spec.find(name).is_none() && reader.spec.sets.iter().all(|set| set.name != *name);
    let set = (1..).map(|number| if number == 1 { "live".into() } else { format!("live{number}") }).find(is_free)?;
    let member = Vec::from_iter(parts.iter().map(|&part| reader.name(part))).join(", ");
    let change = |query: &Query, call: &str| vec![format!("if {:?}: {call}({set}, {member})", query.lead)];

    let mut all = Vec::new();
    let absence = membership(reader, &queries, insert, parts);
    if let Some(remove) = remove {
        all.push(Guarantee { constraints: change(remove, "remove"), ..membership(reader, &queries, remove, parts)? });
    }
    let one_copy = pattern!("(C|a single|an?) (occurr?ence|copy|instance)");
    let keeps_copies = reader.says(pattern!("multiset"))
        && remove.is_none_or(|remove| remove.places.iter().any(|place| place.passage.whole().has(one_copy)));
    let sizes = Vec::from_iter(queries.iter().flat_map(|query| sizes(reader, &queries, query, &set)));
    match absence {
        Some(absence) => all.insert(0, Guarantee { constraints: change(insert, "insert"), ..absence }),
        None if keeps_copies && !(all.is_empty() && sizes.is_empty()) => {
            let place = all.first().or(sizes.first())?.place;
            let constraints = change(insert, "insert_copy");
            all.push(Guarantee { constraints, place, words: Phrase::default() });
        }
        None => return None,
    }
    all.extend(sizes);
    // The first is cited.
    all.sort_by_key(|guarantee| guarantee.words.pieces.is_empty());
    Some(all)
}

fn starts_empty(reader: &Reader) -> bool {
    const NAMED: &str = "( N)?( of [a-z]+)?( N)?";
    let phrasing = pattern!(format!(
        "({CONTAINER}{NAMED}( ,)?( which| that)?|^N) ((is {AT_FIRST}|{AT_FIRST} is|{AT_FIRST}|starts) empty|is empty {AT_FIRST})\
         |{AT_FIRST}( ,)? (the {CONTAINER}{NAMED}|N) is empty\
         |({AT_FIRST}( ,)?( (you|we) have an| there is an)?|starts? with an) empty {CONTAINER}"
    ));
    let is_in =
        |place: Place| place.passage.whole().find_all(phrasing).iter().any(|found| is_stated(place, &found.pieces));
    reader.places().into_iter().any(is_in)
}

/// Whether the statement has just one set, which nothing but the queries changes.
fn is_one_set(reader: &Reader, queries: &[Query]) -> bool {
    let mut names: Vec<&Name> = Vec::new();
    for place in reader.places() {
        let sentence = place.passage.whole();
        let mut mentions = sentence.find_all(pattern!(format!("{CONTAINER} N|N is( {AT_FIRST})? empty")));
        if queries.iter().any(|query| query.effect != Effect::Ask && query.has(place)) {
            mentions.extend(sentence.find_all(pattern!("(to|into|in|from) N")));
        }
        names.extend(
            mentions.iter().flat_map(|found| found.names()).filter(|name| reader.resolve(name, place).is_none()),
        );
        if sentence.has(pattern!("after (each|every)")) && !sentence.has(pattern!(ASKS)) {
            return false;
        }
    }
    names.dedup();
    names.len() <= 1 && !reader.says(pattern!(format!("(multi)?sets|(first|second|other|another) {CONTAINER}")))
}

/// `None` unless there is one `either`, and the effect of each of its lines is clear.
fn queries<'a>(reader: &Reader<'a>) -> Option<Vec<Query<'a>>> {
    let spec = reader.spec;
    let mut choices =
        spec.vars.iter().filter_map(|var| if let Kind::Choice(leads) = &var.kind { Some(leads) } else { None });
    let leads = choices.next().filter(|_| choices.next().is_none())?;
    let (mut places, mut current) = (vec![Vec::new(); leads.len()], None);
    for place in (0..reader.passages.all.len()).map(|index| reader.place(index)) {
        let whole = place.passage.whole();
        let first = whole.find(pattern!("^(- )?(?<lead>[QC])")).and_then(|found| found.group("lead"));
        let word =
            first.and_then(|piece| piece.quoted().unwrap_or(place.passage.text_of(piece)).split_whitespace().next());
        let shown = leads.iter().position(|lead| Some(lead.as_str()) == word);
        current = shown.or(current.filter(|_| !place.passage.sentence.starts_paragraph));
        if let Some(line) = current {
            places[line].push(place);
        }
    }
    let query = |(line, places): (usize, Vec<Place<'a>>)| {
        let is_in_line = |&var: &VarId| spec.vars[var].branch.is_some_and(|branch| branch.lines >> line & 1 == 1);
        let vars = spec.input_vars().filter(is_in_line).collect();
        Some(Query { lead: &leads[line], vars, effect: effect(&places)?, places })
    };
    places.into_iter().enumerate().map(query).collect()
}

/// A description must have one plain action. No list of verbs could tell whether a second one changes the set.
fn effect(places: &[Place]) -> Option<Effect> {
    let mut actions = Vec::new();
    for place in places {
        let is_bound = |clause: &Clause| clause.is_aside && clause.phrase.has(pattern!("F"));
        let clauses = place.passage.clauses().into_iter().filter(|clause| !clause.is_promise && !is_bound(clause));
        let words = Phrase::of(clauses.flat_map(|clause| clause.phrase.pieces));
        if words.has(pattern!("[a-z]+")) {
            actions.push(words);
        }
    }
    let [action] = &actions[..] else { return None };
    // "Remove the x-th element" and "add x to each element" do not mean the value x.
    let change = action.find(pattern!(format!(
        "{LEAD}((?<inserts>{INSERTS})|{REMOVES}) ((C|a single|an?) (occurr?ence|copy|instance) of )?(an? |the )?\
         ((number|integer|element|value|key|word|string|point|arc) )?(?<member>[NT])( (to|into|in|from) {SET})?( [.;])?$"
    )));
    if let Some(change) = change {
        let is_plain = matches!(change.group("member")?.term()?, Term::Name(_) | Term::Tuple(_));
        return is_plain.then(|| if change.has("inserts") { Effect::Insert } else { Effect::Remove });
    }
    let question = action.after(&action.find(pattern!(format!("{LEAD}({ASKS})")))?);
    let ranges = question.find_all(pattern!("between [NC] and [NC]")).len();
    let is_all = question.find_all(pattern!(format!("({JOINING}) [^ ]+"))).len() == ranges;
    (is_all && !question.has(pattern!(format!("{INSERTS}|{REMOVES}")))).then_some(Effect::Ask)
}

/// The unconditional guarantees in the description of a query, and those outside all descriptions for which `fits` holds.
fn promises<'a>(
    reader: &Reader<'a>,
    queries: &[Query],
    query: &Query,
    fits: impl Fn(&Phrase) -> bool,
) -> Vec<(Place<'a>, Phrase<'a>)> {
    let mut found = Vec::new();
    for place in reader.places() {
        for clause in place.passage.clauses() {
            let is_general = !queries.iter().any(|query| query.has(place)) && fits(&clause.phrase);
            if (clause.is_promise || clause.is_aside)
                && (query.has(place) || is_general)
                && is_stated(place, &clause.phrase.pieces)
            {
                found.push((place, clause.phrase));
            }
        }
    }
    found
}

/// The words which promise that an inserted value is absent, or that a removed one is present.
fn membership<'a>(reader: &Reader<'a>, queries: &[Query], query: &Query, parts: &[VarId]) -> Option<Guarantee<'a>> {
    let is_inserted = query.effect == Effect::Insert;
    let phrasing = pattern!(format!(
        "{START}({MEMBER} (is|not|exists){NOW}( (present|contained|exist))? in {SET}|{MEMBER} (not belong|belongs) to {SET}\
         |{SET}{NOW} (contains|not{NOW} contain) {MEMBER}|there is( no)? {MEMBER} in {SET}){END}"
    ));
    let names_the_effect =
        |phrase: &Phrase| phrase.has(if is_inserted { pattern!(INSERTS) } else { pattern!(REMOVES) });
    let is_about_the_member = |place: Place, piece: &Piece| {
        let is_part = |name| reader.resolve(name, place).is_none_or(|var| parts.contains(&var));
        let is_plain = piece.label() != "T" || matches!(piece.term(), Some(Term::Tuple(_)));
        let vars = Vec::from_iter(piece.names().into_iter().filter_map(|name| reader.resolve(name, place)));
        is_plain && piece.names().into_iter().all(is_part) && (vars.is_empty() || vars == parts)
    };
    let (place, words) = promises(reader, queries, query, names_the_effect).into_iter().find(|(place, words)| {
        words.has(phrasing)
            && words.find_all(pattern!("not|no")).len() == usize::from(is_inserted)
            && words.pieces.iter().all(|piece| is_about_the_member(*place, piece))
    })?;
    Some(Guarantee { constraints: Vec::new(), place, words })
}

/// The guarantees about the size of the set at one type of query.
fn sizes<'a>(reader: &Reader<'a>, queries: &[Query], query: &Query, set: &str) -> Vec<Guarantee<'a>> {
    let is_only_here = |var: VarId| queries.iter().all(|other| other.vars.contains(&var) == (other.lead == query.lead));
    let has_own_name = |phrase: &Phrase| {
        let mut names = phrase.pieces.iter().flat_map(|piece| piece.names());
        names.any(|name| reader.spec.find(&name.base).is_some_and(is_only_here))
    };
    let guarantee = |(place, words): (Place<'a>, Phrase<'a>)| {
        let least = least_size(reader, place, &words)?;
        let constraints = vec![format!("if {:?}: {least} size({set})", query.lead)];
        Some(Guarantee { constraints, place, words })
    };
    promises(reader, queries, query, has_own_name).into_iter().filter_map(guarantee).collect()
}

/// The start of a comparison with the size, such as `1 <= k <=`.
fn least_size(reader: &Reader, place: Place, words: &Phrase) -> Option<String> {
    if words.has(pattern!(format!("{START}{SET} (is )?nonempty{END}"))) {
        return Some("1 <=".into());
    }
    let in_words = pattern!(format!(
        "{START}((?<rank>N) (is )?atmost the (current )?(size of|number of {THINGS} in) {SET}\
         |{SET} (contains|has) atleast (?<count>[NC]) {THINGS}|there (is|are) atleast (?<number>[NC]) {THINGS} in {SET}){END}"
    ));
    if let Some(found) = words.find(in_words) {
        let least = ["rank", "count", "number"].into_iter().find_map(|group| found.group(group))?;
        return Some(format!("{} <=", spell(reader, place, least.term()?)?));
    }
    let formula = words.find(pattern!(format!("{START}(?<bound>F){END}")))?.group("bound")?.formula()?;
    let (size, lower) = formula.sides.split_last()?;
    let [Term::Bars(inner)] = &size[..] else { return None };
    let is_called_a_set = |piece: &Piece| piece.term() == Some(inner);
    let mut mentions =
        reader.passages.all.iter().flat_map(|passage| passage.whole().find_all(pattern!("(multi)?set N")));
    mentions.find(|found| is_called_a_set(found.pieces[1]))?;
    let links = lower.iter().zip(&formula.relations).map(|(side, relation)| match (&side[..], relation) {
        ([term], Relation::AtMost) => Some(format!("{} <=", spell(reader, place, term)?)),
        ([term], Relation::Less) => Some(format!("{} <", spell(reader, place, term)?)),
        _ => None,
    });
    Some(links.collect::<Option<Vec<_>>>()?.join(" "))
}
