//! The statements, and the files that they use.

use crate::formats::export::names::unused_name;
use crate::formats::export::{Entry, Writer};
use crate::formats::markdown::Document;
use crate::formats::{is_rendered, language_code, markup_name, paths};
use crate::model::{Code, Severity, Statement};
use regex::{Captures, Regex};
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

/// The best kind of statement first.
const KINDS: [&str; 5] = ["md", "tex", "pdf", "txt", "html"];

fn kind(statement: &Statement) -> &str {
    statement.path.extension().and_then(|it| it.to_str()).unwrap_or_default()
}

/// All are renamed in one pass, because the new name of one image may be the old name of another.
fn with_images_renamed(markdown: &str, new_names: &BTreeMap<&str, String>) -> String {
    static ADDRESS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(\][(:]\s*)(?:<([^<>\n]*)>|((?:[^\s()]|\([^\s()]*\))+))").unwrap());
    let renamed = |found: &Captures| {
        let address = found.get(2).or(found.get(3)).map_or("", |it| it.as_str());
        new_names.get(address).map_or(found[0].to_owned(), |name| format!("{}{name}", &found[1]))
    };
    ADDRESS.replace_all(markdown, renamed).into_owned()
}

impl Writer<'_> {
    pub(super) fn add_statements(&mut self) {
        let problem = self.problem;
        let folder = if self.is_legacy() { "problem_statement" } else { "statement" };
        let mut by_language: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for statement in &problem.metadata.statements {
            by_language.entry(language_code(statement.language.as_deref())).or_default().push(statement);
        }
        for (language, statements) in &mut by_language {
            statements.sort_by_key(|it| KINDS.iter().position(|known| *known == kind(it)).unwrap_or(KINDS.len()));
            if let Err(error) = self.add_statement(statements[0], folder, language) {
                self.report(error.shown(&problem.paths).finding(Code::NotExportable, &problem.name));
            }
            // A package has one statement for each language.
            for pdf in statements[1..]
                .iter()
                .filter(|it| kind(it) == "pdf" && (language != "en" || !self.is_legacy()))
                .collect::<Vec<_>>()
            {
                self.add(format!("attachments/statement-{language}.pdf"), Entry::Copy(pdf.path.clone()));
            }
        }
        let shown = by_language.get("en").or(by_language.values().next());
        let ready = ["pdf", "html", "txt"].iter().find_map(|wanted| shown?.iter().find(|it| kind(it) == *wanted));
        match (&self.material.page, ready) {
            _ if shown.is_none() => {
                self.report(problem.finding(Code::NotRendered, &problem.paths.root, "has no statement"))
            }
            _ if !self.is_legacy() => {}
            (Some(page), _) => self.add("problem_statement/problem.html", Entry::Bytes(page.clone().into())),
            (None, Some(it)) => {
                self.add(format!("problem_statement/problem.{}", kind(it)), Entry::Copy(it.path.clone()))
            }
            (None, None) => {
                let finding =
                    problem.finding(Code::NotRendered, &problem.paths.root, "has no statement that DOMjudge can show");
                self.report(finding.with_help("put a `problem.pdf` beside the statement, or write it in Markdown"));
            }
        }
    }

    fn add_statement(
        &mut self,
        statement: &Statement,
        folder: &str,
        language: &str,
    ) -> Result<(), crate::error::FileError> {
        let (path, name) = (&statement.path, format!("{folder}/problem.{language}"));
        let read = || paths::read_text(path, paths::MANIFEST_SIZE);
        match kind(statement) {
            _ if is_rendered(self.problem, statement) => {
                let document = Document::read(self.problem, path)?;
                let mut new_names = BTreeMap::new();
                for (written, file) in &document.images {
                    let entry = Entry::Copy(file.clone());
                    let is_taken =
                        |name: &str| self.layout.files.get(&format!("{folder}/{name}")).is_some_and(|it| *it != entry);
                    let flat = unused_name(&paths::name_of(file), is_taken);
                    self.add(format!("{folder}/{flat}"), entry);
                    new_names.insert(written.as_str(), flat);
                }
                self.add(name + ".md", Entry::Bytes(with_images_renamed(&document.body(), &new_names).into()));
            }
            "md" | "tex" => {
                self.add_source_statement(path, read()?, folder, format!("{name}.{}", kind(statement)));
                let what = markup_name(statement);
                let finding = self.problem.finding(
                    Code::NotRendered,
                    path,
                    format!("is {what}, so it is exported as it is, and not rendered"),
                );
                self.report(crate::model::Finding { help: None, ..finding.with_severity(Severity::Note) });
            }
            "pdf" => self.add(name + ".pdf", Entry::Copy(path.clone())),
            "txt" => self.add(
                name + ".md",
                Entry::Bytes(read()?.lines().flat_map(|it| ["    ", it, "\n"]).collect::<String>().into()),
            ),
            _ if self.is_legacy() => return Ok(()),
            _ => {
                self.leave_out(path, "a statement in HTML");
                return Ok(());
            }
        }
        self.languages.push(language.to_owned());
        Ok(())
    }

    /// It may use any file of its own folder. In the problem's folder, only those that it names are taken.
    fn add_source_statement(&mut self, path: &Path, mut text: String, folder: &str, name: String) {
        let problem = self.problem;
        let own = paths::or_dot(path.parent().unwrap_or(path));
        let is_named = |file: &Path| {
            let is_picture =
                file.extension().is_some_and(|end| ["png", "jpg", "jpeg", "pdf"].iter().any(|it| end == *it));
            is_picture && file.file_stem().is_some_and(|stem| text.contains(&*stem.to_string_lossy()))
        };
        let is_used = |file: &Path| {
            // These files of Polygon have the editorial.
            !["problem-properties.json", "tutorial.tex"].iter().any(|it| file.ends_with(it))
                && !problem.metadata.statements.iter().any(|it| it.path == file)
                && (own != problem.paths.root || is_named(file))
        };
        self.add_folder(own, folder, is_used);
        for (constant, value) in problem.programs.constants.iter().filter(|_| self.is_legacy()) {
            text = text.replace(&format!("\\constant{{{constant}}}"), value);
        }
        self.add(name, Entry::Bytes(text.into()));
    }
}
