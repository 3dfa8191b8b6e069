//! Puts a C or C++ solution's own headers into its sources, because a judge takes no folders and no `-I`.
//!
//! A condition is resolved only if it is about a macro that is followed here: one that the caller knows, or the guard of a
//! header. Every other condition stays, so a header inside one may have to be put in again further down.

use super::is_for_debugging;
use crate::exec::compile::BuildError;
use crate::exec::compile::directives::{HeaderName, Line, Macro, Scope, holds, lines, split_name, words};
use crate::exec::compile::plan::Plan;
use crate::model::{JudgeMacro, MIB, show_size};
use regex::{Captures, Regex};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

const MAX_DEPTH: usize = 200;
/// A header is read again for each `#include` of it, and all of those count.
const MAX_READ_BYTES: u64 = 256 * MIB;

/// A name that is not here is not followed.
pub type Macros = BTreeMap<String, Macro>;

pub struct Inlined {
    pub code: Vec<u8>,
    pub headers: BTreeSet<PathBuf>,
}

/// A source that still tests the `judge_macro` gets its definition, since another judge may not define it.
pub fn inline(
    plan: &Plan,
    source: &Path,
    known: Macros,
    judge_macro: Option<JudgeMacro>,
) -> Result<Inlined, BuildError> {
    let mut inliner = Inliner {
        plan,
        macros: known,
        defined: BTreeSet::new(),
        output: Output::default(),
        open_files: Vec::new(),
        once: Vec::new(),
        open_branches: 0,
    };
    inliner.add_file(source)?;
    let Output { mut code, headers, .. } = inliner.output;
    if let Some(name) = judge_macro.map(JudgeMacro::name)
        && lines(&code).any(|line| words(&line.code).any(|word| word == name))
    {
        code.splice(..0, format!("#ifndef {name}\n#define {name} 1\n#endif\n").into_bytes());
    }
    Ok(Inlined { code, headers })
}

struct Inliner<'a> {
    plan: &'a Plan,
    macros: Macros,
    /// The names of all the macros that a line has defined so far, followed or not.
    defined: BTreeSet<String>,
    output: Output,
    /// The source, and the headers that are being read.
    open_files: Vec<PathBuf>,
    /// The contents of the headers with `#pragma once`. The compiler too knows such a header by its content.
    once: Vec<&'a [u8]>,
    /// How many of the branches around this line may or may not be compiled.
    open_branches: usize,
}

#[derive(Default)]
struct Output {
    code: Vec<u8>,
    /// How many of its lines are more than a comment.
    code_lines: usize,
    headers: BTreeSet<PathBuf>,
    read_bytes: u64,
}

/// The state of one `#if` with its branches.
#[derive(Default)]
struct Conditional {
    /// The lines of the current branch go into the output.
    is_active: bool,
    /// No later branch can be taken.
    is_settled: bool,
    /// The output has its `#if`, and so needs its `#endif`.
    is_kept: bool,
    /// In a branch that may or may not be compiled, the macros as they were before it.
    macros_before: Option<Macros>,
    /// The macros that such branches have changed.
    changed: BTreeSet<String>,
}

