//! Finds the headings of a statement, and the section that each passage is in.

use super::blocks::{Kind, NEXT_CELL};
use super::notation::Passage;
use super::rewriting::leading;
use super::sentence::Section;

/// A longer line is not a heading, nor a line of a page's header.
const MAX_HEADING_BYTES: usize = 80;

#[derive(Clone, Copy, PartialEq)]
enum Title {
    Of(Section),
    /// Below it, "Input" and "Output" head the two parts of a sample.
    Samples,
}

struct Heading {
    title: Title,
    /// Where the text begins that follows the heading on its line, as in "Input: two integers".
    text_start: usize,
}

/// The passages other than headings, each with its section.
pub fn place(passages: Vec<Passage>) -> Vec<(Section, Passage)> {
    let headings = Vec::from_iter((0..passages.len()).map(|index| heading(&passages[index], passages.get(index + 1))));
    let header_length = header_length(&passages, &headings);
    let is_before_description = Vec::from_iter(passages.iter().skip(1).map(is_description).chain([false]));
    let mut outline = Outline { section: Section::Legend, level: None, seen: Vec::new() };
    let mut placed = Vec::new();
    for (index, (mut passage, heading)) in passages.into_iter().zip(headings).enumerate() {
        if index < header_length {
            placed.push((Section::Other, passage));
        } else if let Some(heading) = heading {
            passage.text.drain(..heading.text_start);
            let heads_description =
                if passage.text.is_empty() { is_before_description[index] } else { is_description(&passage) };
            outline.enter(heading.title, passage.kind, heads_description);
            placed.push((outline.section, Passage { kind: Kind::Paragraph, ..passage }));
        } else if let Kind::Heading(level) = passage.kind {
            outline.enter_unknown(level);
            // The title of a subtask may have its points or its bounds.
            placed.extend((outline.section == Section::Scoring).then_some((Section::Scoring, passage)));
        } else {
            placed.push((outline.section, passage));
        }
    }
    placed
}

struct Outline {
    section: Section,
    /// The level of the heading of that section, if it was marked up as one.
    level: Option<u8>,
    seen: Vec<Title>,
}

impl Outline {
    fn enter(&mut self, title: Title, kind: Kind, heads_description: bool) {
        let is_repeated = self.seen.contains(&title);
        let is_after_samples = self.seen.contains(&Title::Samples);
        self.section = match title {
            Title::Samples => Section::Other,
            Title::Of(Section::Input) if (is_after_samples || is_repeated) && !heads_description => Section::Other,
            Title::Of(Section::Output) if is_repeated && self.section == Section::Other => Section::Other,
            Title::Of(Section::Output) if is_after_samples && self.section == Section::Other && !heads_description => {
                Section::Other
            }
            // After the details, a word such as "Problem" is in a menu, or starts another problem.
            Title::Of(Section::Legend) if self.section != Section::Legend => Section::Other,
            Title::Of(section) => section,
        };
        self.level = if let Kind::Heading(level) = kind { Some(level) } else { None };
        if !is_repeated {
            self.seen.push(title);
        }
    }

    /// An unknown heading ends the section, unless it heads a part of it or of the story.
    fn enter_unknown(&mut self, level: u8) {
        if self.section != Section::Legend && self.level.is_none_or(|own_level| level <= own_level) {
            self.section = Section::Other;
        }
    }
}

fn heading(passage: &Passage, next: Option<&Passage>) -> Option<Heading> {
    let text = passage.text.as_str();
    let label = text.split_once(':').map_or(text, |(label, _)| label);
    if passage.kind == Kind::Row {
        // Kattis and many PDFs show each sample as a table.
        let is_sample = title(label.split(NEXT_CELL).next()?)? == Title::Samples;
        return is_sample.then_some(Heading { title: Title::Samples, text_start: text.len() });
    }
    if label.len() > MAX_HEADING_BYTES {
        return None;
    }
    let title = title(label)?;
    let text_start = text.len() - text[label.len()..].trim_start_matches([':', ' ']).len();
    let has_text = text_start < text.len();
    let is_marked_up = matches!(passage.kind, Kind::Heading(_));
    // "Note: n is even" and "Example: 1 2" are remarks within a section. USACO writes its headings in capitals.
    let is_remark = matches!(title, Title::Samples | Title::Of(Section::Other | Section::Legend))
        && has_text
        && label.contains(char::is_lowercase)
        && !label.to_lowercase().contains("put")
        && !label.contains("credits");
    // These are "Score: 300 points", and the "input" and "standard input" at the top of a page of Codeforces.
    let value = if has_text { &text[text_start..] } else { next.map_or("", |next| &next.text) };
    let is_in_header = names_a_stream(value) || (has_text && label.trim().eq_ignore_ascii_case("score"));
    // The last word of a wrapped sentence may be alone on its line.
    let is_end_of_sentence = label.starts_with(char::is_lowercase) && label.ends_with('.');
    (is_marked_up || !(is_remark || is_in_header || is_end_of_sentence)).then_some(Heading { title, text_start })
}

