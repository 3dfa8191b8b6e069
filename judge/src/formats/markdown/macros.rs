//! Expands the commands that a statement defines in its formulas. Each holds for the rest of the statement.

use super::tokens::take_token;
use std::collections::HashMap;

/// This stops a command that is defined by itself, and keeps a short statement from growing without bound.
const MAX_EXPANDED_BYTES: usize = 1 << 20;
const MAX_DEPTH: usize = 32;

#[derive(Clone)]
struct Definition {
    parameters: usize,
    body: String,
}

#[derive(Default)]
pub struct Macros {
    definitions: HashMap<String, Definition>,
    expanded_bytes: usize,
}

impl Macros {
    /// The formula without its definitions, and with each use replaced.
    pub fn expand(&mut self, tex: &str) -> Result<String, String> {
        let mut expanded = String::new();
        self.expand_into(&mut expanded, tex, 0)?;
        Ok(expanded)
    }

    fn expand_into(&mut self, out: &mut String, mut tex: &str, depth: usize) -> Result<(), String> {
        while let Some(token) = take_token(&mut tex) {
            if let r"\newcommand" | r"\renewcommand" | r"\def" | r"\gdef" | r"\DeclareMathOperator" = token {
                self.define(token, &mut tex).ok_or_else(|| format!("`{token}` has no name or no body in braces"))?;
            } else if let Some(definition) = self.definitions.get(token).cloned() {
                let arguments: Option<Vec<_>> = (0..definition.parameters).map(|_| take_argument(&mut tex)).collect();
                let arguments = arguments.ok_or_else(|| format!("`{token}` lacks an argument"))?;
                let filled = self.filled(&definition.body, &arguments).filter(|_| depth < MAX_DEPTH);
                let filled = filled.ok_or_else(|| format!("`{token}` expands too far"))?;
                self.expand_into(out, &filled, depth + 1)?;
            } else {
                append(out, token);
            }
        }
        Ok(())
    }

    /// Reads what follows `command`, as in `\newcommand{\f}[1]{#1}` or `\def\f#1{#1}`.
    fn define(&mut self, command: &str, tex: &mut &str) -> Option<()> {
        *tex = tex.trim_start_matches('*');
        let name = take_argument(tex).filter(|name| name.starts_with('\\'))?;
        let (header, rest) = tex.split_at(tex.find('{')?);
        let parameters = match header.trim().strip_prefix('[') {
            Some(count) => count.strip_suffix(']')?.parse::<u8>().ok()?.into(),
            None => header.matches('#').count(),
        };
        *tex = rest;
        let body = match (command, take_argument(tex)?) {
            (r"\DeclareMathOperator", name) => format!(r"\operatorname{{{name}}}"),
            (_, body) => body.to_owned(),
        };
        self.definitions.insert(name.to_owned(), Definition { parameters, body });
        Some(())
    }

    /// A body with its arguments in place of `#1` and so on. `None` once the statement has grown too much.
    fn filled(&mut self, mut body: &str, arguments: &[&str]) -> Option<String> {
        let mut filled = String::new();
        while let Some(token) = take_token(&mut body) {
            let number = body.chars().next().and_then(|c| c.to_digit(10)).filter(|_| token == "#");
            let argument = number.and_then(|number| arguments.get((number as usize).checked_sub(1)?));
            if argument.is_some() {
                body = &body[1..];
            }
            let piece = argument.copied().unwrap_or(token);
            self.expanded_bytes += piece.len().max(1);
            if self.expanded_bytes > MAX_EXPANDED_BYTES {
                return None;
            }
            append(&mut filled, piece);
        }
        Some(filled)
    }
}

/// Adds a space where letters would otherwise join the name of the command before them.
fn append(tex: &mut String, piece: &str) {
    const LONGEST_NAME: usize = 32;
    let letters = tex.bytes().rev().take(LONGEST_NAME).take_while(u8::is_ascii_alphabetic).count();
    let ends_with_command = letters > 0 && tex[..tex.len() - letters].ends_with('\\');
    if ends_with_command && piece.starts_with(|c: char| c.is_ascii_alphabetic()) {
        tex.push(' ');
    }
    tex.push_str(piece);
}

/// Reads one token, or what is inside a pair of braces.
fn take_argument<'a>(tex: &mut &'a str) -> Option<&'a str> {
    *tex = tex.trim_start();
    let first = take_token(tex)?;
    if first != "{" {
        return Some(first);
    }
    let (inside, mut depth) = (*tex, 1);
    while depth > 0 {
        match take_token(tex)? {
            "{" => depth += 1,
            "}" => depth -= 1,
            _ => {}
        }
    }
    Some(&inside[..inside.len() - tex.len() - 1])
}
