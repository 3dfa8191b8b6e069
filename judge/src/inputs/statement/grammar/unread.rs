//! Finds the clauses that seem to restrict the input, and that no rule has understood.

use super::facts::Unread;
use super::reader::{Place, Reader};
use super::subjects;
use crate::inputs::statement::passage::{Citation, Clause};
use crate::inputs::statement::syntax::{Found, Phrase, pattern};

/// Phrasings that say nothing about the values, or nothing that a spec lacks.
const HARMLESS: [&str; 12] = [
    r"(no|without|not( \w+)?)( any)?( \w+)? (leading|trailing|extra|additional)( (or|and) \w+)? (zeros?|zeroes|spaces?)",
    r"(no|without|not( \w+)?)( any)?( \w+)? (spaces?|quotes|quotation marks|separators|whitespaces?|delimiters)",
    r"(no|not( \w+)?)( any)? (other|extra) characters|no (additional )?(constraints?|limits?)",
    "(first and )?(the )?only( input| given)? (line|integer|number)",
    r"exactly [CNT] (\w+ ){0,3}(integers?|numbers?|lines|characters|letters|digits|spaces?|strings)",
    r"(all )?(the )?(\w+ ){1,3}(in (the )?input )?(is|are|guaranteed) (all |an )?integers?",
    "[NLT]( (,|and) [NL])* (is|are) (all |an )?integers?",
    "in (any|arbitrary|no particular) order|(the )?same (format|way|manner|order)",
    "(is |are )?(given |written )?with( exactly| atmost)? C (digits?|places?) after the decimal( point)?",
    "(atmost|atleast) C test|connected (by|with)|and even",
    "(contains?|consists?|consisting|containing)( of)? only",
    "only (contains?|consists?|consisting|containing|of)",
];

/// Words with which a sentence restricts the input, whether or not it says "guaranteed".
const RESTRICTING: [&str; 5] = [
    "F|image|no|not|none|neither|only|always|must|exists?|valid|correct",
    r"atmost|atleast|below|above|once|twice|exactly|(between|from) [CNT] (and|to) [CNT]|first [NC] (\w+ ){0,2}letters",
    r"distinct|same|sorted|chronological|lexicographical(ly)?|(counter)?clockwise|\w*creasing|\w*scending",
    "connected|tree|forest|permutation|regular|balanced|convex|symmetric|palindrome",
    "prime|even|odd|divisible|multiple of|power of|coprime",
];
/// Words of a legend that are about the input, unless the sentence sets a task.
const RESTRICTING_IN_LEGEND: &str =
    "(are|have|has) (all )?(a )?distinct|N distinct (integers|numbers|points|strings|words)|no C";

/// The words that a guarantee may have besides those that a rule has read. `subjects::stems` leaves out others.
const FILLER: &str = "note moreover beside additionally addition also alway hold condition constraint satisfie satisfy follow \
    following graph edge road vertice vertex node citie form undirected weighted string word character letter latin english \
    alphabet consist consisting containing array element sequence sum total length over acros absolute order sorted there \
    inclusively will equal point pair set such either one only file indeed specifie represent represented";
/// A guarantee with more words than this, besides the filler, says more than what was read of it.
const MAX_LEFT_OVER: usize = 2;

pub fn find(reader: &Reader) -> Vec<Unread> {
    let mut unread = Vec::new();
    for place in reader.places().into_iter().filter(|&place| has_unread_restriction(reader, place)) {
        unread.push(Unread { citation: place.passage.cite_all(), names: names(reader, place) });
    }
    if let Some(sentence) = reader.passages.left_out {
        let words = String::from_iter(sentence.text.chars().take(80)) + "... (too long to be read)";
        unread.push(Unread { citation: Citation { line: sentence.line, words }, names: Vec::new() });
    }
    unread
}

fn has_unread_restriction(reader: &Reader, place: Place) -> bool {
    let explanation = pattern!("^(thatis|recall|remember|please|we know|an? [a-z]+( [a-z]+)? is (an?|the|called))");
    if place.passage.whole().has(explanation) {
        return false;
    }
    let clauses = place.passage.clauses();
    let was_read: Vec<_> =
        clauses.iter().map(|clause| clause.phrase.pieces.iter().any(|piece| piece.is_read())).collect();
    let mut restricts: Vec<_> = clauses.iter().map(|clause| is_restriction(reader, place, clause)).collect();
    // A claim and its restatement are understood if either is.
    if let Some(first) = clauses.iter().position(|clause| clause.is_restatement) {
        let claim = (0..first).rfind(|&at| !clauses[at].is_aside).unwrap_or(first);
        let both: Vec<_> = (claim..clauses.len()).filter(|&at| at == claim || clauses[at].is_restatement).collect();
        if both.iter().any(|&at| was_read[at] && !restricts[at]) {
            both.into_iter().for_each(|at| restricts[at] = false);
        }
    }
    restricts.contains(&true)
}

