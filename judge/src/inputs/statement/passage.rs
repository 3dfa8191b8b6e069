//! The sentences of a statement that may describe the input, each with its pieces and its clauses.

use super::document::{Document, Section, Sentence};
use super::subtasks;
use super::syntax::{Name, Phrase, Piece, Term, Vocabulary, pattern, pieces};
use std::ops::Range;

/// No more is read of the legend, nor of the sections on the input, so that any file takes well under a second.
const MAX_PART_BYTES: usize = 12_000;
const MAX_SENTENCE_BYTES: usize = 1200;

#[derive(Clone, Debug, PartialEq)]
pub struct Citation {
    pub line: u64,
    /// The sentence, or the part of it that matters.
    pub words: String,
}

pub struct Passage<'a> {
    pub sentence: &'a Sentence,
    /// `Legend`, `Input` or `Constraints`. A statement with no section on the input is all `Input`. A guarantee under
    /// "Output" or "Note" counts as part of the legend.
    pub section: Section,
    /// It is an item of a list that "it is guaranteed that:" introduces.
    is_in_promised_list: bool,
    pieces: Vec<Piece>,
}

/// A part of a sentence that says one thing.
pub struct Clause<'a> {
    pub phrase: Phrase<'a>,
    /// It is in parentheses.
    pub is_aside: bool,
    /// It says what a value stands for, as in "-- the number of days".
    pub is_description: bool,
    /// It says the same as the clause before it, in other words.
    pub is_restatement: bool,
    /// The statement presents it as true of every input.
    pub is_promise: bool,
}

pub struct Passages<'a> {
    pub all: Vec<Passage<'a>>,
    pub vocabulary: Vocabulary,
    /// The first sentence on the input that is past the limits.
    pub left_out: Option<&'a Sentence>,
}

impl<'a> Passages<'a> {
    pub fn of(document: &'a Document) -> Self {
        let on_input = |sentence: &&Sentence| matches!(sentence.section, Section::Input | Section::Constraints);
        let general = subtasks::other_sentences(document);
        let in_legend = general.iter().copied().filter(|sentence| sentence.section == Section::Legend);
        let (legend, left_out_of_legend) = within_limits(in_legend);
        let (input, left_out_of_input) = within_limits(general.iter().copied().filter(on_input));
        let (late_promises, _) = within_limits(general.iter().copied().filter(|sentence| is_late_promise(sentence)));
        let has_input = !input.is_empty();
        let left_out = left_out_of_input.or(left_out_of_legend.filter(|_| !has_input));
        let sentences = [legend, input, late_promises].concat();
        let vocabulary = Vocabulary::of(sentences.iter().map(|sentence| sentence.text.as_str()));
        let mut all: Vec<Passage> = Vec::new();
        let mut list = List::None;
        for sentence in sentences {
            let section = match sentence.section {
                Section::Output | Section::Other => Section::Legend,
                _ if !has_input => Section::Input,
                own => own,
            };
            let pieces = pieces(&sentence.text, &vocabulary);
            let whole = Phrase::of(&pieces);
            if all.last().is_some_and(|last| last.section != section) || whole.has(pattern!("lines?")) {
                list = List::None;
            }
            let is_partial = is_about_some_tests(&whole);
            let is_advice = ["I64d", "%lld"].iter().any(|format| sentence.text.contains(format))
                && !is_plain_promise(&sentence.text);
            let is_skipped = is_partial || is_advice || list == List::Partial;
            let is_in_promised_list = list == List::Promised;
            if whole.has(pattern!(":$")) {
                list = match whole.has(pattern!("guaranteed|constraints|limits")) {
                    _ if is_partial => List::Partial,
                    true => List::Promised,
                    false => List::None,
                };
            }
            if !is_skipped {
                all.push(Passage { sentence, section, is_in_promised_list, pieces });
            }
        }
        Self { all, vocabulary, left_out }
    }
}

/// Whether a sentence under "Output" or "Note" is a promise about every input.
fn is_late_promise(sentence: &Sentence) -> bool {
    let is_about_a_sample = ["example", "sample", "here is always"].iter().any(|words| sentence.text.contains(words));
    let is_general = sentence.section == Section::Output || (sentence.section == Section::Other && !is_about_a_sample);
    is_general && is_plain_promise(&sentence.text)
}

/// Whether a sentence promises something in words that a story does not use otherwise.
fn is_plain_promise(text: &str) -> bool {
    const WORDS: [&str; 9] = [
        "guarantee",
        "you can assume",
        "you may assume",
        "be assumed",
        "we promise",
        "input is such",
        "tests are such",
        "there will always",
        "there is always",
    ];
    let text = text.to_lowercase();
    // What follows from the constraints restricts nothing further.
    WORDS.iter().any(|words| text.contains(words)) && !(text.contains("under the") && text.contains("constraints"))
}

/// The sentences that are read, and the first that is not.
fn within_limits<'a>(sentences: impl Iterator<Item = &'a Sentence>) -> (Vec<&'a Sentence>, Option<&'a Sentence>) {
    let mut total = 0;
    let (read, left_out): (Vec<_>, Vec<_>) = sentences.partition(|sentence| {
        let is_short = sentence.text.len() <= MAX_SENTENCE_BYTES;
        total += if is_short { sentence.text.len() } else { 0 };
        is_short && total <= MAX_PART_BYTES
    });
    (read, left_out.first().copied())
}