impl<'a> Inliner<'a> {
    fn add_file(&mut self, file: &Path) -> Result<(), BuildError> {
        let content = &self.plan.files[file];
        self.output.read_bytes += content.len() as u64;
        if self.open_files.len() > MAX_DEPTH || self.output.read_bytes > MAX_READ_BYTES {
            let limits = format!("nested over {MAX_DEPTH} deep, or add up to over {}", show_size(MAX_READ_BYTES));
            return Err(BuildError::Unavailable(format!("the headers around {} are {limits}", file.display())));
        }
        self.open_files.push(file.to_owned());
        let all: Vec<_> = lines(content).collect();
        let mut conditionals: Vec<Conditional> = Vec::new();
        for (at, line) in all.iter().enumerate() {
            let is_active = conditionals.last().is_none_or(|innermost| innermost.is_active);
            match (line.directive(), conditionals.last_mut()) {
                (Some(("ifndef", name)), _) if is_active && self.is_new_guard(name, &all[at + 1..]) => {
                    self.macros.insert(name.to_owned(), Macro::Unknown);
                    self.output.add(line);
                    conditionals.push(Conditional { is_active: true, is_kept: true, ..Conditional::default() });
                }
                (Some(("if" | "ifdef" | "ifndef", _)), _) => {
                    let mut conditional = Conditional { is_settled: !is_active, ..Conditional::default() };
                    self.start_branch(&mut conditional, line);
                    conditionals.push(conditional);
                }
                (Some(("elif" | "elifdef" | "elifndef" | "else", _)), Some(conditional)) => {
                    self.end_branch(conditional);
                    self.start_branch(conditional, line);
                }
                (Some(("endif", _)), Some(conditional)) => {
                    self.end_branch(conditional);
                    self.macros.extend(conditional.changed.iter().map(|name| (name.clone(), Macro::Unknown)));
                    if conditional.is_kept {
                        self.output.add(line);
                    }
                    conditionals.pop();
                }
                _ if is_active => self.add_line(file, line)?,
                _ => {}
            }
        }
        self.open_files.pop();
        Ok(())
    }

    /// Whether `#ifndef name` and the lines after it start a header's guard. Its branch is compiled here or was already.
    fn is_new_guard(&self, name: &str, following: &[Line]) -> bool {
        let next = following.iter().find(|line| !line.code.is_empty()).and_then(Line::directive);
        let defines_it =
            matches!(next, Some(("define", rest)) if words(rest).eq([name]) || words(rest).eq([name, "1"]));
        // With an earlier definition, these lines only give a setting its default.
        let is_new = self.macros.get(name).map_or(!self.defined.contains(name), |state| *state == Macro::Unknown);
        defines_it && is_new && self.open_files.len() > 1
    }

    fn start_branch(&mut self, conditional: &mut Conditional, line: &Line) {
        let (directive, condition) = line.directive().expect("a branch starts with a directive");
        let is_followed = |word: &str| self.macros.contains_key(word) || word == "__has_include";
        let is_taken = match directive {
            _ if conditional.is_settled => Some(false),
            "else" => Some(true),
            _ if words(condition).any(is_followed) => holds(directive, condition, self),
            _ => None,
        };
        conditional.is_active = is_taken != Some(false);
        conditional.is_settled |= is_taken == Some(true);
        if is_taken == Some(false) || (is_taken == Some(true) && !conditional.is_kept) {
            return;
        }
        let (kept_directive, kept_condition) = match is_taken {
            Some(_) => ("else", String::new()),
            None if conditional.is_kept => (directive, self.without_own_headers(condition)),
            // Any branches before it are gone, so it is the first.
            None => (directive.trim_start_matches("el"), self.without_own_headers(condition)),
        };
        match (kept_directive, kept_condition.as_str()) == (directive, condition) {
            true => self.output.add(line),
            false => self.output.add_directive(format!("#{kept_directive} {kept_condition}").trim_end()),
        }
        conditional.is_kept = true;
        conditional.macros_before = Some(self.macros.clone());
        self.open_branches += 1;
    }