fn is_restriction(reader: &Reader, place: Place, clause: &Clause) -> bool {
    let phrase = &clause.phrase;
    let was_read = phrase.pieces.iter().any(|piece| piece.is_read());
    mark_harmless(reader, phrase);
    let rest = Phrase::of(phrase.pieces.iter().copied().filter(|piece| !piece.is_read()));
    if phrase.has(pattern!("numbered|indexed|numerated")) && !phrase.has(pattern!("so that|such|order")) {
        return false;
    }
    if clause.is_promise {
        return !phrase.has(pattern!("may"))
            && (rest.has(pattern!(RESTRICTING.join("|"))) || says_more(clause, &rest, was_read));
    }
    if place.passage.is_legend() {
        let is_known = reader.facts.has_one_starting("distinct(") || reader.facts.has_one_starting("permutation(");
        return rest.has(pattern!(RESTRICTING_IN_LEGEND))
            && !is_known
            && !place.passage.sets_a_task()
            && !phrase.has(pattern!("can|number of"));
    }
    // A condition says what a value means, and a permission restricts nothing.
    let explains = clause.is_description
        || phrase.has(pattern!(
            "if|otherwise|may|might|can|could|possible that|allowed|Q( \\w+)? (denotes|means|stands|represents)"
        ))
        || place.passage.whole().has(pattern!("^(if|otherwise|for example)"));
    if explains {
        return rest.has(pattern!("F")) || (clause.is_aside && rest.has(pattern!("image")));
    }
    rest.has(pattern!(RESTRICTING.join("|")))
}

fn mark_harmless(reader: &Reader, phrase: &Phrase) {
    let mut harmless = phrase.find_all(pattern!(HARMLESS.join("|")));
    if reader.facts.has_one_starting("tree(") {
        harmless.extend(phrase.find_all(pattern!("tree|connected")));
    }
    // Rows in chronological order are sorted only if they have a time.
    let on_input = reader.passages.all.iter().filter(|passage| !passage.is_legend());
    let chronological = phrase.find_all(pattern!("(given |listed |written )?in (the )?chronological order"));
    let time = pattern!("times?|moments?|days?|minutes?|seconds|years?");
    if !chronological.is_empty() && !on_input.into_iter().any(|passage| passage.whole().has(time)) {
        harmless.extend(chronological);
    }
    harmless.iter().for_each(Found::mark_read);
}

/// Whether a guarantee has words left over, as "distinct vertices of some rectangle" has once "distinct" is read.
fn says_more(clause: &Clause, rest: &Phrase, was_read: bool) -> bool {
    let is_filler = |stem: &&str| FILLER.split(' ').any(|filler| filler == *stem);
    let left_over =
        subjects::stems(rest).iter().filter(|stem| !is_filler(stem) && stem.starts_with(char::is_alphabetic)).count();
    if clause.is_aside || clause.phrase.has(pattern!("^(--|-|where|denoting|representing)")) {
        false
    } else if was_read {
        left_over > MAX_LEFT_OVER || rest.has(pattern!("(cell|square|position|tile) T"))
    } else {
        let is_untouched = rest.pieces.len() == clause.phrase.pieces.len();
        let has_verb =
            rest.has(pattern!("is|are|form|forms|has|have|contains?|equals?|be")) && !rest.has(pattern!(":$"));
        left_over > if is_untouched { 0 } else { MAX_LEFT_OVER }
            || (is_untouched && (has_verb || rest.has(pattern!("Q"))))
    }
}

fn names(reader: &Reader, place: Place) -> Vec<String> {
    let sentence = place.passage.whole();
    let mentioned =
        sentence.pieces.iter().flat_map(|piece| piece.names()).filter_map(|name| reader.resolve(name, place));
    let choices = [mentioned.collect(), subjects::on_last_line(reader, place), reader.values_of_spec()];
    let mut vars = choices.into_iter().find(|vars| !vars.is_empty()).unwrap_or_default();
    vars.sort_unstable();
    vars.dedup();
    vars.into_iter().map(|var| reader.name(var).to_owned()).collect()
}
