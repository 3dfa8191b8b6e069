//! The promise that several outputs are right.

use super::wording::Wording;
use crate::inputs::statement::document::Sentence;
use crate::inputs::statement::matching::joined_regex;
use regex::regex;

pub fn read<'a>(sentences: &[Wording<'a>]) -> Option<&'a Sentence> {
    let promise = sentences.iter().find(|wording| {
        if wording.is_in_output() {
            asks_for_any(wording) || accepts_any(wording) || allows_any_order(wording) || asks_for_no_optimum(wording)
        } else {
            leaves_ties_open(wording) || (wording.is_in_legend() && sets_a_task_with_a_choice(wording))
        }
    })?;
    // The output section has the last word.
    let is_overruled = !promise.is_in_output() && sentences.iter().any(breaks_ties);
    (!is_overruled).then_some(promise.sentence)
}

/// "If there are several, print the smallest".
fn breaks_ties(wording: &Wording) -> bool {
    wording.is_in_output()
        && wording.mentions(&["several", "multiple", "more than one", "lexicographic"])
        && wording.mentions(&["smallest", "largest", "minimum", "maximum", "minimal", "maximal", "first"])
}

/// "If there are several, print any", in a form that is clear outside the output section too.
fn leaves_ties_open(wording: &Wording) -> bool {
    wording.mentions(&[" any"])
        && joined_regex!(
            r"^(if|in case) [^;]*\b(several|multiple|many|more than one)\b[^;]*",
            r"( (print|output) any( (one )?of them)?\.?$",
            r"|, (printing )?any of them (is|(will|may|can) be) (accepted|printed))"
        )
        .is_match(&wording.text)
}

/// "Print any of them", or "print YES and any valid path".
fn asks_for_any(wording: &Wording) -> bool {
    if !wording.mentions(&[" any", " an arbitrary", " one of the possible", " one such", " one way"]) {
        return false;
    }
    let request = joined_regex!(
        r"\b(print|output|return)(ing)? (out )?(any|an arbitrary (one|solution|answer)|one of the possible|one such|one way to)\b",
        r"|(^|, |\b(can|may|allowed to) )(find|choose) any( one)?( of (them|those|these))?[.)]*$",
        r"|\b(print|output|contain|provide)\b.*(",
        r" of any (one )?of (them|those)\b| description of any | one of the possible ",
        r"|( and|--|:|containing) any (valid|suitable|correct|possible|appropriate|such|two suitable) ",
        r")"
    );
    request.find_iter(&wording.text).any(|found| {
        let (before, after) = (&wording.text[..found.start()], &wording.text[found.end()..]);
        // "The length of any of them" is one number.
        let is_measure = regex!(r"\b(length|size|sum|cost|weight|value|area) of any").is_match(found.as_str());
        !is_negated(before) && !is_about_format(after) && !is_measure && !after.contains(" once")
    })
}

/// "Any of them will be accepted".
fn accepts_any(wording: &Wording) -> bool {
    let is_about_comparison = wording.mentions(&["error", "within", "precision", "differ", "10^{-", "any case"]);
    if !wording.mentions(&["any "]) || is_about_comparison {
        return false;
    }
    let acceptance = joined_regex!(
        r"(^|, |\bthat )any\b(?<what>[^,;]*) ",
        r"((will|would|shall) be|is|are|may be|can be) (accepted|considered (as )?correct|judged (as )?correct|printed)\b"
    );
    acceptance.captures(&wording.text).is_some_and(|found| !is_about_format(&found["what"]))
}

fn allows_any_order(wording: &Wording) -> bool {
    if !wording.mentions(&[" order"]) {
        return false;
    }
    let text = &wording.text;
    let passive = joined_regex!(
        r"\b(printed|output|outputt?ed|displayed) in (any|an arbitrary|arbitrary) order",
        r"|\border (of (the )?output|in which you (print|output) [^,;]*) does not matter"
    );
    let active = regex!(r"\b(print|output|should contain) (?<what>.*)\bin (any|an arbitrary|arbitrary) order");
    // In "print the best score if the moves can be made in any order", the order is not that of the output.
    let has_another_verb = |what: &str| {
        let is_set_apart = what.trim_end().ends_with([',', '(']);
        regex!(r"\b(if|whether|ways)\b").is_match(what)
            || (!is_set_apart && regex!(r"\b(when|by|after|can|could|may)\b").is_match(what))
    };
    // One number has no order, as in "print the number of pairs, taken in any order".
    let is_one_number = |what: &str| {
        regex!(r"^(the (number|minimum|maximum|minimal|maximal|smallest|largest|total)|(one|a|a single) (integer|number))\b").is_match(what)
            && !regex!(r"\b(and|then|followed)\b").is_match(what)
    };
    let orders_output = |what: &str| !has_another_verb(what) && !is_one_number(what);
    passive.is_match(text) || active.captures(text).is_some_and(|found| orders_output(&found["what"]))
}

/// "You do not have to minimize the number of moves".
fn asks_for_no_optimum(wording: &Wording) -> bool {
    wording.mentions(&["minimi", "maximi", "shortest"])
        && joined_regex!(
            r"\b(not (have|need|required|necessary)|no need) to ",
            r"((minimi|maximi)[sz]e|be (minimi|maximi)[sz]ed|(be|find) the shortest)\b"
        )
        .is_match(&wording.text)
}

/// In a legend, the people of the story choose things too, so the request must be made to the reader.
fn sets_a_task_with_a_choice(wording: &Wording) -> bool {
    if !wording.mentions(&[" any", " one such"]) {
        return false;
    }
    let request = joined_regex!(
        r"(^|^(if|given|in case) [^;]*, |\b(please|(task|job) (is|will be) to|you (have|need) to|you should|asks you to) )",
        r"(print|output|find|construct|reconstruct|restore) (any|one such)\b"
    );
    let Some(found) = request.find(&wording.text) else { return false };
    let after = &wording.text[found.end()..];
    // "Find any longest path, and print its length" has one answer.
    let asks_for_a_measure = regex!(r"\band (print|output|report) (its|their) (length|size|cost|weight|sum|value)");
    !is_about_format(after) && !asks_for_a_measure.is_match(after)
}

/// Whether the verb that follows `before` is forbidden.
fn is_negated(before: &str) -> bool {
    let last_words = before.split([' ', ',']).rev().filter(|word| !word.is_empty()).take(3);
    let is_in_same_clause = !before.trim_end().ends_with(',');
    is_in_same_clause && last_words.into_iter().any(|word| ["not", "cannot", "never", "without", "no"].contains(&word))
}

/// Whether the words after "any" are about how the one answer is written.
fn is_about_format(words: &str) -> bool {
    joined_regex!(
        r"^ (number of |amount of )?",
        r"(leading|trailing|extra|additional|spaces|whitespace|blank|empty lines|digits|decimal|letter in|case\b)"
    )
    .is_match(words)
}
