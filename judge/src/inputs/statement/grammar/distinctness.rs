//! Reads which values differ from each other, and which arrays are permutations.

use super::mention::{self, Mention};
use super::reader::Reader;
use super::subjects;
use crate::inputs::spec::{Expr, VarId};
use crate::inputs::statement::syntax::{Found, pattern};

const PERMUTATION: &str = "permutations?|each (number|integer|value) from C to N( [a-z]+){1,3} once";
const DISTINCT: &str =
    r"distinct|no C( \S+){1,8} (same|equal|coincide|identical)|not (equal|coincide|the same)|no duplicates";
/// Nouns for something that two values make together.
const PAIRS: &str = "T|points?|pairs?|cells?|positions?|locations?|coordinates|segments?|squares?|places?|edges?";

pub fn read(reader: &mut Reader) {
    mention::apply(reader, pattern!(PERMUTATION), permutation);
    mention::apply(reader, pattern!(DISTINCT), distinct);
}

fn permutation(reader: &Reader, mention: &Mention) -> Option<Vec<String>> {
    let is_another = mention.before().has(pattern!("(some|any|to|from|by)( [a-z]+)?$"));
    if mention.is_denied() || mention.is_about_something_else() || is_another {
        return None;
    }
    let mut vars = subjects::modified_by(reader, mention, &|var| reader.is_column(var) && reader.is_number(var));
    if vars.len() > 1 && mention.clause.is_description {
        vars.retain(|&var| reader.spec.vars_of(reader.spec.vars[var].scope).count() == 1);
    }
    let words = &mention.place.passage.sentence.text[mention.clause.phrase.span()];
    let starts_at_zero = words.split(|letter: char| !letter.is_alphanumeric() && letter != '_').any(|word| word == "0");
    let mut constraints = Vec::new();
    for var in vars {
        let name = reader.name(var);
        if !reader.has_lower_bound(var) {
            constraints.push(format!("{} <= {name}", u8::from(!starts_at_zero)));
        }
        constraints.push(format!("permutation({name})"));
        // The range of a permutation says nothing more.
        mention.clause.phrase.find_all(pattern!("(from|between) C (to|and) [NT]")).iter().for_each(Found::mark_read);
    }
    Some(constraints).filter(|constraints| !constraints.is_empty())
}

fn distinct(reader: &Reader, mention: &Mention) -> Option<Vec<String>> {
    let is_only_described =
        mention.clause.is_description && !mention.clause_has(pattern!("are|^(--|-) (the )?distinct"));
    if mention.is_denied() || mention.is_about_something_else() || is_only_described || is_about_parts(mention) {
        return None;
    }
    if let Some(array) = counted_array(reader, mention) {
        return Some(vec![format!("distinct({})", reader.name(array))]);
    }
    let vars = subjects::modified_by(reader, mention, &|_| true);
    let is_named = !subjects::named(reader, mention.place, &mention.clause.phrase).is_empty();
    let within_a_row = pattern!("(C|pair of) ([a-z]+ ){0,2}distinct|distinct C|N and N are distinct");
    let is_within_row = mention.found.pieces.len() == 1 && mention.clause_has(within_a_row);
    if is_within_row && !is_named && subjects::introduced_here(reader, mention.place, 0).is_empty() {
        return None;
    }
    let columns: Vec<_> = vars.iter().copied().filter(|&var| reader.is_column(var)).collect();
    if !columns.is_empty() && (!is_within_row || vars.len() == 1) {
        return distinct_rows(reader, mention, &columns, is_named).map(|constraint| vec![constraint]);
    }
    let are_values =
        is_named || is_within_row || mention.clause_has(pattern!("numbers|integers|strings|words|they|values"));
    if vars.len() < 2 || !are_values || mention.clause_has(pattern!("T|points?|cells?|positions?|locations?")) {
        return None;
    }
    let mut constraints = Vec::new();
    for (at, &var) in vars.iter().enumerate() {
        constraints
            .extend(vars[..at].iter().map(|&earlier| format!("{} != {}", reader.name(earlier), reader.name(var))));
    }
    Some(constraints)
}

/// The array of "the line contains n distinct integers", which has no name.
fn counted_array(reader: &Reader, mention: &Mention) -> Option<VarId> {
    let count = mention.before().find(pattern!("(contains|of) (?<count>N)$"))?.group("count")?.term()?.as_name()?;
    let count = Expr::Var(reader.resolve(count, mention.place)?);
    let is_counted =
        |&var: &VarId| reader.is_number(var) && reader.spec.scopes[reader.spec.vars[var].scope].count == count;
    let mut listed = subjects::introduced_here(reader, mention.place, mention.position());
    listed.retain(is_counted);
    let has_no_name = mention.after().has(pattern!(r"^(\w+ )?(integers|numbers)( (from|between|atmost|,|\.)|$)"));
    if let (&[array], true) = (&listed[..], has_no_name) { Some(array) } else { None }
}

/// "All letters are distinct" and "no two have the same direction" are not about whole values.
fn is_about_parts(mention: &Mention) -> bool {
    let after = mention.after();
    let names_whole =
        after.has(pattern!("^(points?|positions?|locations?|places?|cells?|coordinates|values?|numbers?|names?)"));
    let names_property = mention.found.pieces.len() > 2 && after.has(pattern!("^[a-z]+")) && !names_whole;
    // "The maximum is unique" allows other values to repeat.
    let is_one_value =
        mention.clause_has(pattern!("maximum|minimum|largest|smallest|answer|solution|is distinct|an? distinct"));
    names_property
        || is_one_value
        || mention.clause_has(pattern!("letters|characters|digits|adjacent|consecutive|neighbou?ring|than"))
        || (mention.clause_has(pattern!("from")) && !after.has(pattern!("^(integers|numbers) from [CNT] to")))
}

fn distinct_rows(reader: &Reader, mention: &Mention, columns: &[VarId], is_named: bool) -> Option<String> {
    match *columns {
        [var] => Some(format!("distinct({})", reader.name(var))),
        [x, y] if reader.spec.vars[x].scope == reader.spec.vars[y].scope => {
            let listing = reader.value_of(x).map(|value| reader.place(reader.outline.values[value].passage));
            let are_coordinates =
                !is_named && listing.is_some_and(|place| place.passage.whole().has(pattern!("coordinates")));
            (are_coordinates || mention.clause_has(pattern!(PAIRS)))
                .then(|| format!("distinct({}, {})", reader.name(x), reader.name(y)))
        }
        _ => None,
    }
}
