//! Restores the formulas of a page that KaTeX has drawn, as AtCoder's and those of CSES are.
//!
//! Each formula is copied twice. The first copy has one symbol to a line. The second has the same characters, with each
//! stack of scripts between ` \n` and `\n `, and with a zero-width line at the end of a stack that reaches below the line.

use super::unfolded::{MAX_SYMBOLS, Unfolded, awaits_formula, is_title};

/// KaTeX draws `≠` as a private character on a line of its own, and then `=`.
const DRAWN_NOT_EQUAL: &str = "\n\u{e020}\n=";
const END_OF_LOW_STACK: &str = "\n\u{200b}\n";
/// A longer line is not a symbol, nor a few words of text in a formula.
const MAX_SYMBOL_BYTES: usize = 40;
/// A formula has one place where its second copy starts. Only a text that repeats itself has more.
const MAX_CANDIDATES: usize = 3;

/// The text with each formula once, in TeX. `None` if it is not such a paste.
pub fn unfolded(text: &str, is_trimmed: bool) -> Option<String> {
    if !text.contains(" \n") && !text.contains("\n≤\n") {
        return None;
    }
    let paste = Paste::new(text, is_trimmed);
    let mut unfolded = Unfolded::default();
    let (mut offset, mut is_confirmed) = (0, false);
    while offset < text.len() {
        let mut line_start = offset;
        if let Some(formula) = paste.formula_at(offset) {
            is_confirmed |= formula.is_unmistakable;
            unfolded.push(&format!("\\({}\\)", formula.tex));
            unfolded.skip_line_breaks(text[offset..formula.end].matches('\n').count());
            line_start = formula.end;
        }
        let line = text[line_start..].split('\n').next().unwrap_or_default();
        unfolded.push(line);
        offset = line_start + line.len() + 1;
        unfolded.next_line(awaits_formula(line) && paste.formula_at(offset).is_some());
    }
    // A sample may have a number twice too, but not a bound, a script or a name within a sentence.
    is_confirmed.then(|| unfolded.finish())
}

struct Formula {
    tex: String,
    /// The offset after its second copy.
    end: usize,
    is_unmistakable: bool,
}

struct Paste<'a> {
    text: &'a str,
    /// The offset of each character that is drawn.
    offsets: Vec<usize>,
    /// The sum of the digests of the drawn characters before each. Two runs with equal sums have the same characters.
    sums: Vec<u64>,
    /// An editor has removed the spaces at the ends of the lines.
    is_trimmed: bool,
}

fn is_drawn(symbol: char) -> bool {
    !symbol.is_whitespace() && !matches!(symbol, '\u{200b}' | '\u{2061}'..='\u{2064}' | '\u{e020}')
}

/// It is equal for the two forms that a character has in the two copies.
fn digest(symbol: char) -> u64 {
    let symbol = match symbol {
        '≠' => '=',
        '∣' => '|',
        '−' => '-',
        '∗' => '*',
        '’' | '′' => '\'',
        other => other,
    };
    let mixed = u64::from(symbol).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ (mixed >> 29)).wrapping_mul(mixed | 1)
}

impl<'a> Paste<'a> {
    fn new(text: &'a str, is_trimmed: bool) -> Self {
        let (mut offsets, mut sums, mut sum) = (Vec::new(), vec![0], 0u64);
        for (offset, symbol) in text.char_indices().filter(|(_, symbol)| is_drawn(*symbol)) {
            sum = sum.wrapping_add(digest(symbol));
            offsets.push(offset);
            sums.push(sum);
        }
        Self { text, offsets, sums, is_trimmed }
    }

