use super::*;
use crate::inputs::statement::document::Section;

/// Each line of `text` is a sentence.
fn document(section: Section, text: &str) -> Document {
    let sentence = |(text, line): (&str, u64)| Sentence { section, line, text: text.into(), starts_paragraph: true };
    Document { sentences: text.lines().zip(1..).map(sentence).collect(), ..Document::default() }
}

/// All that is read, in short.
fn promises(section: Section, text: &str) -> String {
    let document = document(section, text);
    let read = OutputPromises::read(&document);
    let tolerance = read.tolerance.iter().flat_map(|(tolerance, _)| {
        let absolute = tolerance.absolute.map(|size| format!("abs {size:e}"));
        absolute.into_iter().chain(tolerance.relative.map(|size| format!("rel {size:e}")))
    });
    let others = [read.any_case.map(|_| "case".to_owned()), read.several_answers.map(|_| "several".to_owned())];
    tolerance.chain(others.into_iter().flatten()).collect::<Vec<_>>().join(", ")
}

#[track_caller]
fn assert_all(section: Section, expected: &str, texts: &[&str]) {
    let wrong: Vec<_> =
        texts.iter().map(|text| (text, promises(section, text))).filter(|(_, read)| read != expected).collect();
    assert!(wrong.is_empty(), "expected `{expected}`: {wrong:#?}");
}

#[test]
fn a_tolerance_is_read_with_its_kind_and_size() {
    assert_all(
        Section::Output,
        "abs 1e-6, rel 1e-6",
        &[
            "The speed, with an absolute or relative error of at most 10^{-6}.",
            "The speed, with an absolute and relative error of at most 10^{-6}.",
            "The relative or absolute error of the speed mustn't exceed 1e-6.",
            "Any speed within 0.000001 absolute or relative error will be accepted.",
            "Each speed must be within 10^{-6} absolute or relative tolerance.",
            "A speed with an absolute or relative error below 10-6 is fine.",
            "A speed x passes if |x - y| / max(1, |y|) <= 10^{-6}.",
            "A speed x passes if (|x-y|)/(max(|y|, 1)) <= 10^{-6}.",
            "The absolute error may be 10^{-6}.\nThat is, |x - y| / max(1, y) <= 10^{-6}.",
            "Print at least 9 digits after the decimal point.\nThe absolute or relative error may be 10^{-6}.",
        ],
    );
    assert_all(
        Section::Output,
        "abs 1e-4",
        &[
            "The absolute error of the speed must be below 10^{-4}.",
            "Print the speed with an accuracy of 0.0001.",
            "The speed may differ from the correct one by 10^{-4}.",
            "Answers within 10^{-4} of the exact value pass.",
            "Print the speed with at least 4 digits after the decimal point.",
            "Print the speed, accurate to four decimal places.",
        ],
    );
    assert_all(
        Section::Output,
        "rel 5e-3",
        &["The relative error may be 5 * 10^{-3}.", "A relative error of 0.5% is fine."],
    );
    assert_all(
        Section::Output,
        "abs 1e-2, rel 1e-9",
        &[
            "It needs an absolute error of at most 0.01 or a relative error of at most 10^{-9}.",
            "It needs 1e-9 relative or 1e-2 absolute precision.",
        ],
    );
    assert_all(Section::Legend, "abs 1e-3", &["Print the speed with an absolute error of at most 10^{-3}."]);
}

#[test]
fn any_case_is_read() {
    assert_all(
        Section::Output,
        "case",
        &[
            "You may print the letters in any case.",
            "You can output \"WIN\" and \"LOSE\" in any case (so \"wIn\" is fine).",
            "Every letter can be printed in any case.",
            "Print \"WIN\" (case-insensitive) if she wins.",
            "Print YES or NO (in any case).",
            "The checker is not case-sensitive.",
            "Letter case doesn't matter.",
        ],
    );
}

