//! The promise that letters may be printed in any case.

use super::wording::Wording;
use crate::inputs::statement::document::Sentence;
use crate::inputs::statement::matching::joined_regex;
use regex::regex;

pub fn read<'a>(sentences: &[Wording<'a>]) -> Option<&'a Sentence> {
    let about_case = || sentences.iter().filter(|wording| wording.mentions(&["case", "register"]));
    let promise = about_case().find(|wording| allows_any_case(wording))?;
    // The promise then holds for only a part of the output, such as a YES above a grid.
    let has_exception = about_case().any(|wording| wording.is_in_output() && insists_on_case(&wording.text));
    let prints_more_text = sentences.iter().any(|wording| wording.is_in_output() && prints_text_after_yes(wording));
    (!has_exception && !prints_more_text).then_some(promise.sentence)
}

fn allows_any_case(wording: &Wording) -> bool {
    let text = &wording.text;
    if wording.mentions(&["any ", "arbitrar", "either"]) && (wording.is_in_output() || wording.is_in_legend()) {
        // "In any case" also means "whatever happens", so the sentence must name the letters that it is about.
        let permission = joined_regex!(
            r#"\b(can|may|allowed to|free to) (print|output) [^,;]*(\b(letters?|characters?|words?|answers?|yes|line)|"q")"#,
            r"[^,;]* (in (any|an arbitrary|arbitrary|either) (letter )?(case|register)\b|either (in )?upper-? ?(case)? or)",
            r#"|(\b(letters?|characters?|words?|answers?|yes)|"q")[^,;]* (can|may) be "#,
            r"(printed|output|outputt?ed|displayed) in (any|arbitrary) (letter )?(case|register)\b",
            r#"|\b(print|output) .*((\byes|\bno|"q") \(in any case\)|in any case \((either )?(upper|lower))"#
        );
        if permission.is_match(text) {
            return true;
        }
    }
    // In a legend, these phrases describe the task, such as a search in a text.
    wording.is_in_output()
        && wording.mentions(&["sensitive", "matter", "choose"])
        && joined_regex!(
            r#"\b(print|output) (("q"|yes|no) or )?("q"|yes|no) \((without [a-z ]+, )?case.insensitive\)"#,
            r#"|(\b(output|answers?|checker|yes|no)|"q"s?) (is|are) (case.insensitive|not case.sensitive)\b"#,
            r"|^(the )?(letter )?case (of (the )?letters )?does not matter\.?$",
            r"|\bcan choose the case .*\bletter"
        )
        .is_match(text)
}

fn insists_on_case(text: &str) -> bool {
    ["case-sensitive", "case sensitive"]
        .iter()
        .any(|words| text.contains(words) && !text.contains(&format!("not {words}")))
}

/// In "if YES, print the resulting string", the case of that string still matters.
fn prints_text_after_yes(wording: &Wording) -> bool {
    wording.mentions(&["string", "word", "grid"])
        && regex!(
            r#"^(if|otherwise|then)\b.*\b(print|output) (the|a|any|such a) ([a-z]+ )?(string|word|grid)\b *($|[^ "])"#
        )
        .is_match(&wording.text)
}
