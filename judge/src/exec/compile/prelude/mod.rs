//! The part of a C++ source's first lines that can be precompiled.
//!
//! The compiler reads the precompiled header, and then the whole source, whose system headers are empty the second time.
//! So the prelude has those headers with all that could change them, and at its end takes back its pragmas and macros.
//! A macro that cannot change them is left out, so that templates which differ only in such macros share one prelude.

mod opening;
#[cfg(test)]
mod tests;
mod vocabulary;

pub use vocabulary::Vocabulary;

use super::directives::words;
use super::plan::{Plan, relative};
use crate::text::for_searching;
use opening::{Opening, Step, Trail};
use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::Path;

/// Parts of the macros that `#pragma GCC optimize` sets. They stay set after a precompiled header, but not otherwise.
const OPTION_MACROS: [&str; 5] = ["_MATH_", "__OPTIMIZE", "__NO_INLINE__", "__NO_SIGNED_ZEROS__", "__GCC_IEC_559"];
/// So many single headers are a template's list, which will not change with each edit.
const MIN_LISTED_HEADERS: usize = 8;

#[derive(Debug, Default, PartialEq)]
pub struct Prelude {
    /// `None` if there is nothing to precompile.
    pub text: Option<String>,
    /// The file and the number of a line that keeps the large header below it from being precompiled.
    pub obstacle: Option<String>,
}

/// Gives the vocabulary of a text that has only directives, or `None` if the compiler fails on it.
pub type Preprocessor<'a> = &'a dyn Fn(&str) -> Option<Vocabulary>;

/// `header` is the one that is worth precompiling. All the sources must start alike.
pub fn prelude(header: &str, plan: &Plan, preprocess: Preprocessor<'_>) -> Prelude {
    let mut all = plan.sources.iter().map(|source| of_source(header, plan, source, preprocess));
    let first = all.next().unwrap_or_default();
    if all.all(|other| other.text == first.text) { first } else { Prelude::default() }
}

fn of_source(header: &str, plan: &Plan, source: &Path, preprocess: Preprocessor<'_>) -> Prelude {
    let predefined = OnceCell::new();
    let predefined = || predefined.get_or_init(|| preprocess("")).as_ref();
    let (steps, trails): (Vec<_>, Vec<_>) = Opening::steps(plan, source, &predefined).into_iter().unzip();
    let mut usable = up_to_last_large_header(header, &steps);
    let mut obstacle = steps.iter().position(|step| *step == Step::Other);
    let mut macros = BTreeSet::new();
    if usable.iter().any(|step| matches!(step, Step::Macro { .. } | Step::Test(_))) {
        macros = macro_names(usable).filter(|name| is_switch(name)).collect();
        let vocabulary = preprocess(&lines_of(usable, &macros));
        let (Some(vocabulary), Some(predefined)) = (vocabulary, predefined()) else { return Prelude::default() };
        if let Some(at) = usable.iter().position(|step| differs_after_headers(step, &macros, &vocabulary, predefined)) {
            obstacle = Some(at);
            usable = up_to_last_large_header(header, &usable[..at]);
        }
        add_used_macros(&mut macros, usable, &vocabulary);
    }
    if usable.is_empty() {
        return Prelude { text: None, obstacle: obstacle.and_then(|at| line_to_move(header, plan, &trails[at])) };
    }
    Prelude { text: taken_back(usable, &macros, plan), obstacle: None }
}

/// What follows that header is left out, so that editing it does not need another precompiled header.
fn up_to_last_large_header<'s>(header: &str, steps: &'s [Step]) -> &'s [Step] {
    let is_whole_library = |name: &str| name == header || name == "bits/extc++.h";
    let is_large = |name: &str| is_whole_library(name) || name.starts_with("ext/") || name.ends_with("intrin.h");
    let included = steps.iter().enumerate().filter_map(|(at, step)| match step {
        Step::Include(name) => Some((at, name.as_str())),
        _ => None,
    });
    let included: Vec<_> = included.collect();
    let last = match included.iter().any(|(_, name)| is_whole_library(name)) {
        true => included.iter().rfind(|(_, name)| is_large(name)),
        false => included.last().filter(|_| included.len() >= MIN_LISTED_HEADERS),
    };
    last.map_or(&[], |&(at, _)| &steps[..=at])
}