    /// A condition with the answer in place of each test for a header that the contest's judge will not have.
    fn without_own_headers(&mut self, condition: &str) -> String {
        static TEST: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"__has_include *\( *([^)]*)\)").expect("a valid pattern"));
        let answer = |test: &Captures| match HeaderName::parse(&test[1]).and_then(|name| self.has_header(name)) {
            Some(is_there) => u8::from(is_there).to_string(),
            None => test[0].to_owned(),
        };
        TEST.replace_all(condition, answer).into_owned()
    }

    fn end_branch(&mut self, conditional: &mut Conditional) {
        let Some(before) = conditional.macros_before.take() else { return };
        let changed = self.macros.iter().filter(|(name, state)| before.get(*name) != Some(state));
        conditional.changed.extend(changed.map(|(name, _)| name.clone()));
        self.macros = before;
        self.open_branches -= 1;
    }

    fn add_line(&mut self, file: &Path, line: &Line) -> Result<(), BuildError> {
        match line.directive() {
            Some(("pragma", "once")) => return Ok(()),
            Some(("include", name)) => {
                if let Some(header) = HeaderName::parse(name).and_then(|name| self.own_header(file, name)) {
                    return self.add_header(&header);
                }
            }
            Some((directive @ ("define" | "undef"), rest)) => {
                let (name, _) = split_name(rest);
                self.defined.insert(name.to_owned());
                // No value is followed, since what looks like a guard may be a default that does not apply.
                if let Some(state) = self.macros.get_mut(name) {
                    *state = if directive == "define" { Macro::Defined(String::new()) } else { Macro::Undefined };
                }
            }
            _ => {}
        }
        self.output.add(line);
        Ok(())
    }

    /// A copy of GCC's header stands in for it where the user's compiler has none.
    fn own_header(&self, file: &Path, name: HeaderName<'_>) -> Option<PathBuf> {
        self.plan.find_header(file, name).filter(|_| name.path != "bits/stdc++.h")
    }

    fn add_header(&mut self, header: &Path) -> Result<(), BuildError> {
        // Some templates include their own source, to have `main` at the top.
        if self.open_files == [header] {
            self.output.add_directive("#include __FILE__");
            return Ok(());
        }
        // Only a guard can have ended this cycle in the original.
        if self.open_files.iter().any(|open| open == header) {
            return Ok(());
        }
        let mut guard = None;
        if let Some(name) = self.macro_for_pragma_once(header) {
            match self.macros.insert(name.clone(), Macro::Defined(String::new())) {
                Some(Macro::Defined(_)) => return Ok(()),
                // The macro is written only if the output may get the header twice.
                earlier => guard = Some(name).filter(|_| earlier.is_some() || self.open_branches > 0),
            }
        }
        let (length_before, lines_before) = (self.output.code.len(), self.output.code_lines);
        guard.iter().for_each(|name| self.output.add_directive(&format!("#ifndef {name}\n#define {name}")));
        self.add_file(header)?;
        self.output.end_line();
        guard.iter().for_each(|_| self.output.add_directive("#endif"));
        // The comments outside a header's guard are not worth repeating.
        if !self.output.headers.insert(header.to_owned()) && self.output.code_lines == lines_before {
            self.output.code.truncate(length_before);
        }
        Ok(())
    }

    fn macro_for_pragma_once(&mut self, header: &Path) -> Option<String> {
        let content = &self.plan.files[header][..];
        if !self.once.contains(&content) && lines(content).any(|line| line.directive() == Some(("pragma", "once"))) {
            self.once.push(content);
        }
        self.once.iter().position(|other| *other == content).map(|index| format!("BUNDLED_HEADER_{index}"))
    }
}

impl Scope for Inliner<'_> {
    fn look_up(&mut self, name: &str) -> Macro {
        self.macros.get(name).cloned().unwrap_or(Macro::Unknown)
    }

    /// Testing for `debug.h` is another way to tell the user's machine from the judge.
    fn has_header(&mut self, name: HeaderName<'_>) -> Option<bool> {
        self.own_header(self.open_files.last()?, name).map(|_| !is_for_debugging(name.path))
    }
}

impl Output {
    fn add(&mut self, line: &Line) {
        self.code.extend_from_slice(line.text);
        self.code_lines += usize::from(!line.code.is_empty());
    }

    fn add_directive(&mut self, text: &str) {
        self.code.extend_from_slice(text.as_bytes());
        self.code_lines += 1;
        self.end_line();
    }

    fn end_line(&mut self) {
        if self.code.last().is_some_and(|&last| last != b'\n') {
            self.code.push(b'\n');
        }
    }
}
