//! The code that is added to submissions. A contestant's function is judged with it, or the problem is refused.

use super::names::split_extension;
use super::{Entry, TargetFormat, Writer};
use crate::formats::submissions::is_header;
use crate::model::{Bundle, DriverKind, Drivers, GRADER, SOLUTION_PLACEHOLDER, Source, listed, substitute};
use regex::Regex;
use std::collections::BTreeMap;
use std::path::Path;

const MAKE_MANDATORY: &str = "write `driver = \"mandatory\"` in problem.toml";

impl Writer<'_> {
    pub(super) fn add_drivers(&mut self) {
        let Some(drivers) = &self.problem.programs.drivers else { return };
        match (&drivers.kind, self.target.format) {
            (DriverKind::Optional, _) => self.attach_optional_drivers(drivers),
            (_, TargetFormat::Legacy) => {
                self.refuse(&drivers.folder, "code that is added to every submission", "use --format kattis or cms");
            }
            (DriverKind::Included, TargetFormat::Kattis) => {
                self.add_folder(&drivers.folder, "include", |_| true);
            }
            (_, TargetFormat::Kattis) => self.add_mandatory_drivers(drivers, Self::as_included),
            (_, TargetFormat::Cms) => self.add_mandatory_drivers(drivers, Self::as_grader),
        }
    }

    /// No judge adds code only where an entry point is missing, so contestants have to send whole programs.
    fn attach_optional_drivers(&mut self, drivers: &Drivers) {
        let submissions = self.material.submissions.iter();
        let accepted: Vec<_> = submissions.filter(|judged| judged.submission.expectation.is_accepted()).collect();
        let what = "a driver that only some submissions get";
        if !accepted.is_empty() && accepted.iter().all(|judged| judged.bundle.has_driver) {
            let help =
                format!("every accepted solution is a function: {MAKE_MANDATORY}, or add one that is a whole program");
            self.refuse(&drivers.folder, what, &help);
        } else if self.problem.metadata.texts.iter().any(|statement| asks_only_for_function(&statement.text)) {
            let help = format!("the statement asks for a function: {MAKE_MANDATORY}, or give it an Input section");
            self.refuse(&drivers.folder, what, &help);
        } else {
            self.attach(&drivers.folder);
            let message = "is built into the jury's submissions and attached, but contestants must send whole programs";
            self.warn(&drivers.folder, format!("{message}: no judge adds code only where an entry point is missing"));
        }
    }

    /// `files_of` gives a driver's files by their paths in the package, or says why the target cannot use it.
    fn add_mandatory_drivers(&mut self, drivers: &Drivers, files_of: fn(&Self, &Bundle) -> Result<Files, String>) {
        let mut languages = Vec::new();
        for driver in &self.material.drivers {
            let language = driver.language.clone().unwrap_or_default();
            let offered = self.target.language_for(&language).ok_or("it does not offer that language".to_owned());
            match offered.and_then(|_| files_of(self, driver)) {
                Ok(files) => {
                    self.layout.files.extend(files.into_iter().map(|(path, content)| (path, Entry::Bytes(content))));
                    languages.push(language);
                }
                Err(why) => {
                    let message = format!("has a driver for {language} that {} cannot use: {why}", self.target.title);
                    self.warn(&drivers.folder, message + "; contestants cannot use that language");
                }
            }
        }
        let is_tried =
            |language: &&String| self.material.submissions.iter().any(|judged| judged.bundle.is_in(&[language]));
        let untried: Vec<_> = languages.iter().filter(|language| !is_tried(language)).collect();
        if languages.is_empty() {
            self.refuse(&drivers.folder, "any of these drivers", "write one for C++ that the solution is linked with");
        } else if !untried.is_empty() {
            let message =
                format!("has a driver for {}, which is exported untested: no solution uses it", listed(untried));
            self.warn(&drivers.folder, message);
        }
        self.driver_languages = Some(languages);
    }

    /// Whether a submission is left out, because the package has no driver for its language.
    pub(super) fn lacks_driver(&mut self, source: &Source, bundle: &Bundle) -> bool {
        let has_own = |languages: &Vec<String>| languages.iter().any(|language| bundle.is_in(&[language]));
        let lacks_driver = self.driver_languages.as_ref().is_some_and(|languages| !has_own(languages));
        if lacks_driver {
            self.note(&source.path(), "is left out, because the package has no driver for its language");
        }
        lacks_driver
    }

    /// A contestant chooses the name of the file there, so the driver must be linked with it and cannot import it.
    fn as_included(&self, driver: &Bundle) -> Result<Files, String> {
        let names_solution =
            |content: &Vec<u8>| memchr::memmem::find(content, SOLUTION_PLACEHOLDER.as_bytes()).is_some();
        if !driver.is_in(&["c", "cpp", "java"]) || driver.files.values().any(names_solution) {
            return Err("it needs the name of the contestant's file".into());
        } else if driver.is_in(&["java"]) && !driver.files.contains_key("Main.java") {
            return Err("its entry point is not in Main.java".into());
        }
        let language = driver.language.as_deref().unwrap_or_default();
        Ok(driver.files.iter().map(|(path, content)| (format!("include/{language}/{path}"), content.clone())).collect())
    }

    /// CMS takes one `sol/grader.EXTENSION` for each language, and the headers beside it.
    fn as_grader(&self, driver: &Bundle) -> Result<Files, String> {
        let [source] = &driver.sources[..] else { return Err("it has several sources".into()) };
        let (stem, extension) = split_extension(source);
        let extension = if driver.is_in(&["cpp"]) { ".cpp" } else { extension };
        if driver.is_in(&["java"]) && stem != GRADER {
            return Err(format!("its class is not called `{GRADER}`"));
        }
        let mut values = self.problem.programs.constants.clone();
        values.insert("solution".into(), format!("{}{extension}", self.material.id));
        let mut files = Files::new();
        for (path, content) in &driver.files {
            let name = match path {
                _ if path == source => format!("{GRADER}{extension}"),
                _ if path.ends_with(".h") && !path.contains('/') => path.clone(),
                _ if is_header(Path::new(path)) => {
                    return Err(format!("only a header that ends in .h is imported, not {path}"));
                }
                _ => return Err(format!("{path} would not be imported")),
            };
            let mut filled = content.clone();
            substitute(&mut filled, &values);
            files.insert(format!("sol/{name}"), filled);
        }
        Ok(files)
    }
}

type Files = BTreeMap<String, Vec<u8>>;

/// Whether a statement in English says to write a function, and has no section on the input.
fn asks_only_for_function(statement: &str) -> bool {
    let matches = |pattern| Regex::new(pattern).expect("a valid pattern").is_match(statement);
    matches(r"(?i)\b(implement|write|complete|define)\b[^.\n]{0,60}\b(function|procedure|method|class)")
        && !matches(
            r"(?im)^\s*(#+\s*|\\(sub)?section\*?\{|\\begin\{|\\|<h[1-6]>|\*\*)?input(file| format)?\b[^\w\n]*(</h.>)?\s*$",
        )
}
