//! How a constant is shown.

use super::{body, with_statement};
use crate::support::Folder;
use insta::assert_snapshot;
use regex::regex;

const CONSTANTS: &str = "[constants]\nsmall = 1000\nmost = 200_000\nbig = 1_000_000_000\nodd = 250_000\n\
    prime = 1_000_000_007\nleast = -1_000_000\neps = 1e-6\n";

fn with_constants(statement: &str) -> Folder {
    let folder = with_statement(statement);
    folder.write("sum/problem.toml", format!("title = \"Sum\"\nreference = \"sum.sh\"\n{CONSTANTS}"));
    folder
}

/// Each paragraph with what the page makes of it, as plain text with `^(…)` for an exponent and `_` between digit groups.
fn shown(paragraphs: &[&str]) -> String {
    let folder = with_constants(&paragraphs.join("\n\n"));
    folder.judge("statement -p sum -o set.html").exits(0);
    let page = body(&folder).replace('\u{202f}', "_");
    let page = regex!(r"<msup><mn>10</mn>(.*?)</msup>").replace_all(&page, "10^($1)");
    let statement = page.split_once("</header>").unwrap().1;
    let texts = statement.split("</p>").map(|html| regex!("<[^>]*>").replace_all(html, ""));
    let rows = paragraphs.iter().zip(texts).map(|(written, text)| format!("{written}  =>  {}", text.trim()));
    rows.collect::<Vec<_>>().join("\n")
}

#[test]
fn a_large_round_constant_is_a_power_of_ten() {
    assert_snapshot!(shown(&[
        "${{least}} < {{most}} < {{big}}$",
        "From {{least}} to {{most}}, or \\*{{big}}\\*.",
        "${{eps}}$ or {{eps}}",
        "${{small}}, {{odd}}, {{prime}}$",
        "{{small}}, {{odd}}, {{prime}}",
    ]));
}

#[test]
fn digits_stay_where_they_are_meant_or_a_power_would_mislead() {
    assert_snapshot!(shown(&[
        "Print `{{big}}`.",
        "$\\texttt{ {{big}} }$",
        "200000 and $200000$ are written out, unlike {{most}}.",
        "$1 / {{most}}, 1 / {{big}}, 1 \\bmod {{most}}$",
        "1 / {{most}} or 1 mod {{most}}",
        "${{big}}^2, {{most}}!, ({{most}})^2$",
        "{{big}}^2, {{most}}.5, 1{{most}} and x{{most}}",
    ]));
}

#[test]
fn a_line_does_not_end_after_a_minus_sign() {
    let folder = with_constants("From {{least}} on.\n");
    folder.judge("statement -p sum -o set.html").exits(0);
    assert!(body(&folder).contains("<span class=\"unbroken\">-<math>"));
}

#[test]
fn an_export_keeps_the_digits() {
    let folder = with_constants("Add up to {{most}} numbers below ${{big}}$.\n");
    folder.judge("export -p sum --format kattis -o out").exits(0);
    assert_eq!(folder.read("out/statement/problem.en.md"), "Add up to 200000 numbers below $1000000000$.\n");
}
