//! Writes a formula of TeX with no commands or groups: `\frac{n}{2} \le 10^5` becomes `(n)/(2) ≤ 10^{5}`.

use super::quotes::{CLOSE, OPEN};
use super::rewriting::{leading, newlines_of};
use super::symbols::{self, MINUS, PRIME};
use super::tex::Cursor;
use crate::inputs::statement::matching::is_among;

/// Marks where a formula of several lines starts a new one.
pub const NEXT_LINE: char = '\u{1e}';
/// What is nested deeper than this is left out.
const MAX_DEPTH: usize = 12;

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Math,
    /// Inside `\text` or `\texttt`, where `-`, `'` and `_` are ordinary characters.
    Text,
}

pub fn flattened(tex: &str) -> String {
    let mut writer = Writer { text: String::new(), depth: 0 };
    writer.write(tex.trim_matches(' '), Mode::Math);
    writer.text.trim_matches(' ').to_owned()
}

struct Writer {
    text: String,
    depth: usize,
}

impl Writer {
    fn write(&mut self, tex: &str, mut mode: Mode) {
        if self.depth == MAX_DEPTH {
            self.text += &newlines_of(tex);
            return;
        }
        self.depth += 1;
        let mut cursor = Cursor::new(tex);
        while let Some(symbol) = cursor.next_symbol() {
            match (symbol, mode) {
                ('\\', _) => self.command(&mut cursor, mode),
                ('{', _) => self.write(cursor.rest_of_group(), mode),
                ('}', _) => {}
                ('~' | '&', _) => self.text.push(' '),
                ('$', Mode::Text) => mode = Mode::Math,
                ('$', Mode::Math) => mode = Mode::Text,
                ('_' | '^', Mode::Math) => self.script(symbol, &mut cursor),
                ('-', Mode::Math) => self.text.push(MINUS),
                ('\'', Mode::Math) => self.text.push(PRIME),
                _ => self.text.push(symbol),
            }
        }
        self.depth -= 1;
    }

    fn write_between(&mut self, opening: &str, tex: &str, closing: &str) {
        self.text += opening;
        self.write(tex, Mode::Math);
        self.text += closing;
    }

    /// TeX raises only one character of `10^18` or lowers one of `a_ij`, but their authors meant both.
    fn script(&mut self, sign: char, cursor: &mut Cursor) {
        let rest = cursor.rest();
        let digits = leading(rest, |symbol| symbol.is_ascii_digit());
        let indices = leading(rest, |symbol| matches!(symbol, 'i' | 'j' | 'k'));
        let script = if !digits.is_empty() {
            cursor.take(digits.len())
        } else if indices.len() > 1 && !rest[indices.len()..].starts_with(['_', '^']) {
            cursor.take(indices.len())
        } else if rest.starts_with("\\text") || rest.starts_with("\\math") {
            cursor.argument();
            cursor.argument()
        } else {
            cursor.argument()
        };
        self.text.truncate(self.text.trim_end_matches(' ').len());
        self.text.push(sign);
        self.write_between("{", script, "}");
    }

    fn command(&mut self, cursor: &mut Cursor, mode: Mode) {
        let name = cursor.command_name();
        if let Some(symbol) = symbols::of_command(name) {
            self.text += symbol;
            return;
        }
        match name {
            "frac" | "dfrac" | "tfrac" | "cfrac" => {
                self.write_between("(", cursor.argument(), ")/");
                self.write_between("(", cursor.argument(), ")");
            }
            "binom" | "dbinom" | "tbinom" => {
                self.write_between(" binom(", cursor.argument(), ", ");
                self.write_between("", cursor.argument(), ")");
            }
            "sqrt" => self.write_between(" sqrt(", cursor.argument(), ")"),
            "pmod" => self.write_between(" (mod ", cursor.argument(), ")"),
            "texttt" | "mathtt" | "tt" => {
                self.text.push(OPEN);
                self.write(if name == "tt" { cursor.rest_of_group().trim() } else { cursor.argument() }, Mode::Text);
                self.text.push(CLOSE);
            }
            "text" | "textrm" | "textit" | "textbf" | "textsf" | "textnormal" | "mbox" | "hbox" | "emph" => {
                self.write(cursor.argument(), Mode::Text);
            }
            "operatorname" => {
                self.start_word();
                self.write(cursor.argument(), mode);
            }
            "not" => {
                let is_inequality = matches!(cursor.rest().trim_start().as_bytes(), [b'=', ..]);
                if is_inequality {
                    cursor.take_until("=");
                }
                self.text += if is_inequality { "≠" } else { " not " };
            }
            "\\" | "newline" | "cr" => {
                cursor.skip_options();
                self.text.push(NEXT_LINE);
            }
            "begin" | "end" => {
                if cursor.argument() == "array" && name == "begin" {
                    cursor.argument();
                }
                self.text.push(' ');
            }
            "color" | "textcolor" | "hspace" | "vspace" | "phantom" | "label" | "tag" => {
                self.text += &newlines_of(cursor.argument());
                self.text += if name == "hspace" { " " } else { "" };
            }
            "left" | "right" => _ = cursor.eat("."),
            _ if only_changes_the_look(name) => _ = cursor.take_while(|symbol| symbol == ' '),
            // Functions and Greek letters are written by name.
            _ => {
                self.start_word();
                self.text += name;
                if cursor.rest().starts_with(char::is_alphanumeric) {
                    self.text.push(' ');
                }
            }
        }
    }

    fn start_word(&mut self) {
        if self.text.ends_with(char::is_alphanumeric) {
            self.text.push(' ');
        }
    }
}

fn only_changes_the_look(command: &str) -> bool {
    const NAMES: &str = "rm it bf sf cal bm pmb Bbb boldsymbol limits nolimits underline overline underbrace overbrace \
        bar hat tilde vec boxed small large Large hline num numprint ensuremath";
    ["math", "big", "Big"].iter().any(|start| command.starts_with(start))
        || command.ends_with("style")
        || is_among(command, NAMES)
}