fn macro_names(steps: &[Step]) -> impl Iterator<Item = &str> {
    steps.iter().filter_map(|step| if let Step::Macro { name, .. } = step { Some(name.as_str()) } else { None })
}

/// Whether a macro may be meant to change the headers, as `_GLIBCXX_DEBUG` is.
fn is_switch(name: &str) -> bool {
    name.starts_with('_') || name == "NDEBUG"
}

/// Whether a step would have another effect when the headers have been read already.
fn differs_after_headers(
    step: &Step,
    switches: &BTreeSet<&str>,
    headers: &Vocabulary,
    predefined: &Vocabulary,
) -> bool {
    match step {
        Step::Macro { name, .. } | Step::Test(name) if switches.contains(name.as_str()) => false,
        Step::Macro { name, .. } => headers.controls(name) && !predefined.controls(name),
        Step::Test(name) => headers.definition(name) != predefined.definition(name),
        _ => false,
    }
}

/// Adds the macros that the headers would expand, and those that these expand in turn.
fn add_used_macros<'s>(macros: &mut BTreeSet<&'s str>, steps: &'s [Step], headers: &Vocabulary) {
    let own: BTreeSet<_> = macro_names(steps).collect();
    let in_headers = own.iter().filter(|name| headers.uses(name) || headers.controls(name));
    macros.extend(in_headers);
    loop {
        let text = lines_of(steps, macros);
        let expanded: Vec<_> =
            words(&text).filter_map(|word| own.get(word)).filter(|it| !macros.contains(*it)).collect();
        if expanded.is_empty() {
            return;
        }
        macros.extend(expanded);
    }
}

/// The steps as code, with only these of their macros.
fn lines_of(steps: &[Step], macros: &BTreeSet<&str>) -> String {
    let line_of = |step: &Step| match step {
        Step::Include(name) => Some(format!("#include <{name}>\n")),
        Step::Setting(line) => Some(format!("{line}\n")),
        Step::Macro { name, line } => macros.contains(name.as_str()).then(|| format!("{line}\n")),
        Step::Test(_) | Step::Other => None,
    };
    steps.iter().filter_map(line_of).collect()
}

/// The code, between lines that save and restore its macros and options. `None` if the options cannot be restored.
fn taken_back(steps: &[Step], macros: &BTreeSet<&str>, plan: &Plan) -> Option<String> {
    let mut text = lines_of(steps, macros);
    if text.lines().any(|line| line.starts_with('#') && words(line).next() == Some("pragma")) {
        let mut files = plan.files.values().map(|content| for_searching(content));
        if files.any(|file| OPTION_MACROS.iter().any(|name| file.contains(name))) {
            return None;
        }
        text = format!("#pragma GCC push_options\n{text}#pragma GCC pop_options\n");
    }
    for name in macros.iter().filter(|name| macro_names(steps).any(|own| own == **name)) {
        text = format!("#pragma push_macro(\"{name}\")\n{text}#pragma pop_macro(\"{name}\")\n");
    }
    Some(text)
}

/// The line of the trail in the innermost file that includes the header further down, or else the source's own line.
fn line_to_move(header: &str, plan: &Plan, trail: &Trail) -> Option<String> {
    let includes_below = |content: &[u8], number: usize| {
        let mut below = super::directives::lines(content).filter(|line| line.number > number);
        below.any(|line| line.directive().is_some_and(|(name, rest)| name == "include" && rest.contains(header)))
    };
    let innermost = trail.iter().rfind(|(file, number)| includes_below(&plan.files[file], *number));
    let is_in_another_header =
        || plan.imports.iter().any(|file| plan.files.get(file).is_some_and(|it| includes_below(it, 0)));
    let (file, number) = innermost.or_else(|| trail.first().filter(|_| is_in_another_header()))?;
    Some(plan.shown(&format!("{}:{number}", relative(file, &plan.folder).display())))
}
