//! Reads text with no markup, in which a paragraph is either one line or wrapped over several.

use super::blocks::{Blocks, JOINED_LINE, Kind, Style};
use super::rewriting::{leading, trailing};
use super::sections;

/// The widths at which people and programs wrap text.
const WRAP_WIDTHS: std::ops::RangeInclusive<usize> = 50..=135;
/// A sentence cannot end with one of these.
const LINKING_WORDS: [&str; 16] =
    ["the", "an", "of", "and", "or", "to", "in", "is", "are", "with", "that", "by", "for", "from", "than", "contains"];

pub fn read(text: &str, blocks: &mut Blocks) {
    let lines: Vec<&str> = text.split('\n').map(str::trim).collect();
    let width = wrap_width(&lines);
    let mut previous = "";
    let mut number = 1;
    for whole_line in lines {
        let line = whole_line.trim_end_matches(JOINED_LINE).trim_end();
        let item = without_bullet(line);
        // The text of a PDF may have blank lines around a line with subscripts.
        if line.is_empty() && has_words(previous) && is_unfinished(previous) && !previous.ends_with(',') {
            number += 1;
            continue;
        }
        if line.contains('\t') {
            blocks.start(Kind::Row);
            for cell in line.split('\t') {
                blocks.add(Style::Prose, cell, number);
                blocks.end_cell(number);
            }
        } else if item.is_none() && blocks.kind() == Kind::Paragraph && continues(previous, line, width) {
            blocks.add(Style::Prose, &format!(" {line}"), number);
        } else if !is_underline(line) {
            blocks.start(if line.contains(char::is_alphabetic) || line.contains('=') {
                Kind::Paragraph
            } else {
                Kind::Line
            });
            blocks.add(Style::Prose, item.unwrap_or(line), number);
        }
        previous = line;
        number += 1 + whole_line.matches(JOINED_LINE).count() as u64;
    }
}

/// The text of a list's item, or of a heading that is typed as in Markdown.
fn without_bullet(line: &str) -> Option<&str> {
    let after_hashes = line.strip_prefix('#').map(|rest| rest.trim_start_matches('#'));
    let after_dash = line.strip_prefix(['-', '*', '–']).or(after_hashes).filter(|rest| rest.starts_with(' '));
    let item = line.strip_prefix(['•', '◦', '▪', '●']).or(after_dash)?;
    item.contains(char::is_alphabetic).then(|| item.trim_start())
}

fn is_underline(line: &str) -> bool {
    line.len() > 3 && line.chars().all(|symbol| matches!(symbol, '-' | '=' | '`'))
}

/// The width of the text, if its paragraphs are wrapped. Some of its longest lines then end in mid-sentence.
fn wrap_width(lines: &[&str]) -> Option<usize> {
    let width = lines.iter().filter(|line| has_words(line)).map(|line| line.chars().count()).max()?;
    let is_broken = |pair: &[&str]| {
        pair[0].chars().count() * 4 > width * 3 && !ends_sentence(pair[0]) && starts_with_small_word(pair[1])
    };
    (WRAP_WIDTHS.contains(&width) && lines.windows(2).any(is_broken)).then_some(width)
}

/// Whether `line` is in the same paragraph as the one before it.
fn continues(previous: &str, line: &str, width: Option<usize>) -> bool {
    if line.is_empty() || !has_words(previous) || (sections::is_title(line) && !line.ends_with('.')) {
        return false;
    }
    let first_word = leading(line, |symbol| symbol != ' ');
    // Text in a proportional font has lines of quite different lengths.
    let is_full = width.is_some_and(|width| (previous.chars().count() + first_word.chars().count()) * 5 > width * 4);
    if ends_sentence(previous) {
        return is_full && !previous.ends_with(':') && has_words(line) && !first_word.ends_with(':');
    }
    let may_be_wrapped = WRAP_WIDTHS.contains(&previous.chars().count()) && !previous.ends_with(';');
    is_full
        || is_unfinished(previous)
        || previous.rfind('(') > previous.rfind(')')
        || (may_be_wrapped && starts_with_small_word(line))
}

fn is_unfinished(line: &str) -> bool {
    line.ends_with([',', '(', '≤', '=']) || LINKING_WORDS.contains(&trailing(line, |symbol| symbol != ' '))
}

fn ends_sentence(line: &str) -> bool {
    line.ends_with(['.', '!', '?', ':'])
}

fn is_small_word(token: &str) -> bool {
    let word = token.trim_end_matches([',', '.', ':', ';']);
    word.len() > 1 && word.chars().all(char::is_lowercase)
}

fn starts_with_small_word(line: &str) -> bool {
    is_small_word(leading(line, |symbol| symbol != ' '))
}

/// Whether it is prose, and not a heading, a formula or a line of a format block.
fn has_words(line: &str) -> bool {
    line.split(' ').filter(|token| is_small_word(token)).nth(1).is_some()
}
