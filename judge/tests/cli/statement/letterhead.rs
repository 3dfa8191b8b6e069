//! The logo and the running header.

use super::{add_sum, body, with_statement};
use crate::support::{Folder, have, works};
use insta::assert_snapshot;
use std::process::Command;

const LOGO: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 60 20"><text y="15">Emblem</text></svg>"#;

fn contest(keys: &str) -> Folder {
    let folder = with_statement("Add.\n");
    add_sum(&folder, "other", "Add.\n");
    folder.write("logo.svg", LOGO).write("contest.yaml", format!("name: Cup\n{keys}\n"));
    folder
}

#[test]
fn the_logo_is_embedded_once_and_each_problem_has_the_header() {
    let folder = contest("header: Winter Cup, day 1\nlogo: logo.svg");
    for (args, problems) in [("", 2), ("-p sum", 1)] {
        folder.judge(&format!("statement {args} -o set.html")).exits(0).omits("note");
        let page = folder.read("set.html");
        assert!(page.contains("--header: 'Winter Cup, day 1';"));
        assert_eq!(page.matches("data:image/svg+xml;base64,PHN2Zy").count(), 1);
        assert_eq!(body(&folder).matches("<span>Winter Cup, day 1</span>").count(), problems);
    }
}

#[test]
fn an_empty_key_and_the_logo_of_the_contest_api_change_nothing() {
    let page = |keys| {
        let folder = contest(keys);
        folder.judge("statement -o set.html").exits(0);
        folder.read("set.html")
    };
    assert!(!page("").contains("letterhead"));
    for keys in ["header:\nlogo:", "header: ''\nlogo: ''", "logo:\n  - {href: contests/cup/logo, mime: image/png}"] {
        assert_eq!(page(keys), page(""), "{keys}");
    }
}

const MARKUP: &str = r#"</style><i>'; } \41 "&amp;" Ő"#;

#[test]
fn the_header_stays_text() {
    let folder = contest(&format!("header: {MARKUP}"));
    folder.judge("statement -o set.html").exits(0);
    let page = folder.read("set.html");
    assert!(!page.contains("<i>") && page.matches("</style>").count() == 1);
    assert!(page.contains(r"--header: '\3c /style>\3c i>\27 ; } \5c 41 \22 \26 amp;\22  Ő';"));
}

#[test]
fn a_fault_names_its_line_and_the_fix() {
    let (folder, elsewhere) = (contest(""), Folder::new());
    folder.write("logo.pdf", "%PDF").write("text.png", "not an image").write("large.png", vec![0; (1 << 20) + 1]);
    std::os::unix::fs::symlink(elsewhere.write("a.svg", LOGO).path("a.svg"), folder.path("link.svg")).unwrap();
    let too_long = format!("header: {}", "ő".repeat(101));
    let faulty = [
        &too_long,
        "header: \"two\\nlines\"",
        "header: [left, right]",
        "logo: none.png",
        "logo: logo.pdf",
        "logo: text.png",
        "logo: large.png",
        "logo: link.svg",
        "logo: https://example.org/logo.png",
        "logo: [a.png, b.png]",
    ];
    let message = |key: &str| {
        folder.write("contest.yaml", format!("name: Cup\n{key}\n"));
        folder.judge("statement -o set.html").exits(2).text()
    };
    assert_snapshot!(faulty.map(message).join(""));
    assert!(!folder.path("set.html").exists());
    folder.write("contest.yaml", format!("header: {}\n", "ő".repeat(100))).judge("statement -o set.html").exits(0);
}

#[test]
fn a_misspelled_key_gets_a_note() {
    let folder = contest("Logo: logo.svg\nheder: Day 1\nlanguages: [en]\nlocation: Here\nduration: 5:00:00");
    let outcome = folder.judge("statement -o set.html");
    outcome.exits(0).says("did you mean `logo`?").says("`heder`").omits("languages").omits("location");
}

/// The text of the PDF, with a form feed after each page.
fn printed(folder: &Folder) -> String {
    folder.judge("statement -o set.pdf").exits(0);
    let text = Command::new("pdftotext").arg(folder.path("set.pdf")).arg("-").output().unwrap().stdout;
    String::from_utf8(text).unwrap()
}

#[test]
#[ignore = "starts Chromium"]
fn every_printed_page_has_the_logo_and_the_header() {
    if !(have("chromium") && works("`pdftotext`", "pdftotext -v")) {
        return;
    }
    let folder = contest(&format!("header: {MARKUP}\nlogo: logo.svg"));
    let text = printed(folder.write("sum/statement.md", "Add.\n\n".repeat(40)));
    let pages: Vec<_> = text.split_terminator('\x0c').collect();
    assert_eq!(pages.len(), 4, "{text}");
    for page in pages {
        assert_eq!([MARKUP, "Emblem"].map(|part| page.matches(part).count()), [1, 1], "{page}");
    }
    let widest = printed(&contest(&format!("header: {}", "W".repeat(100))));
    assert_eq!(widest.matches('W').count(), 300, "{widest}");
}
