//! The page's own words.

use super::{add_sum, body, with_statement};
use insta::assert_snapshot;
use regex::regex;

/// The text of a set of two problems, whose statements are in this language.
fn words_in(language: &str) -> String {
    let folder = with_statement("Add.\n");
    add_sum(&folder, "other", "Add.\n");
    folder.write("contest.yaml", "name: Cup\n");
    for problem in ["sum", "other"] {
        folder.write(&format!("{problem}/statement/problem.{language}.md"), "…\n");
    }
    folder.judge(&format!("statement --language {language} -o set.html")).exits(0);
    let page = body(&folder);
    let up_to_second_problem = page.split_once("</article>").unwrap().0;
    regex!(r"\s*(?:<[^>]*>\s*)+").replace_all(up_to_second_problem, " | ").replace('\n', " ")
}

#[test]
fn the_pages_words_are_in_the_statements_language() {
    assert_snapshot!(["hu", "it", "fr", "zh-TW"].map(words_in).join("\n\n"));
}

#[test]
fn a_region_gets_the_words_of_its_language_and_an_unknown_language_those_of_english() {
    assert_eq!(words_in("pt-BR"), words_in("pt"));
    assert!(words_in("pt").contains("Exemplo de entrada 1"));
    assert!(words_in("tlh").contains("Sample input 1"));
}

#[test]
fn each_problem_has_the_words_of_its_own_statement() {
    let folder = with_statement("Add.\n");
    add_sum(&folder, "tally", "");
    std::fs::remove_file(folder.path("tally/statement.md")).unwrap();
    folder.write("tally/statement/problem.it.md", "Somma.\n").judge("statement -o set.html").exits(0);
    let page = body(&folder);
    let parts = ["2 problems", "Problem A", "Sample input 1", "Problema B", "Input di esempio 1"];
    assert!(parts.map(|part| page.find(part).expect(part)).is_sorted());
}

#[test]
fn a_statement_with_no_language_in_its_name_is_told_how_to_get_one() {
    let folder = with_statement("Add össze.\n");
    folder.judge("statement --language hu -o set.html").exits(2).says("as `statement/problem.hu.md`");
}
