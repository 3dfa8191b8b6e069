//! Patterns. One ends at a space or a `;` that is outside brackets.

use super::scanner::{Parsed, Scanner};
use crate::inputs::spec::{ByteSet, Expr, Pattern};

const MAX_DEPTH: usize = 12;

/// Reads a count in braces.
pub type CountReader<'a, 'b> = &'a mut dyn FnMut(&mut Scanner<'b>) -> Parsed<Expr>;

pub fn pattern<'b>(scanner: &mut Scanner<'b>, count: CountReader<'_, 'b>) -> Parsed<Pattern> {
    let start = scanner.skip_spaces();
    let pattern = PatternParser { scanner, count }.choice(0)?;
    match scanner.at == start {
        true => Err(scanner.unexpected("a pattern", "write one like `[a-z]{1,10}`, or `real(6)` for a decimal number")),
        false => Ok(pattern),
    }
}

struct PatternParser<'a, 'b> {
    scanner: &'a mut Scanner<'b>,
    count: CountReader<'a, 'b>,
}

fn visible() -> ByteSet {
    ByteSet::of(b'!'..=b'~')
}

fn single(mut parts: Vec<Pattern>, several: fn(Vec<Pattern>) -> Pattern) -> Pattern {
    if parts.len() == 1 { parts.remove(0) } else { several(parts) }
}

impl PatternParser<'_, '_> {
    fn next_if(&mut self, is_wanted: impl Fn(char) -> bool) -> Option<char> {
        self.scanner.rest().chars().next().filter(|&c| is_wanted(c)).inspect(|c| self.scanner.at += c.len_utf8())
    }

    fn take(&mut self, wanted: char) -> bool {
        self.next_if(|c| c == wanted).is_some()
    }

    fn choice(&mut self, depth: usize) -> Parsed<Pattern> {
        let mut alternatives = vec![self.sequence(depth)?];
        while self.take('|') {
            alternatives.push(self.sequence(depth)?);
        }
        Ok(single(alternatives, Pattern::Choice))
    }

    fn sequence(&mut self, depth: usize) -> Parsed<Pattern> {
        let mut parts = Vec::new();
        while let Some(first) = self.next_if(|c| !"|)".contains(c) && (depth > 0 || !(c.is_whitespace() || c == ';'))) {
            let atom = self.atom(first, depth)?;
            parts.push(self.repeated(atom)?);
        }
        Ok(single(parts, Pattern::Sequence))
    }

    fn atom(&mut self, first: char, depth: usize) -> Parsed<Pattern> {
        let start = self.scanner.at - first.len_utf8();
        let fault = match first {
            '(' if depth == MAX_DEPTH => format!("patterns nest at most {MAX_DEPTH} deep"),
            '(' => {
                let inner = self.choice(depth + 1)?;
                return self.scanner.expect(")").map(|()| inner);
            }
            '[' => return self.class(start).map(Pattern::Class),
            '.' => return Ok(Pattern::Class(visible())),
            '\\' => return self.escape().map(Pattern::Class),
            '*' | '+' | '?' | '{' => format!("`{first}` has nothing to repeat"),
            '^' | '$' => "a pattern always matches the whole string, so it has no anchors".into(),
            '"' => "a pattern has no quotes".into(),
            _ if first.is_ascii() => return Ok(Pattern::Class(ByteSet::of([first as u8]))),
            _ => return Ok(Pattern::Literal(first.into())),
        };
        Err(self.scanner.error(start, fault, &format!("for the character itself, write `\\{first}`")))
    }

    fn escape(&mut self) -> Parsed<ByteSet> {
        match self.next_if(|c| c == 'd' || c == 't' || c == ' ' || c.is_ascii_punctuation()) {
            Some('d') => Ok(ByteSet::of(b'0'..=b'9')),
            Some('t') => Ok(ByteSet::of(*b"\t")),
            Some(other) => Ok(ByteSet::of([other as u8])),
            None => Err(self.scanner.unexpected("`d`, `t` or punctuation", "list the characters, as in `[a-zA-Z]`")),
        }
    }

    fn class(&mut self, start: usize) -> Parsed<ByteSet> {
        let (is_negated, mut set) = (self.take('^'), 0);
        while !self.take(']') {
            let low = self.member()?;
            set |= low.0;
            if !self.scanner.rest().starts_with("-]") && low.0.is_power_of_two() && self.take('-') {
                let (low, high) = (low.0.ilog2() as u8, self.member()?.0.ilog2() as u8);
                if low > high {
                    return Err(self.scanner.error(start, "this range runs backwards", "for `-` itself, write `\\-`"));
                }
                set |= ByteSet::of(low..=high).0;
            }
        }
        let set = if is_negated { visible().0 & !set } else { set };
        if set == 0 { Err(self.scanner.error(start, "this class is empty", "")) } else { Ok(ByteSet(set)) }
    }

    fn member(&mut self) -> Parsed<ByteSet> {
        match self.next_if(|c| c.is_ascii()) {
            Some('\\') => self.escape(),
            Some(member) => Ok(ByteSet::of([member as u8])),
            None => {
                Err(self.scanner.unexpected("`]`", "a class has only ASCII characters; write others as in `(å|ä)`"))
            }
        }
    }

    fn repeated(&mut self, atom: Pattern) -> Parsed<Pattern> {
        let (min, max) = match self.next_if(|c| "*+?{".contains(c)) {
            None => return Ok(atom),
            Some('*') => (Expr::Const(0), None),
            Some('+') => (Expr::Const(1), None),
            Some('?') => (Expr::Const(0), Some(Expr::Const(1))),
            Some(_) => {
                let min = (self.count)(self.scanner)?;
                let max = match self.scanner.take(",") {
                    true if self.scanner.sees("}") => None,
                    true => Some((self.count)(self.scanner)?),
                    false => Some(min.clone()),
                };
                self.scanner.expect("}").map(|()| (min, max))?
            }
        };
        Ok(Pattern::Repeat { inner: Box::new(atom), min, max })
    }
}
