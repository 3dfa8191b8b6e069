//! Gives the phrasings that mean the same one spelling, so that each rule needs to know only that.

use super::phrase::{Pattern, Phrase};
use super::piece::{Content, Piece};
use std::sync::LazyLock;

/// Each word of the grammar, and the phrasings that become it. They are applied in this order.
const SYNONYMS: [(&str, &[&str]); 16] = [
    ("may", &["(it is |it's |is |are )?not (guaranteed|necessarily|necessary|required)( that)?"]),
    (
        "guaranteed",
        &[
            "(it is|it's) (also |further )?(guaranteed|known|given|assured)( ,)?( that)?",
            "(is |are )?(also )?guaranteed( to( be)?| that)?",
            "(you|we) (may|can|should) (safely |also )?assume( that)?",
            "we (guarantee|promise)( that)?|it (can|may) be assumed( that)?",
            "the (input is|tests are) such that",
            "additional constraints?( on the input)?",
        ],
    ),
    (
        "not",
        &[
            "(does|do|will|is|are|can|must|should|shall|may) (not|never)",
            "(doesn|don|won|isn|aren|can|shouldn)'t|cannot|never",
        ],
    ),
    (
        "atmost",
        &[
            "not (exceeds?|exceeding)|at most|up to|<=",
            "(no|not) (be |contain |have )?(more|greater|larger|longer|bigger|higher) th[ae]n",
            "(less|smaller) (than )?or equals?( to| than)?|equal (to )?or less than",
        ],
    ),
    (
        "atleast",
        &[
            "(no|not) (be )?(less|smaller|shorter|fewer) th[ae]n|at least|>=",
            "(greater|more|larger) (than )?or equals?( to| than)?",
        ],
    ),
    ("below", &["(strictly )?(less|smaller|fewer|lower|shorter|earlier) than"]),
    ("above", &["(strictly )?(greater|more|larger|bigger|higher|longer|later) than"]),
    ("from", &["(can|may) (range|vary) from"]),
    ("lowercase", &["lower case|lowercased|small"]),
    ("uppercase", &["upper case|uppercased|capital"]),
    ("nonempty", &["not empty"]),
    (
        "test",
        &["test ?cases?|tests?|cases|scenarios?", "(sets? of )(input |test )?data|data ?sets?|(input|test) sets?"],
    ),
    (
        "thatis",
        &[
            r"i \. e( \.)?|that is( ,)?|in other words|(more )?formally|namely",
            "(that|it|this|which) (particularly )?means( that)?",
        ],
    ),
    ("loops", &["self loops?|selfloops?"]),
    ("distinct", &["pairwise (distinct|different)|different|unique"]),
    ("characters", &["symbols|chars"]),
];

pub fn unify(pieces: &mut Vec<Piece>) {
    static PATTERNS: LazyLock<Vec<Pattern>> =
        LazyLock::new(|| SYNONYMS.iter().map(|(_, phrasings)| Pattern::new(&phrasings.join("|"))).collect());
    for (pattern, (word, _)) in PATTERNS.iter().zip(SYNONYMS) {
        let places: Vec<_> = Phrase::of(pieces.iter()).find_all(pattern).into_iter().map(|found| found.place).collect();
        for place in places.into_iter().rev() {
            let span = pieces[place.start].span.start..pieces[place.end - 1].span.end;
            pieces.splice(place, [Piece::new(Content::Word(word.into()), span)]);
        }
    }
}