/// The bounds of a subtask are no promise about every input.
fn is_about_some_tests(phrase: &Phrase) -> bool {
    let subtask =
        pattern!("C (%|percent)|(for|worth|getting|scoring|get) C points|subtasks?|subproblems?|pretests|hacks?");
    phrase.has(subtask) && !phrase.has(pattern!("lines? (contains?|consists?)|all test and"))
}

/// What the last sentence with a colon has introduced.
#[derive(PartialEq)]
enum List {
    None,
    Promised,
    /// Bounds that only some of the tests keep.
    Partial,
}

impl Passage<'_> {
    pub fn whole(&self) -> Phrase<'_> {
        Phrase::of(&self.pieces)
    }

    pub fn is_legend(&self) -> bool {
        self.section == Section::Legend
    }

    fn is_late(&self) -> bool {
        matches!(self.sentence.section, Section::Output | Section::Other)
    }

    /// Whether the sentence is under a condition, as in "if n > 50, all a_i are distinct".
    pub fn is_conditional(&self) -> bool {
        self.whole().has(pattern!("^(guaranteed (, )?)?(if|when|otherwise|for example)"))
    }

    /// Whether it is the usual footnote on that word, which promises nothing about the input.
    pub fn defines_permutations(&self) -> bool {
        self.whole().has(pattern!("^(in this problem , )?a permutation( of length N)? is an? (array|sequence)"))
    }

    /// A legend says what is true and what to find out in the same words. These show that it is the latter.
    pub fn sets_a_task(&self) -> bool {
        self.whole().has(pattern!(
            "if|whether|find|determine|check|wants?|needs?|should|must|will|would|may|task|make|choose|remove|after\
             |so that|such that|how many|for example|call|called|considered|is the|recall|might|proof|proved?|shown|\\?"
        ))
    }

    /// The names that its formulas bound.
    pub fn bounded_names(&self) -> Vec<&Name> {
        let bounds = self.pieces.iter().filter_map(Piece::formula).filter(|formula| formula.is_bound());
        bounds.flat_map(|formula| formula.subjects()).flat_map(Term::names).collect()
    }

    pub fn text_of(&self, piece: &Piece) -> &str {
        &self.sentence.text[piece.span.clone()]
    }

    pub fn cite(&self, span: Range<usize>) -> Citation {
        Citation { line: self.sentence.line, words: self.sentence.text[span].to_owned() }
    }

    pub fn cite_all(&self) -> Citation {
        self.cite(0..self.sentence.text.len())
    }

    /// The clauses in the order in which they start.
    pub fn clauses(&self) -> Vec<Clause<'_>> {
        let whole = self.whole();
        // In a story, "it is known that" and "we can assume" are about the input only beside a word that restricts.
        let is_meant = !self.is_legend()
            || is_plain_promise(&self.sentence.text)
            || whole.has(pattern!("atleast|distinct|exists?|exactly|always"));
        let promise = whole.find(pattern!("guaranteed")).filter(|_| is_meant).map(|found| found.pieces[0].span.start);
        let is_all_promised = self.is_in_promised_list
            || matches!(self.sentence.section, Section::Constraints)
            || (self.is_late() && promise.is_none());
        let (main, asides) = whole.split_asides();
        let mut clauses = Vec::new();
        for (phrase, is_aside) in [(main, false)].into_iter().chain(asides.into_iter().map(|aside| (aside, true))) {
            let (mut is_description, mut is_restatement) = (false, false);
            for phrase in split(&phrase) {
                is_description |= phrase.has(pattern!(format!("^({DESCRIPTION})")));
                is_description &= !phrase.has(pattern!("guaranteed"));
                is_restatement |= phrase.has(pattern!("^thatis"));
                let is_promise = is_all_promised || promise.is_some_and(|start| start < phrase.span().end);
                clauses.push(Clause { phrase, is_aside, is_description, is_restatement, is_promise });
            }
        }
        clauses.sort_by_key(|clause| clause.phrase.span().start);
        clauses
    }
}

/// The words with which a sentence turns from listing values to saying what they mean.
pub const DESCRIPTION: &str = "--|-|where|denoting|representing|describing|indicating|meaning|specifying|showing|giving\
    |standing|corresponding|(which|that) (is|are|denotes?|represents?|describes?|indicates?|means?|stands?|shows?)";

fn split<'a>(phrase: &Phrase<'a>) -> Vec<Phrase<'a>> {
    let boundary = pattern!(format!(
        "{DESCRIPTION}|thatis|but|;|as well as|, (and|also|F|its|all|each|there|no)\
         |and (that|its|it|their|they|all|each|every|any|there|no|not|F|is|are|has|contains?|consists?|guaranteed|may|the lengths?|N (is|are) \\S+ \\S+)"
    ));
    // The comma in "a, b, and c are distinct" ends no clause.
    let is_in_list = |at: usize| {
        let follows_member = at > 0 && ["N", "Q", "C", "T"].contains(&phrase.pieces[at - 1].label());
        follows_member && phrase.part(at..phrase.pieces.len()).has(pattern!("^(, )?and [NQC]"))
    };
    let starts = phrase.find_all(boundary).into_iter().map(|found| found.place.start).filter(|&at| !is_in_list(at));
    let ends: Vec<_> = [0].into_iter().chain(starts).chain([phrase.pieces.len()]).collect();
    ends.windows(2).filter(|pair| pair[0] < pair[1]).map(|pair| phrase.part(pair[0]..pair[1])).collect()
}