#[test]
fn several_answers_are_read() {
    assert_all(
        Section::Output,
        "several",
        &[
            "If several routes are shortest, print any of them.",
            "If the route is not unique, output any.",
            "If it isn't unique, print any.",
            "You can print any valid route.",
            "If there are several winners, print the name of any of them.",
            "With several routes, any of them will be accepted.",
            "Otherwise print \"YES\" and any suitable route.",
            "Then print the towns in any order.",
            "Print the towns that she can visit by boat, in any order.",
            "The towns may be printed in arbitrary order.",
            "You don't need to minimize the number of towns.",
        ],
    );
    assert_all(
        Section::Legend,
        "several",
        &[
            "Find any route through all towns.",
            "If there are several routes, you can print any.",
            "If so, construct one such route.",
        ],
    );
}

#[test]
fn similar_words_promise_nothing() {
    assert_all(
        Section::Output,
        "",
        &[
            "Print the speed with exactly two digits after the decimal point.",
            "Print the speed rounded to six decimal places.",
            "Print the number of the first line with an error.",
            "Two towns count as one if their distance is below 10^{-6}.",
            "It is guaranteed that an error of 10^{-6} in a speed does not change the answer.",
            "The error of the speed may be 10^{-3}.\nThe error of the time may be 10^{-6}.",
            "In any case, print -1 after the route.",
            "You may print -1 in any case.",
            "Print \"YES\" if she wins in any case.",
            "Print the number of occurrences of \"ab\" (case-insensitive).",
            "You may print \"YES\" in any case.\nThe map is case-sensitive.",
            "If there are several routes, print the smallest.",
            "Print the number without any leading zeros.",
            "Do not print any spaces.",
            "You should not output any other town.",
            "You may print any number of digits.",
            "Print \"any\" if all roads will do.",
            "Print the least cost of any valid route.",
            "If it is impossible to find any suitable route, print -1.",
            "Print the best score if the towns can be visited in any order.",
            "Print the number of ways to visit the towns in any order.",
        ],
    );
    assert_all(
        Section::Legend,
        "",
        &[
            "If there are several boats, she chooses any of them.",
            "She cannot find any boat.",
            "The press can print any page in a minute.",
            "She visits the towns in any order.",
            "Find any longest route and print its length.",
            "Her compass has a relative error of 10^{-3}.",
            "Commands are case-insensitive.",
        ],
    );
    assert_all(Section::Input, "", &["The answer is given with an absolute error of 10^{-3}.", "Print any of them."]);
}

#[test]
fn the_output_section_is_cited_before_the_legend() {
    let mut both = document(Section::Legend, "Find any route.");
    both.sentences.extend(document(Section::Output, "Print the route.\nIf there are several, print any.").sentences);
    assert_eq!(OutputPromises::read(&both).several_answers.map(|sentence| sentence.line), Some(2));
}

#[test]
fn a_rule_for_ties_in_the_output_section_overrules_the_legend() {
    let mut both = document(Section::Legend, "Find any route.");
    both.sentences.extend(document(Section::Output, "If there are several, print the smallest.").sentences);
    assert_eq!(OutputPromises::read(&both).several_answers, None);
}

#[test]
fn a_note_counts_only_if_it_is_about_every_input() {
    assert_all(Section::Other, "several", &["If there are multiple routes, any of them will be accepted."]);
    assert_all(Section::Other, "", &["Here she can visit the towns in any order.", "Find any route."]);
}

#[test]
fn a_single_answer_or_a_format_is_no_promise() {
    let sentences = [
        "Print one integer, the minimum time to visit all the cities in any order.",
        "Print the number of pairs, taken in any order.",
        "If there are several best stretches, print the sum of any of them.",
        "Print any of them only once.",
        "Print the sum in dollars, accurate to 2 decimal places.",
        "Print the amount, rounded to an accuracy of 0.01.",
        "An absolute error of 10^{-2} is not accepted.",
        "Print YES or NO (in any case).\nIf YES, print the resulting string.",
    ];
    assert_all(Section::Output, "", &sentences);
    assert_all(Section::Output, "several", &["If there are multiple solutions, print an arbitrary one."]);
    assert_all(
        Section::Output,
        "case",
        &["Print \"Yes\" or \"No\" (case-insensitive).", "Print YES or NO (case insensitive)."],
    );
}
