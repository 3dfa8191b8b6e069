//! Follows the directives that a source starts with, into its own headers too, up to the first line of other code.

use super::vocabulary::Vocabulary;
use crate::exec::compile::directives::{HeaderName, Line, Macro, Scope, holds, lines, split_name};
use crate::exec::compile::plan::Plan;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// These pragmas change no declaration, or else `#pragma GCC pop_options` takes them back.
const PRAGMAS: [&str; 5] = ["GCCoptimize", "GCCtarget", "GCCdiagnostic", "comment(", "warning("];
const NAMESPACES: [&str; 3] = ["std", "__gnu_pbds", "__gnu_cxx"];
const SYSTEM_FOLDERS: [&str; 7] = ["", "bits", "ext", "sys", "tr1", "tr2", "experimental"];
/// It also ends a cycle of headers that have no guards.
const MAX_INCLUSIONS: usize = 100;

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// One of the system's headers.
    Include(String),
    /// A pragma or a `using namespace`, which may be repeated.
    Setting(String),
    /// A `#define` or an `#undef`.
    Macro { name: String, line: String },
    /// A condition has depended on the macro of this name.
    Test(String),
    /// The line before which the opening ends.
    Other,
}

/// A file and a line in it, after those of the `#include` lines that have led there.
pub type Trail = Vec<(PathBuf, usize)>;

pub struct Opening<'a> {
    plan: &'a Plan,
    /// What the compiler and its flags define. It is asked for only if there is a condition.
    predefined: &'a dyn Fn() -> Option<&'a Vocabulary>,
    changed_macros: BTreeMap<String, Macro>,
    included_once: BTreeSet<PathBuf>,
    inclusions: usize,
    trail: Trail,
    steps: Vec<(Step, Trail)>,
}

/// The state of one `#if`.
#[derive(Clone, Copy, PartialEq)]
enum Branch {
    Taken,
    /// A later branch may still be taken.
    Waiting,
    Done,
}

/// The opening has reached a line that cannot be precompiled.
struct Ended;

impl<'a> Opening<'a> {
    pub fn steps(
        plan: &'a Plan,
        source: &Path,
        predefined: &'a dyn Fn() -> Option<&'a Vocabulary>,
    ) -> Vec<(Step, Trail)> {
        let mut opening = Self {
            plan,
            predefined,
            changed_macros: BTreeMap::new(),
            included_once: BTreeSet::new(),
            inclusions: 0,
            trail: Vec::new(),
            steps: Vec::new(),
        };
        if opening.read_file(source).is_err() {
            opening.add(Step::Other);
        }
        opening.steps
    }

    fn add(&mut self, step: Step) {
        self.steps.push((step, self.trail.clone()));
    }

    fn read_file(&mut self, file: &Path) -> Result<(), Ended> {
        let mut branches = Vec::new();
        for line in lines(&self.plan.files[file]).filter(|line| !line.code.is_empty()) {
            self.trail.push((file.to_owned(), line.number));
            let is_active = branches.iter().all(|branch| *branch == Branch::Taken);
            match line.directive() {
                Some((directive @ ("if" | "ifdef" | "ifndef"), condition)) => {
                    branches.push(if is_active { self.branch(directive, condition)? } else { Branch::Done });
                }
                Some((directive @ ("elif" | "else"), condition)) => {
                    let branch = branches.last_mut().ok_or(Ended)?;
                    *branch = match *branch {
                        Branch::Waiting if directive == "else" => Branch::Taken,
                        Branch::Waiting => self.branch(directive, condition)?,
                        Branch::Taken | Branch::Done => Branch::Done,
                    };
                }
                // Whether the compiler knows these depends on the version of the language.
                Some(("elifdef" | "elifndef", _)) => return Err(Ended),
                Some(("endif", _)) => _ = branches.pop(),
                _ if is_active => self.read_line(file, &line)?,
                _ => {}
            }
            self.trail.pop();
        }
        Ok(())
    }

    fn branch(&mut self, directive: &str, condition: &str) -> Result<Branch, Ended> {
        Ok(if holds(directive, condition, self).ok_or(Ended)? { Branch::Taken } else { Branch::Waiting })
    }

    fn read_line(&mut self, file: &Path, line: &Line) -> Result<(), Ended> {
        let compact: String = line.code.split_whitespace().collect();
        let is_pragma = |kind: &&str| compact.strip_prefix("#pragma").is_some_and(|rest| rest.starts_with(kind));
        match line.directive() {
            Some(("include", name)) => self.include(file, HeaderName::parse(name).ok_or(Ended)?)?,
            Some((directive @ ("define" | "undef"), rest)) => {
                let (name, text) = split_name(rest);
                let state = if directive == "define" { Macro::Defined(text.into()) } else { Macro::Undefined };
                self.changed_macros.insert(name.into(), state);
                self.add(Step::Macro { name: name.into(), line: format!("#{directive} {rest}") });
            }
            Some(("pragma", "once")) => _ = self.included_once.insert(file.to_owned()),
            // Only editors read these.
            _ if ["region", "endregion"].iter().any(is_pragma) => {}
            _ if PRAGMAS.iter().any(is_pragma)
                || NAMESPACES.iter().any(|it| compact == format!("usingnamespace{it};")) =>
            {
                self.add(Step::Setting(line.code.clone()));
            }
            _ => return Err(Ended),
        }
        Ok(())
    }

    fn include(&mut self, file: &Path, name: HeaderName<'_>) -> Result<(), Ended> {
        match self.plan.find_header(file, name) {
            Some(header) if self.included_once.contains(&header) => {}
            Some(header) if self.inclusions < MAX_INCLUSIONS => {
                self.inclusions += 1;
                self.read_file(&header)?;
            }
            None if is_the_systems(name) => self.add(Step::Include(name.path.into())),
            _ => return Err(Ended),
        }
        Ok(())
    }
}

impl Scope for Opening<'_> {
    fn look_up(&mut self, name: &str) -> Macro {
        self.add(Step::Test(name.into()));
        if let Some(state) = self.changed_macros.get(name) {
            return state.clone();
        }
        // The compiler does not list its operators, such as `__has_include`, and a pragma changes some of its macros.
        let has_pragma =
            self.steps.iter().any(|(step, _)| matches!(step, Step::Setting(line) if line.starts_with('#')));
        let is_unlisted = name.starts_with("__has_") || (has_pragma && name.starts_with("__") && name.ends_with("__"));
        match (self.predefined)().filter(|_| !is_unlisted) {
            Some(predefined) => {
                predefined.definition(name).map_or(Macro::Undefined, |text| Macro::Defined(text.into()))
            }
            None => Macro::Unknown,
        }
    }

    fn has_header(&mut self, name: HeaderName<'_>) -> Option<bool> {
        let (file, _) = self.trail.last()?;
        let is_installed =
            ["/usr/include", "/usr/local/include"].iter().any(|folder| Path::new(folder).join(name.path).exists());
        // A name in angle brackets may also be in one of the compiler's own folders.
        self.plan.find_header(file, name).map(|_| true).or((name.is_quoted && !is_installed).then_some(false))
    }
}

/// Whether a header changes only with the compiler or the system's packages, which the cache follows.
fn is_the_systems(HeaderName { path, is_quoted }: HeaderName<'_>) -> bool {
    let (folder, _) = path.split_once('/').unwrap_or_default();
    SYSTEM_FOLDERS.contains(&folder)
        && (!is_quoted || folder == "bits")
        && !Path::new("/usr/local/include").join(path).exists()
}
