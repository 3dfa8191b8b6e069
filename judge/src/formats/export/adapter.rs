//! The script that makes a checker and an interactor of any protocol into one program of the Kattis protocol.

use super::Writer;
use crate::model::{Bundle, Protocol};

const ADAPTER: &str = include_str!("../../../templates/export/adapter.sh");

impl<'a> Writer<'a> {
    /// The interactor and the checkers, each with its role. Call this only if there is one.
    pub(super) fn checking_programs(&mut self) -> Vec<(&'static str, &'a Bundle)> {
        let (kind, tools) = (&self.problem.kind, &self.material.tools);
        let roles = kind.interactor().map(|it| ("interactor", it)).into_iter();
        let roles: Vec<_> = roles.chain(kind.checkers().iter().map(|it| ("checker", it))).collect();
        if let [_, .., (_, last)] = roles[..]
            && last.protocol == Protocol::Kattis
        {
            self.refuse(&last.source.path(), "a second output validator", "merge them into one program");
        }
        roles.into_iter().map(|(role, it)| (role, &tools[&it.source])).collect()
    }

    /// A script that makes the `checking_programs` one of the Kattis protocol. It finds each in a folder below `$here`.
    pub(super) fn adapter(&mut self, programs: &[(&str, &Bundle)], needs_score: bool) -> String {
        let kind = &self.problem.kind;
        let last = kind.programs().next_back().expect("there is a program to adapt");
        if last.protocol == Protocol::Cph {
            self.refuse(&last.source.path(), "a checker of CPH", "make it ignore a third argument, and use `oj`");
        }
        let (protocol, _) =
            Protocol::NAMES.iter().find(|(_, it)| *it == last.protocol).expect("every protocol has a name");
        let full = match last.protocol {
            Protocol::Cms => "1",
            _ if self.problem.scoring.points_are_percent => "100",
            _ => "",
        };
        let (has_interactor, has_checker) = (kind.interactor().is_some(), !kind.checkers().is_empty());
        let mut script = format!("protocol={protocol} has_interactor={has_interactor} has_checker={has_checker}\n");
        script += &format!("gives_points={} needs_score={needs_score} full={full}\n", self.gives_points);
        for program @ (role, _) in programs {
            script += &format!("{role}() {{ cd \"$here\"/{role} && exec {} \"$@\"; }}\n", run_line(*program));
        }
        self.has_adapter = true;
        format!("{script}\n{ADAPTER}")
    }
}

pub(super) fn quoted(word: &str) -> String {
    shlex::try_quote(&word.replace('\0', "")).expect("it has no NUL").into_owned()
}

/// The command that starts a program, which is in the folder `$here/ROLE`.
pub(super) fn run_line((role, bundle): (&str, &Bundle)) -> String {
    let piece = |text: &str| if text.is_empty() { String::new() } else { quoted(text) };
    let word = |word: &String| Vec::from_iter(word.split("{dir}").map(piece)).join(&format!("\"$here\"/{role}"));
    Vec::from_iter(bundle.run.iter().map(word)).join(" ")
}
