//! Finds the clauses that seem to restrict the input, and that no rule has understood.

use super::reader::{Place, Reader, Unread};
use super::subjects;
use crate::inputs::statement::passage::{Citation, Clause};
use crate::inputs::statement::syntax::{Found, Phrase, pattern};

/// Phrasings that say nothing about the values, or nothing that a spec lacks.
const HARMLESS: &str = r"(no|without|not( \w+)?)( any)?( \w+)? ((leading|trailing|extra|additional)( (or|and) \w+)? )?(zeros?|zeroes|spaces?|quotes|quotation marks|separators|whitespaces?|delimiters)|(first and )?(the )?only( input| given)? (line|integer|number)|(no|not( \w+)?)( any)? (other|extra) characters|no (additional )?(constraints?|limits?)|connected (by|with)|and even|exactly [CNT] (\w+ ){0,3}(integers?|numbers?|lines|characters|letters|digits|spaces?|strings)|(all )?(the )?(\w+ ){1,3}(in (the )?input )?(is|are|guaranteed) (all |an )?integers?|[NLT]( (,|and) [NL])* (is|are) (all |an )?integers?|in (any|arbitrary|no particular) order|(the )?same (format|way|manner|order)|(atmost|atleast) C test|(contains?|consists?|consisting|containing)( of)? only|only (contains?|consists?|consisting|containing|of)";

/// Words with which a sentence restricts the input, whether or not it says "guaranteed".
const RESTRICTING: &str = r"F|image|distinct|same|no|not|none|neither|atmost|atleast|below|above|once|twice|exactly|only|always|must|sorted|chronological|lexicographical(ly)?|clockwise|counterclockwise|\w*creasing|\w*scending|connected|tree|forest|permutation|prime|even|odd|divisible|multiple of|power of|coprime|valid|correct|regular|balanced|convex|symmetric|palindrome|exists?|first [NC] (\w+ ){0,2}letters|(between|from) [CNT] (and|to) [CNT]";

/// Words of a legend that are about the input unless the sentence sets a task.
const RESTRICTING_IN_LEGEND: &str =
    r"(are|have|has) (all )?(a )?distinct|N distinct (integers|numbers|points|strings|words)|no C";

pub fn find(reader: &Reader) -> Vec<Unread> {
    let mut unread = Vec::new();
    for place in reader.places() {
        let clauses = place.passage.clauses();
        // A claim and its restatement are understood if either is.
        let is_understood = |clause: &Clause| {
            !is_restriction(reader, place, clause) && clause.phrase.pieces.iter().any(|piece| piece.is_read())
        };
        let is_covered = clauses.iter().any(|clause| clause.is_restatement)
            && clauses.iter().filter(|clause| !clause.is_aside || clause.is_restatement).any(is_understood);
        let restates_last = place.passage.whole().has(pattern!("^thatis"));
        if !is_covered && !restates_last && clauses.iter().any(|clause| is_restriction(reader, place, clause)) {
            unread.push(Unread { citation: place.passage.cite_all(), names: names(reader, place) });
        }
    }
    if let Some(sentence) = reader.passages.left_out {
        let words = String::from_iter(sentence.text.chars().take(80)) + "... (too long to be read)";
        unread.push(Unread { citation: Citation { line: sentence.line, words }, names: Vec::new() });
    }
    unread
}

fn is_restriction(reader: &Reader, place: Place, clause: &Clause) -> bool {
    clause.phrase.find_all(pattern!(HARMLESS)).iter().for_each(Found::mark_read);
    if reader.has_fact_starting("tree(") {
        clause.phrase.find_all(pattern!("tree|connected")).iter().for_each(Found::mark_read);
    }
    let rest = Phrase::of(clause.phrase.pieces.iter().copied().filter(|piece| !piece.is_read()));
    let whole = place.passage.whole();
    let is_definition =
        whole.has(pattern!("^(recall|remember|please|we know|an? [a-z]+( [a-z]+)? is (an?|the|called))"));
    let is_numbering =
        clause.phrase.has(pattern!("numbered|indexed|numerated")) && !clause.phrase.has(pattern!("so that|such|order"));
    // Rows in chronological order are sorted only if they have a time.
    let is_about_time = || {
        reader.passages.all.iter().any(|passage| {
            !passage.is_legend() && passage.whole().has(pattern!("times?|moments?|days?|minutes?|seconds|years?"))
        })
    };
    let is_only_chronological =
        rest.find_all(pattern!(RESTRICTING)).iter().all(|found| found.pieces[0].label() == "chronological");
    if is_definition
        || is_numbering
        || (rest.has(pattern!("chronological")) && is_only_chronological && !is_about_time())
    {
        return false;
    }
    if place.passage.is_legend() && !clause.is_promise {
        let sets_a_task = whole.has(pattern!(r"if|whether|find|determine|check|wants?|needs?|should|must|so that|such that|called|call|considered|will|would|may|can|task|make|choose|number of|how many|for example|\?"));
        return !sets_a_task
            && rest.has(pattern!(RESTRICTING_IN_LEGEND))
            && !reader.has_fact_starting("distinct(")
            && !reader.has_fact_starting("permutation(");
    }
    let is_permission = clause.phrase.has(pattern!("may|might|can|could|possible that|allowed"));
    if clause.is_promise {
        let has_content = rest.has(pattern!(r"F|Q|[a-z]{4,}")) && !rest.has(pattern!(r"^(guaranteed|and|also|note that|moreover|besides|additionally|in addition|for|each|every|all|test|in|the|input|,|:|\.|;|-| )+$"));
        let is_untouched =
            rest.pieces.len() == clause.phrase.pieces.len() && !clause.is_aside && !clause.is_description;
        return (is_untouched && has_content && !rest.has(pattern!("may")))
            || (rest.has(pattern!(RESTRICTING)) && !rest.has(pattern!("may")));
    }
    // A sentence that starts with "if" says what a value means.
    let explains = clause.is_description
        || whole.has(pattern!("^(if|otherwise|for example|note that the \\w+ (may|can))"))
        || clause.phrase.has(pattern!("if|otherwise"));
    if explains || is_permission {
        return rest.has(pattern!("F")) || (clause.is_aside && rest.has(pattern!("image")));
    }
    rest.has(pattern!(RESTRICTING))
}

fn names(reader: &Reader, place: Place) -> Vec<String> {
    let whole = place.passage.whole();
    let mentioned = whole.pieces.iter().flat_map(|piece| piece.names()).filter_map(|name| reader.resolve(name, place));
    let mut vars: Vec<_> = mentioned.collect();
    if vars.is_empty() {
        vars = subjects::on_last_line(reader, place);
    }
    if vars.is_empty() {
        vars = (0..reader.outline.values.len()).filter_map(|value| reader.var_of(value)).collect();
    }
    vars.sort_unstable();
    vars.dedup();
    vars.into_iter().map(|var| reader.name(var).to_owned()).collect()
}
