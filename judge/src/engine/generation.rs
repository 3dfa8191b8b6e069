//! Runs a problem's generators.

use super::tools::CaseFiles;
use super::{ProblemContext, Reuse};
use crate::error::{Error, IoContext};
use crate::exec::cache::Key;
use crate::exec::process::Folder;
use crate::judging::case::{Content, Normalize};
use crate::model::{
    ANSWER, Data, GeneratorOutput, INPUT, Limits, PICTURE_EXTENSIONS, Recipe, TEXT_EXTENSIONS, TestCase,
};
use std::collections::HashMap;
use std::path::PathBuf;

impl ProblemContext<'_> {
    /// The input, and any other files of the case that the generator writes. The inner error says how it failed.
    pub fn generate(&self, recipe: &Recipe, reuse: Reuse) -> Result<Result<CaseFiles, String>, Error> {
        if let Some(case) = &recipe.from_spec {
            let settings = self.problem.settings_in(&recipe.groups);
            let generate = || Ok(self.generate_from_spec(case, recipe.seed, &settings)?.map(only_input));
            let key =
                self.validators_key("generated files", &Vec::from_iter(&settings))?.bytes(recipe.command()).digest();
            return if reuse == Reuse::Cached { self.through_cache(&key, generate, || true) } else { generate() };
        }
        let generate = || self.run_with_retries(recipe);
        match self.build_generator(&recipe.generator)? {
            Ok(program) if reuse == Reuse::Cached => {
                let key = (program.digest, recipe.arguments(), recipe.retries, &recipe.output);
                self.through_cache(&Key::new("generated files").value(&key).digest(), generate, || {
                    program.is_unchanged()
                })
            }
            _ => generate(),
        }
    }

    pub fn generate_input(&self, recipe: &Recipe, reuse: Reuse) -> Result<Result<Content, String>, Error> {
        Ok(self.generate(recipe, reuse)?.map(|mut files| files.remove(INPUT).expect("a generator gives an input")))
    }

    /// The case with its input as a file, if it has a recipe, and with the answer that the generator writes.
    pub fn with_generated_files(&self, case: &TestCase) -> Result<TestCase, Error> {
        let Some(recipe) = case.input.recipe() else { return Ok(case.clone()) };
        let failed = |message| Error::Program { path: recipe.generator.path(), message };
        let (mut case, files) = (case.clone(), self.generate(recipe, Reuse::Cached)?.map_err(failed)?);
        for (extension, mut content) in files {
            match extension.as_str() {
                INPUT => case.input = Data::File(self.engine.save(content)?),
                ANSWER if case.answer.as_ref().is_none_or(Data::is_empty) => {
                    (case.answer, case.answered_by) = (Some(Data::File(self.engine.save(content)?)), None);
                }
                "yaml" if has_settings(&content.bytes(crate::model::MIB)?) => {
                    let why = "which are read only from the data folder; run `judge gen` first";
                    return Err(failed(format!("`{}` writes the settings of {}, {why}", recipe.command(), case.name)));
                }
                _ => {}
            }
        }
        Ok(case)
    }

    fn run_with_retries(&self, recipe: &Recipe) -> Result<Result<CaseFiles, String>, Error> {
        let mut outcome = self.run_generator(recipe)?;
        for retry in 1..=u64::from(recipe.retries) {
            if outcome.is_err() {
                outcome = self.run_generator(&recipe.with_seed((recipe.seed + retry) % (1 << 31)))?;
            }
        }
        Ok(outcome)
    }

    fn run_generator(&self, recipe: &Recipe) -> Result<Result<CaseFiles, String>, Error> {
        let needs_answer = match &recipe.output {
            GeneratorOutput::Stdout => return Ok(self.generator_output(recipe, |_| {})?.map(only_input)),
            GeneratorOutput::File(name) => return Ok(self.one_of_its_files(recipe, name)?.map(only_input)),
            GeneratorOutput::Testcase { needs_answer } => *needs_answer,
        };
        let mut written = Ok(HashMap::new());
        let extensions = TEXT_EXTENSIONS.into_iter().chain(PICTURE_EXTENSIONS);
        let names = extensions.map(|extension| format!("testcase.{extension}"));
        let mut stdout = match self.generator_output(recipe, |folder| written = self.save_files(folder, names))? {
            Ok(stdout) => stdout,
            Err(why) => return Ok(Err(why)),
        };
        let mut files = CaseFiles::new();
        for (name, path) in written? {
            files.insert(name.trim_start_matches("testcase.").to_owned(), take_file(path)?);
        }
        if !stdout.bytes(1)?.is_empty() {
            files.entry(INPUT.into()).or_insert(stdout);
        }
        Ok(match (files.contains_key(INPUT), needs_answer && !files.contains_key(ANSWER)) {
            (false, _) => Err(format!("`{}` printed nothing, and wrote no testcase.in", recipe.command())),
            (_, true) => Err(format!("`{}` wrote no testcase.ans, and no solution gives one", recipe.command())),
            _ => Ok(files),
        })
    }

    /// One run serves each of its cases once, so a case that is generated again gets a new run.
    fn one_of_its_files(&self, recipe: &Recipe, name: &str) -> Result<Result<Content, String>, Error> {
        let command = (recipe.generator.clone(), recipe.arguments());
        let spare = self.spare_files.lock().unwrap().entry(command).or_default().clone();
        let mut spare = spare.lock().unwrap();
        // Polygon takes `7`, `07` or `007` for test 7.
        let names = ["", "0", "00"].map(|zeros| format!("{zeros}{name}"));
        if !names.iter().any(|name| spare.contains_key(name)) {
            let mut written = Ok(HashMap::new());
            let collect = |folder: &Folder| {
                let entries = folder.outside().read_dir().into_iter().flatten().flatten();
                written = self.save_files(folder, entries.flat_map(|entry| entry.file_name().into_string()));
            };
            if let Err(why) = self.generator_output(recipe, collect)? {
                return Ok(Err(why));
            }
            *spare = written?;
        }
        match names.iter().find_map(|name| spare.remove(name)) {
            Some(path) => take_file(path).map(Ok),
            None => Ok(Err(format!("`{}` wrote no file called {name}", recipe.command()))),
        }
    }

    fn generator_output(
        &self,
        recipe: &Recipe,
        collect: impl FnOnce(&Folder),
    ) -> Result<Result<Content, String>, Error> {
        let limits = Limits { time: self.problem.conventions.generator_time, ..Limits::TOOL };
        let (source, build) = (&recipe.generator, self.build_generator(&recipe.generator)?);
        self.tool_output((source, build), &recipe.arguments(), limits, &mut Content::empty(), collect)
    }

    /// Copies those of these files that the generator has written to scratch files.
    fn save_files(
        &self,
        folder: &Folder,
        names: impl Iterator<Item = String>,
    ) -> Result<HashMap<String, PathBuf>, Error> {
        let mut saved = HashMap::new();
        for name in names {
            if let Some(file) = folder.open(&name).context(|| format!("read {name}, which a generator wrote"))? {
                saved.insert(name, self.engine.save(file.into())?);
            }
        }
        Ok(saved)
    }
}

fn only_input(input: Content) -> CaseFiles {
    [(INPUT.into(), input)].into()
}

/// Opens a scratch file and removes its name, so that a long search does not fill the disk.
fn take_file(path: PathBuf) -> Result<Content, Error> {
    let content = match Content::open(&Data::File(path.clone()), Normalize::Nothing)?.0 {
        Content::File { file, .. } => file.into(),
        small => small,
    };
    std::fs::remove_file(&path).context(|| format!("remove {}", path.display())).map(|()| content)
}

/// Whether a case's YAML file may have more than a hint and a description.
fn has_settings(yaml: &[u8]) -> bool {
    let text = String::from_utf8_lossy(yaml);
    text.contains("args") || text.contains("_flags")
}
