//! Gives a problem the programs that were found beside the source, where no setting says otherwise.

use crate::error::FileError;
use crate::model::{Code, Neighbour, Origin, Package, Role, Settings, Source};

/// Returns the settings that name them, and notes each. `named` has the settings of the flags and of all files, and `stated`
/// only those that were made for this problem.
pub fn adopt(package: &mut Package, named: &Settings, stated: &Settings) -> Settings {
    let mut adopted = Settings::default();
    for Neighbour { role, path, doubt } in std::mem::take(&mut package.neighbours) {
        let is_named = match role {
            // A checker beside a named interactor, or the other way round, was not written to go with it.
            Role::Checker | Role::Interactor => named.checker.is_some() || named.interactor.is_some(),
            Role::Generator => named.generator.is_some(),
            Role::Trusted => package.programs.reference.is_some(),
        };
        if is_named {
            continue;
        }
        let message = match doubt.or_else(|| conflict(role, stated, package)) {
            Some(why) => format!("is not used as the {}, since {why}", role.title()),
            None => {
                let source = Some(Source::new(path.display().to_string(), Origin::Path(path.clone())).of_user());
                match role {
                    Role::Checker => adopted.checker = source,
                    Role::Interactor => adopted.interactor = source,
                    Role::Generator => adopted.generator = source,
                    Role::Trusted => package.programs.reference = source,
                }
                package.programs.found.push(role);
                package.ignored.retain(|ignored| ignored.path != path);
                format!("is used as the {}", role.title())
            }
        };
        FileError::new(&path, message).note(Code::BesideSource, package);
    }
    adopted
}

/// Why the problem's own settings leave no room for a program of this role.
fn conflict(role: Role, stated: &Settings, package: &Package) -> Option<String> {
    let has_comparison = stated.compare.is_some() || stated.ignore_case == Some(true) || stated.has_tolerance();
    let why = match role {
        Role::Checker if package.programs.found.contains(&Role::Interactor) => "the interactor decides",
        Role::Checker if has_comparison => "a comparison is set",
        Role::Generator if stated.spec.is_some() => "the inputs come from the spec",
        Role::Interactor if stated.interactive == Some(false) => "`interactive` is false",
        Role::Interactor if stated.compare.is_some() && stated.interactive.is_none() => "a comparison is set",
        _ => return None,
    };
    Some(format!("{why}; to use it anyway, give it with {}", role.flag()))
}
