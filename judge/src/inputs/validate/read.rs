//! Reads an input by the layout of a spec. It checks every byte, but no constraint.

use crate::inputs::spec::{Item, Kind, Line, Node, ScopeId, Spec, VarId, quoted};
use crate::inputs::structures::named_set;
use crate::inputs::values::{Cursor, Values};
use std::ops::Range;

/// The most digits that always fit in a `u64`.
const SHORT_DIGITS: usize = 19;
const MAX_DIGITS: usize = 37;
/// A block can repeat without reading anything, so the size of the input alone does not limit the rows.
const MAX_EMPTY_ROWS: usize = 1 << 20;

/// Where and how an input departs from the layout.
pub struct LayoutError {
    pub offset: usize,
    pub message: String,
}

pub struct Reader<'a> {
    spec: &'a Spec,
    text: &'a [u8],
    at: usize,
    cursor: Cursor,
    rows_left: usize,
    /// Nothing has been read on the current line.
    is_line_start: bool,
    pub values: Values,
    /// By variable and row, where each value starts. Only kept on request.
    pub offsets: Option<Vec<Vec<usize>>>,
}

/// The reason, and the offset is the reader's own.
type Outcome<T = ()> = Result<T, String>;

impl<'a> Reader<'a> {
    pub fn new(spec: &'a Spec, text: &'a [u8]) -> Self {
        Self {
            spec,
            text: if spec.is_loose { text.trim_ascii_end() } else { text },
            at: 0,
            cursor: Cursor::new(spec),
            rows_left: (text.len() + 1) * spec.scopes.len() + MAX_EMPTY_ROWS,
            is_line_start: true,
            values: Values::new(spec),
            offsets: None,
        }
    }

    pub fn read(&mut self) -> Result<(), LayoutError> {
        let outcome = self.nodes(&self.spec.layout).and_then(|()| match self.peek() {
            None => Ok(()),
            Some(b'\n') => Err("expected the end of the file, but found an empty line".into()),
            Some(_) => Err(self.expected("the end of the file")),
        });
        self.values.derive(self.spec);
        named_set::derive(self.spec, &mut self.values);
        outcome.map_err(|message| LayoutError { offset: self.at, message })
    }

    fn peek(&self) -> Option<u8> {
        self.text.get(self.at).copied()
    }

    fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }

    fn word(&self) -> &'a [u8] {
        self.rest().split(u8::is_ascii_whitespace).next().unwrap_or_default()
    }

    fn rest_of_line(&self) -> &'a [u8] {
        let line = &self.rest()[..memchr::memchr(b'\n', self.rest()).unwrap_or(self.rest().len())];
        if self.spec.is_loose { line.trim_ascii_end() } else { line }
    }

    fn expected(&self, what: &str) -> String {
        let found = match self.peek() {
            None => "the end of the file".into(),
            Some(b'\n') => "the end of the line".into(),
            Some(b' ') if self.rest_of_line().trim_ascii().is_empty() => "a space at the end of the line".into(),
            Some(b' ')
                if self.at == 0 || self.text[..self.at].ends_with(b"\n") || self.text[..self.at].ends_with(b" ") =>
            {
                "an extra space".into()
            }
            Some(b' ') => quoted(self.rest_of_line().trim_ascii()),
            Some(b'\t') => "a tab".into(),
            Some(b'\r') => "a carriage return".into(),
            Some(_) => quoted(&self.rest()[..self.word().len().max(1)]),
        };
        format!("expected {what}, but found {found}")
    }

    fn skip_loose_spaces(&mut self) -> bool {
        let start = self.at;
        while self.spec.is_loose && self.peek().is_some_and(is_space) {
            self.at += 1;
        }
        self.at > start
    }

    /// Whether the next item may start here.
    #[inline]
    fn separator(&mut self) -> bool {
        let is_first = std::mem::take(&mut self.is_line_start);
        if self.spec.is_loose {
            return self.skip_loose_spaces() || is_first;
        }
        let has_space = !is_first && self.peek() == Some(b' ');
        self.at += usize::from(has_space);
        is_first || has_space
    }

    fn line_end(&mut self) -> Outcome {
        self.skip_loose_spaces();
        match self.peek() {
            Some(b'\n') => self.at += 1,
            None if self.spec.is_loose => {}
            None if !self.is_line_start => return Err("the last line does not end with a line feed".into()),
            None => return Err(self.expected("an empty line")),
            Some(_) => return Err(self.expected("the end of the line")),
        }
        self.is_line_start = true;
        Ok(())
    }

    fn is_line(&self, text: &str) -> bool {
        let words = self.rest_of_line().split(|&byte| is_space(byte)).filter(|word| !word.is_empty());
        self.rest_of_line() == text.as_bytes() || (self.spec.is_loose && words.eq(text.split(' ').map(str::as_bytes)))
    }

    fn starts_with_text(&self, text: &str) -> bool {
        self.rest().strip_prefix(text.as_bytes()).is_some_and(|rest| rest.first().is_none_or(u8::is_ascii_whitespace))
    }

    fn nodes(&mut self, nodes: &'a [Node]) -> Outcome {
        nodes.iter().try_for_each(|node| match node {
            Node::Line(line) => self.line(line),
            Node::Either { choice, lines } => self.either(*choice, lines),
            Node::Repeat { scope, until, body } => {
                let is_over = |reader: &mut Self| {
                    reader.skip_loose_spaces();
                    reader.peek().is_none() || until.as_ref().is_some_and(|end| reader.is_line(end))
                };
                self.rows(*scope, is_over, |reader| reader.nodes(body))?;
                let Some(end) = until else { return Ok(()) };
                if self.peek().is_none() {
                    return Err(self.expected(&format!("the line {end:?}")));
                }
                (self.at, self.is_line_start) = (self.at + self.rest_of_line().len(), false);
                self.line_end()
            }
        })
    }

    fn either(&mut self, choice: VarId, lines: &'a [Line]) -> Outcome {
        let Kind::Choice(texts) = &self.spec.vars[choice].kind else { unreachable!("an `either` has a choice") };
        self.skip_loose_spaces();
        let matching = (0..lines.len()).filter(|&at| self.starts_with_text(&texts[at]));
        let Some(taken) = matching.max_by_key(|&at| texts[at].len()) else {
            let texts: Vec<_> = texts.iter().map(|text| format!("{text:?}")).collect();
            return Err(format!("{}; {}", self.expected(&texts.join(" or ")), in_line(&lines[0])));
        };
        self.store(choice, self.at, taken as i128);
        self.line(&lines[taken])
    }

    /// Reads the rows of one run. `is_over` ends an open one.
    fn rows(
        &mut self,
        scope: ScopeId,
        is_over: impl Fn(&mut Self) -> bool,
        mut read_row: impl FnMut(&mut Self) -> Outcome,
    ) -> Outcome {
        let (spec, about) = (self.spec, &self.spec.scopes[scope]);
        let parent_row = self.cursor.rows[about.parent];
        let count = match about.is_open {
            true => None,
            false => match self.cursor.eval(spec, &self.values, &about.count) {
                Ok(count @ 0..) => Some(count),
                Ok(count) => return Err(format!("the count of what follows is {count}")),
                Err(_) => return Err("the count of what follows cannot be computed".into()),
            },
        };
        // An earlier array or block of the same scope has made the rows already.
        let known = self.values.run(scope, parent_row);
        let start = known.clone().unwrap_or_else(|| self.values.add_rows(scope, 0)).start;
        let (mut run, mut outcome): (Range<usize>, _) = (start..start, Ok(()));
        while outcome.is_ok() && count.map_or_else(|| !is_over(self), |count| (run.len() as i128) < count) {
            self.rows_left = self.rows_left.checked_sub(1).ok_or("a block repeats too often without reading a line")?;
            self.cursor.move_to(scope, start, run.end);
            run.end += 1;
            outcome = read_row(self);
        }
        if let Some(hidden) = about.count.as_var().filter(|_| about.is_open && outcome.is_ok()) {
            self.store(hidden, self.at.saturating_sub(1), run.len() as i128);
        }
        if known.is_none() {
            self.values.add_rows(scope, run.len());
            self.values.set_run(scope, parent_row, Some(run));
        }
        outcome
    }

    fn line(&mut self, line: &'a Line) -> Outcome {
        let items = line.items.iter().try_for_each(|item| match item {
            Item::Text(text) if self.separator() && self.starts_with_text(text) => {
                self.at += text.len();
                self.is_line_start = text.is_empty();
                Ok(())
            }
            Item::Text(text) if text.is_empty() => Err(self.expected("an empty line")),
            Item::Text(text) => Err(self.expected(&format!("{text:?}"))),
            Item::Value(var) => self.value(*var),
            Item::Array(scope, vars) => {
                let is_over = |reader: &mut Self| {
                    let spaces = reader.rest().iter().take_while(|&&byte| is_space(byte)).count();
                    matches!(reader.rest().get(spaces), None | Some(b'\n'))
                };
                self.rows(*scope, is_over, |reader| vars.iter().try_for_each(|&var| reader.value(var)))
            }
        });
        items.and_then(|()| self.line_end()).map_err(|why| format!("{why}; {}", in_line(line)))
    }

    #[inline]
    fn store(&mut self, var: VarId, offset: usize, value: i128) -> usize {
        let row = self.cursor.rows[self.spec.vars[var].scope];
        self.values.set(var, row, Some(value));
        if let Some(offsets) = &mut self.offsets {
            let length = offsets[var].len().max(row + 1);
            offsets[var].resize(length, 0);
            offsets[var][row] = offset;
        }
        row
    }

    fn value(&mut self, var: VarId) -> Outcome {
        let about = &self.spec.vars[var];
        if !self.separator() || self.peek().is_none() {
            return Err(self.expected(&format!("`{}`", about.name)));
        }
        let start = self.at;
        if let Kind::Number { min_places, places } = about.kind {
            let value = self.number(min_places as usize, places as usize).map_err(|fault| {
                self.at = start;
                match self.word() {
                    [] => self.expected(&format!("`{}`", about.name)),
                    word => format!("`{}` is {}, which {fault}", about.name, quoted(word)),
                }
            })?;
            self.store(var, start, value);
        } else {
            let text = if about.kind == (Kind::Text { has_spaces: true }) { self.rest_of_line() } else { self.word() };
            self.at += text.len();
            let row = self.store(var, start, 0);
            self.values.set_text(var, row, text.to_vec());
        }
        Ok(())
    }

    /// Continues `value` with the digits that come next, and returns how many there are.
    #[inline]
    fn digits(&mut self, value: &mut i128) -> usize {
        let (rest, mut short, mut length) = (self.rest(), 0u64, 0);
        while let Some(digit @ 0..=9) = rest.get(length).map(|byte| byte.wrapping_sub(b'0')) {
            (short, length) = (short.wrapping_mul(10).wrapping_add(digit.into()), length + 1);
        }
        let append = |value: i128, digit: &u8| value.wrapping_mul(10).wrapping_add((digit - b'0').into());
        *value = if *value == 0 && length <= SHORT_DIGITS {
            short.into()
        } else {
            rest[..length].iter().fold(*value, append)
        };
        self.at += length;
        length
    }

    fn number(&mut self, min_places: usize, places: usize) -> Outcome<i128> {
        let is_negative = self.peek() == Some(b'-');
        self.at += usize::from(is_negative);
        let (starts_with_zero, mut value, mut fraction) = (self.peek() == Some(b'0'), 0, None);
        let whole = self.digits(&mut value);
        if places > 0 && self.peek() == Some(b'.') {
            self.at += 1;
            fraction = Some(self.digits(&mut value));
        }
        let given = fraction.unwrap_or(0);
        if whole == 0 || fraction == Some(0) || !self.peek().is_none_or(|byte| byte.is_ascii_whitespace()) {
            Err(if places == 0 { "is not an integer" } else { "is not a decimal number" }.into())
        } else if starts_with_zero && whole > 1 {
            Err("has a leading zero".into())
        } else if given > places {
            Err(format!("has more than {places} decimal places"))
        } else if given < min_places {
            Err(format!("has fewer than {min_places} decimal places"))
        } else if whole + places > MAX_DIGITS {
            Err(format!("has more than {MAX_DIGITS} digits"))
        } else if is_negative && value == 0 {
            Err("is zero with a sign".into())
        } else {
            (given..places).for_each(|_| value *= 10);
            Ok(if is_negative { -value } else { value })
        }
    }
}

fn is_space(byte: u8) -> bool {
    byte.is_ascii_whitespace() && byte != b'\n'
}

fn in_line(Line { source: (number, text), .. }: &Line) -> String {
    format!("line {number} of the spec is `{text}`")
}
