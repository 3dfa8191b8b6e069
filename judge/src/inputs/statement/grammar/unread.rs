//! Finds the clauses that seem to restrict the input, and that no rule has understood.

use super::facts::{Fact, Unread, names_in};
use super::reader::{Place, Reader};
use super::subjects;
use crate::inputs::spec::{Spec, VarId};
use crate::inputs::statement::matching::is_among;
use crate::inputs::statement::passage::{Citation, Clause};
use crate::inputs::statement::syntax::{Formula, Found, Phrase, Piece, pattern};

/// Phrasings that say nothing about the values, or nothing that a spec lacks.
const HARMLESS: [&str; 12] = [
    r"(no|without|not( \w+)?)( any)?( \w+)? (leading|trailing|extra|additional)( (or|and) \w+)? (zeros?|zeroes|spaces?)",
    r"(no|without|not( \w+)?)( any)?( \w+)? (spaces?|quotes|quotation marks|separators|whitespaces?|delimiters)",
    r"(no|not( \w+)?)( any)? (other|extra) characters|no (additional )?(constraints?|limits?)",
    "(first and )?(the )?only( input| given)? (line|integer|number)|^and (the )?only$",
    r"exactly [CNT] (\w+ ){0,3}(integers?|numbers?|lines|characters|letters|digits|spaces?|strings)",
    r"(all )?(the )?(\w+ ){1,3}(in (the )?input )?(is|are|guaranteed) (always )?(all |an )?integers?",
    "[NLT]( (,|and) [NL])* (is|are) (all |an )?integers?",
    "in (any|arbitrary|no particular) order|(the )?same (format|way|manner|order)",
    "(is |are )?(given |written )?with( exactly| atmost)? C (digits?|places?) after the decimal( point)?",
    "(atmost|atleast) C test|connected (by|with)|and even|fits? (in|into) the range",
    "(contains?|consists?|consisting|containing)( of)? only",
    "only (contains?|consists?|consisting|containing|of)",
];

/// Words with which a sentence restricts the input, whether or not it says "guaranteed".
const RESTRICTING: [&str; 7] = [
    "differs?|fits? (in|into)|such that|other than|except|excluding|gcd|divisor|divides|polygon|triangle",
    "(is|are) the (largest|smallest|greatest|least|maximum|minimum)( \\.|$)",
    "F|image|no|not|none|neither|only|always|must|exists?|valid|correct",
    r"atmost|atleast|below|above|once|twice|exactly|(between|from) [CNT] (and|to) [CNT]|first [NC] (\w+ ){0,2}letters",
    r"distinct|same|sorted|chronological|lexicographical(ly)?|(counter)?clockwise|\w*creasing|\w*scending",
    "connected|reachable|tree|forest|permutation|regular|balanced|convex|symmetric|palindrome",
    "prime|even|odd|divisible|multiple of|power of|coprime",
];
/// Words that restrict the input even where they say what a value stands for.
const RESTRICTING_IN_DESCRIPTION: &str = r"F|convex|polygon|(regular|balanced|correct|valid) (brackets?|parenthes[ei]s)|nondegenerate|(counter)?clockwise|sorted|\w*creasing order|\w*scending order|^(--|-) (the )?distinct";
/// A "can" that promises paths, and so is no permission.
const REACHING: &str = r"can (get|go|travel|reach|be reached)( \S+){0,6} (any|every|each|all) other";
/// Words with which the consequence of an "if" restricts the input.
const RESTRICTING_AFTER_CONDITION: &str = "^if F (, )?(then )?all|^if .* (are|is) (distinct|sorted)";
/// Words of a legend that are about the input, unless the sentence sets a task.
const RESTRICTING_IN_LEGEND: &str = "(are|have|has) (all )?distinct|N distinct (integers|numbers|points|strings|words)|no C ([a-z]+ )?([a-z]+s|of|people|men|children)\
    |given an? (permutation|sorted|\\w*creasing|convex|regular|balanced|correct)";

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
    let whole = place.passage.whole();
    if (whole.has(explanation) || place.passage.defines_permutations()) && !whole.has(pattern!("guaranteed")) {
        return false;
    }
    if !place.passage.is_legend() && (restricts_under_condition(&whole) || narrows_alphabet(reader, place)) {
        return true;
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

/// "If n = 1, then a_1 = 1" restricts the input, and "if a_i = 1, then the lamp is on" does not.
fn restricts_under_condition(sentence: &Phrase) -> bool {
    // An inequality after the condition has become a fact with an `if`, or is left over as a formula.
    let equation = sentence
        .find(pattern!(r"^if F (, )?(then )?(?<consequence>F) \."))
        .and_then(|found| found.group("consequence"));
    sentence.has(pattern!(RESTRICTING_AFTER_CONDITION))
        || equation.and_then(Piece::formula).is_some_and(Formula::is_equation)
}

/// The rule for alphabets reads the class of "the first k letters", and of "digits with no leading zeros", but no more.
fn narrows_alphabet(reader: &Reader, place: Place) -> bool {
    let sentence = place.passage.whole();
    let allows_leading_zeros = |&var: &VarId| reader.facts.has_one_starting(&format!("{} is [0-9]", reader.name(var)));
    sentence.has(pattern!(r"first [NC] (\w+ ){0,3}letters"))
        || (sentence.has(pattern!(r"(no|not|without)( \w+){0,2} leading"))
            && reader.values_of_spec().iter().any(allows_leading_zeros))
}

/// A paste in which `230` was taken for `2^30` may have meant 230, and its `2k` may have been `2^k`.
pub fn guessed_power(fact: &Fact, spec: &Spec) -> Option<Unread> {
    let words = fact.citation.words.as_bytes();
    let is_two =
        |at: usize| words[at] == b'2' && (at == 0 || !words[at - 1].is_ascii_alphanumeric() && words[at - 1] != b'_');
    let is_base =
        |at: usize| is_two(at) && (words[at + 1] == b'^' || (fact.is_explicit && words[at + 1].is_ascii_alphabetic()));
    let is_in_fact = fact.constraint.contains("2^") || fact.constraint.contains("2 * ");
    if !is_in_fact || !(0..words.len().saturating_sub(1)).any(is_base) {
        return None;
    }
    let words = format!("{} (a paste does not show what is an exponent)", fact.citation.words);
    let names = names_in(&fact.constraint).filter(|name| spec.find(name).is_some()).map(String::from).collect();
    Some(Unread { citation: Citation { words, ..fact.citation }, names })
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
        || place.passage.is_conditional();
    if explains {
        let is_description = clause.is_description && !phrase.has(pattern!("if|number of|may|can"));
        return rest.has(if is_description { pattern!(RESTRICTING_IN_DESCRIPTION) } else { pattern!("F") })
            || (rest.has(pattern!(REACHING)) && !place.passage.is_conditional())
            || (clause.is_aside && rest.has(pattern!("image")));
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
    let is_filler = |stem: &&str| is_among(stem, FILLER);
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