    /// The longest run of short lines from here whose characters follow again, in any order: a fraction is turned over.
    fn formula_at(&self, start: usize) -> Option<Formula> {
        let first = self.offsets.partition_point(|&offset| offset < start);
        let (mut second_start, mut count) = (start, 0);
        let mut candidates = Vec::new();
        for line in self.text.get(start..)?.split_inclusive('\n').take(MAX_SYMBOLS) {
            if line.len() > MAX_SYMBOL_BYTES || line == "\n" || line.contains([' ', '\u{200b}']) || is_title(line) {
                break;
            }
            second_start += line.len();
            count += line.chars().filter(|&symbol| is_drawn(symbol)).count();
            let Some(sum_of_both) = self.sums.get(first + 2 * count) else { break };
            let sum_of_first = self.sums[first + count].wrapping_sub(self.sums[first]);
            if count > 0 && sum_of_both.wrapping_sub(self.sums[first + count]) == sum_of_first {
                candidates.push((second_start, count));
            }
        }
        candidates.into_iter().rev().take(MAX_CANDIDATES).find_map(|(second_start, count)| {
            let symbols = &self.text[start..second_start];
            let (tex, length) = second_copy(&self.text[second_start..], count, symbols, self.is_trimmed)?;
            let end = second_start + length;
            let is_in_prose = self.text[..start].ends_with(" \n") && self.text[end..].starts_with([' ', ',', '-']);
            let is_unmistakable =
                (count > 1 && tex.contains(['≤', '≦', '_', '^'])) || (is_in_prose && tex.contains(char::is_alphabetic));
            Some(Formula { tex, end, is_unmistakable })
        })
    }
}

/// The TeX of the copy that the text starts with, which has `count` drawn characters, and its length.
fn second_copy(text: &str, mut count: usize, first_copy: &str, is_trimmed: bool) -> Option<(String, usize)> {
    let mut tex = String::new();
    // The rows of each open stack, from the bottom up.
    let mut stacks: Vec<Vec<String>> = Vec::new();
    let mut rest = text;
    while count > 0 || !stacks.is_empty() {
        let (piece, length) = if rest.starts_with(DRAWN_NOT_EQUAL) {
            count = count.checked_sub(1)?;
            ("≠".to_owned(), DRAWN_NOT_EQUAL.len())
        } else if rest.starts_with(" \n") && count > 0 {
            stacks.push(vec![String::new()]);
            (String::new(), 2)
        } else if is_trimmed && stacks.is_empty() && rest.starts_with('\n') {
            stacks.push(vec![String::new()]);
            (String::new(), 1)
        } else if let Some(after) = rest.strip_prefix(END_OF_LOW_STACK) {
            (low_stack(&stacks.pop()?, first_copy), END_OF_LOW_STACK.len() + usize::from(after.starts_with(' ')))
        } else if rest.starts_with("\n ") || (is_trimmed && rest.starts_with("\n\n")) {
            (format!("^{{{}}}", stacks.pop()?.concat()), 1 + usize::from(rest.starts_with("\n ")))
        } else {
            let symbol = rest.chars().next()?;
            count = count.checked_sub(usize::from(is_drawn(symbol)))?;
            let piece = match symbol {
                '\n' => {
                    stacks.last_mut()?.push(String::new());
                    String::new()
                }
                '{' | '}' | '_' | '&' | '$' => format!("\\{symbol}"),
                '\\' => "\\backslash ".to_owned(),
                _ => symbol.to_string(),
            };
            (piece, symbol.len_utf8())
        };
        *stacks.last_mut().and_then(|rows| rows.last_mut()).unwrap_or(&mut tex) += &piece;
        rest = &rest[length..];
    }
    Some((tex, text.len() - rest.len()))
}

/// The first copy has a subscript before its superscript, but a denominator after its numerator.
fn low_stack(rows: &[String], first_copy: &str) -> String {
    let characters =
        |row: &str| String::from_iter(row.chars().filter(|&symbol| is_drawn(symbol) && !"_^{}".contains(symbol)));
    match rows {
        [lower, upper] if first_copy.replace('\n', "").contains(&(characters(lower) + &characters(upper))) => {
            format!("_{{{lower}}}^{{{upper}}}")
        }
        [lower, upper] => format!("\\frac{{{upper}}}{{{lower}}}"),
        _ => format!("_{{{}}}", rows.concat()),
    }
}
