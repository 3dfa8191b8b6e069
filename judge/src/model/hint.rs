//! A hint that names a flag, and the words that say how to make that permanent.

use super::{Paths, Role};

#[derive(Clone, Debug, PartialEq)]
pub struct Hint {
    pub text: String,
    pub remedy: Option<Lasting>,
}

/// What takes the place of the flags.
#[derive(Clone, Debug, PartialEq)]
pub enum Lasting {
    /// Lines of a settings file, such as `tolerance = 1e-6`.
    Lines(Vec<String>),
    Program(Role),
}

impl Hint {
    pub fn with_lines(text: impl Into<String>, lines: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { text: text.into(), remedy: Some(Lasting::Lines(lines.into_iter().map(Into::into).collect())) }
    }

    pub fn with_program(text: impl Into<String>, role: Role) -> Self {
        Self { text: text.into(), remedy: Some(Lasting::Program(role)) }
    }

    /// The whole hint, for the problem with these paths. A published package has no file for the user's settings.
    pub fn worded(&self, paths: &Paths) -> String {
        let in_settings = |lines: &[String]| {
            let flags = if lines.len() == 1 { "flag" } else { "flags" };
            Some(format!(
                "to keep the {flags}, put `{}` at the top of {}",
                lines.join("` and `"),
                paths.settings_file.as_ref()?
            ))
        };
        let advice = match (&self.remedy, &paths.beside) {
            (None, _) => None,
            (Some(Lasting::Lines(lines)), _) => in_settings(lines),
            (Some(Lasting::Program(role @ (Role::Checker | Role::Interactor))), Some(beside)) => {
                let source = beside.source.as_ref().and_then(|path| shlex::try_quote(path.to_str()?).ok());
                Some(format!(
                    "`judge add {} {}` writes one to edit",
                    source.as_deref().unwrap_or("SOURCE"),
                    role.flag()
                ))
            }
            (Some(Lasting::Program(role)), Some(beside)) => {
                Some(format!("one that is named like {} is used unasked", beside.new_path(*role, "py").display()))
            }
            (Some(Lasting::Program(Role::Trusted)), None) => in_settings(&["reference = \"FILE\"".into()]),
            (Some(Lasting::Program(role)), None) => in_settings(&[format!("{} = \"FILE\"", role.title())]),
        };
        advice.map_or(self.text.clone(), |advice| format!("{}; {advice}", self.text))
    }
}

impl<T: Into<String>> From<T> for Hint {
    fn from(text: T) -> Self {
        Self { text: text.into(), remedy: None }
    }
}