/// Whether a line of the source is only the name of a section.
pub fn is_title(line: &str) -> bool {
    let name = line.trim_start_matches(['*', '_', ' ']);
    name.len() <= MAX_HEADING_BYTES && name.starts_with(char::is_uppercase) && title(name).is_some()
}

fn title(label: &str) -> Option<Title> {
    // USACO names a file in parentheses, and pages have a button to copy a sample.
    let label = label.split_once('(').filter(|_| label.trim_end().ends_with(')')).map_or(label, |(name, _)| name);
    let label = label.to_lowercase();
    let name = label.trim_end_matches("copy").trim_matches(|symbol: char| !symbol.is_alphabetic());
    let is_numbered = label[label.find(name)? + name.len()..].contains(char::is_numeric);
    let name = name.strip_prefix("the ").unwrap_or(name);
    let name = name.strip_suffix('s').unwrap_or(name);
    let name = [" format", " specification", " description", " data", " section"]
        .into_iter()
        .find_map(|ending| name.strip_suffix(ending))
        .unwrap_or(name);
    Some(match name {
        "input" | "output" if is_numbered => Title::Samples,
        "sample"
        | "example"
        | "sample input"
        | "sample output"
        | "example input"
        | "example output"
        | "sample test"
        | "sample case"
        | "sample interaction"
        | "input example"
        | "output example"
        | "input sample"
        | "output sample"
        | "output for sample input"
        | "output for the sample input" => Title::Samples,
        "explanation"
        | "sample explanation"
        | "explanation of sample"
        | "explanation for sample"
        | "note"
        | "notice"
        | "hint"
        | "editorial"
        | "problem credit"
        | "input detail"
        | "output detail" => Title::Of(Section::Other),
        // The two headings of a sample are on one line in the text of a PDF.
        _ if name.starts_with("sample input") && name.ends_with("output") => Title::Samples,
        _ if is_numbered => return None,
        "problem statement" | "statement" | "problem" | "description" | "legend" => Title::Of(Section::Legend),
        "input" | "input and output" | "input/output" | "input, output" => Title::Of(Section::Input),
        "output" => Title::Of(Section::Output),
        "constraint" | "input constraint" | "limit" | "input limit" | "restriction" | "bound" => {
            Title::Of(Section::Constraints)
        }
        "interaction" | "interaction protocol" | "interactivity" => Title::Of(Section::Interaction),
        "scoring"
        | "score"
        | "subtask"
        | "partial score"
        | "partial scoring"
        | "subscore"
        | "grading"
        | "test group"
        | "constraints and scoring" => Title::Of(Section::Scoring),
        _ => return None,
    })
}

fn names_a_stream(text: &str) -> bool {
    let is_file = !text.contains(' ') && [".txt", ".in", ".out"].iter().any(|ending| text.ends_with(ending));
    is_file
        || ["standard input", "standard output", "stdin", "stdout"].iter().any(|name| text.eq_ignore_ascii_case(name))
}

/// How many passages come before the story: a page's menus, the title, the limits, and a version in another language.
fn header_length(passages: &[Passage], headings: &[Option<Heading>]) -> usize {
    let has_title =
        |index: usize, section| headings[index].as_ref().is_some_and(|found| found.title == Title::Of(section));
    let starts_details = |&index: &usize| has_title(index, Section::Input) || has_title(index, Section::Constraints);
    let details = (0..passages.len()).find(starts_details).unwrap_or(passages.len());
    let Some(last_prose) =
        passages[..details].iter().rposition(|passage| is_prose(passage) && !is_header_line(passage))
    else {
        return 0;
    };
    let story_heading = (0..last_prose).find(|&index| has_title(index, Section::Legend));
    let header_end = passages[..last_prose].iter().rposition(is_header_line).map(|index| index + 1);
    story_heading.max(header_end).unwrap_or(0)
}

fn is_header_line(passage: &Passage) -> bool {
    const STARTS: [&str; 8] = [
        "time limit",
        "memory limit",
        "cpu time limit",
        "score :",
        "score:",
        "return to problem list",
        "log in to allow submissions",
        "contest has ended",
    ];
    if passage.text.len() > MAX_HEADING_BYTES {
        return false;
    }
    let text = passage.text.to_lowercase();
    let stream = text.strip_prefix("output").map_or("", |stream| stream.trim_start_matches([':', ' ']));
    STARTS.iter().any(|start| text.starts_with(start)) || names_a_stream(&text) || names_a_stream(stream)
}

/// Whether it has several words, unlike most lines of a sample or a menu.
fn is_prose(passage: &Passage) -> bool {
    let is_word = |token: &&str| leading(token, char::is_lowercase).len() > 1;
    passage.kind != Kind::Line && passage.text.split_whitespace().filter(is_word).nth(2).is_some()
}

/// Whether it describes the input or the output. A sample may have words too.
fn is_description(passage: &Passage) -> bool {
    let text = passage.text.to_lowercase();
    is_prose(passage) && ["line", "input", "output", "print", "integer"].iter().any(|word| text.contains(word))
}
