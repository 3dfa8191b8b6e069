//! Gives a problem the programs that were found beside the source, where no setting says otherwise.

use crate::error::FileError;
use crate::model::{Code, Neighbour, Origin, Package, Role, Settings, Source};

/// Returns the settings that name them, and notes each. `defaults` are those of the user's `judge.toml` files.
pub fn adopt(package: &mut Package, flags: &Settings, defaults: &Settings) -> Settings {
    let named = flags.or(&package.stated).or(defaults);
    let mut adopted = Settings::default();
    for Neighbour { role, path, is_labelled, doubt } in std::mem::take(&mut package.neighbours) {
        let is_named = match role {
            // A checker beside a named interactor, or the other way round, was not written to go with it.
            Role::Checker | Role::Interactor => named.checker.is_some() || named.interactor.is_some(),
            Role::Generator => named.generator.is_some(),
            Role::Trusted => package.programs.reference.is_some(),
        };
        if is_named {
            continue;
        }
        let message = match doubt.or_else(|| conflict(role, is_labelled, flags, package)) {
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
fn conflict(role: Role, is_labelled: bool, flags: &Settings, package: &Package) -> Option<String> {
    let stated = flags.or(&package.stated);
    // A file's comparison may be for a whole folder, or another tool's default. A name is for one problem.
    let has_comparison = flags.compare.is_some()
        || flags.ignore_case.is_some()
        || flags.has_tolerance()
        || (stated.compare.is_some() && !is_labelled);
    let why = match role {
        Role::Checker if package.programs.found.contains(&Role::Interactor) => "the interactor decides",
        Role::Checker if has_comparison => "a comparison is set",
        Role::Generator if stated.spec.is_some() => "the inputs come from the spec",
        Role::Interactor if stated.interactive == Some(false) => "`interactive` is false",
        Role::Interactor if flags.compare.is_some() => "a comparison is set",
        _ => return None,
    };
    Some(format!("{why}; to use it anyway, give it with {}", role.flag()))
}
