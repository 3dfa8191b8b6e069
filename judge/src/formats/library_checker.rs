//! Problems of Library Checker, as described by `info.toml`.

use super::guard::PathGuard;
use super::labels::CRASHES;
use super::toml_file::{self, Entry};
use super::{paths, submissions, subtasks};
use crate::error::FileError;
use crate::model::Verdict::{Accepted, TimeLimit, WrongAnswer};
use crate::model::{
    ANSWER, Bound, CheckerSpec, Code, Conventions, Data, Expectation, Format, GeneratedCase, GeneratedHeader, INPUT,
    Kind, Limits, Package, Protocol, Recipe, Requirement, Source, Statement, Submission, TestCase, TestGroup,
    Validator, Verdict, listed, parse_duration, seeded_commands,
};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

pub const FILE: &str = "info.toml";
const HASHES: &str = "hash.json";
const KEYS: [&str; 8] = ["title", "timelimit", "forum", "tests", "solutions", "params", "checker", "verifier"];
const SOLUTION_KEYS: [&str; 6] = ["name", "expect", "allow_wa", "allow_re", "allow_tle", "function"];
const MAX_CASES: u32 = 10_000;

struct Reader<'a> {
    package: &'a mut Package,
    guard: &'a PathGuard,
    root: PathBuf,
    params: Arc<GeneratedHeader>,
    /// The repository's `common/`.
    common: Option<PathBuf>,
    submissions: Vec<Submission>,
}

pub fn read(package: &mut Package, guard: &PathGuard) -> Result<Vec<PathBuf>, FileError> {
    let root = package.paths.root.clone();
    let [manifest, hashes, statement] = [FILE, HASHES, "task.md"].map(|name| paths::join(&root, name));
    [&manifest, &hashes, &statement].into_iter().try_for_each(|path| guard.check(path))?;
    package.format = Format::LibraryChecker;
    package.paths.data.clone_from(&root);
    package.conventions = Conventions {
        default_limits: Limits { output: Limits::TOOL.output, ..Limits::default() },
        generator_time: Duration::from_secs(60),
        answers_are_optional: true,
        ..Conventions::default()
    };
    package.metadata.statements.extend(statement.is_file().then_some(Statement { language: None, path: statement }));

    let params = GeneratedHeader { path: paths::join(&root, "params.h"), text: params_header(&manifest, package)? };
    let (params, common) = (Arc::new(params), common_folder(&root).filter(|_| package.paths.archive.is_none()));
    // It belongs to the problem even in a copy of the repository that is no longer one. A link there opens nothing.
    let shared = common.iter().filter(|folder| !folder.is_symlink()).flat_map(|folder| folder.canonicalize());
    Arc::make_mut(&mut package.paths.territory).opened.extend(shared);
    let mut reader = Reader { package, guard, root, params, common, submissions: Vec::new() };
    reader.read_manifest(&manifest)?;
    let submissions = reader.submissions;
    submissions::add(package, submissions);
    add_hashes(&hashes, package)?;
    package.programs.stress = seeded_commands(package.generated.iter().filter_map(GeneratedCase::recipe));
    package.scoring.root = TestGroup::of_cases("", 0..package.cases.len(), subtasks::checker_points());
    let copied = package.generated.iter().filter_map(|case| case.input()?.path().cloned());
    Ok(copied.chain([manifest, hashes]).collect())
}

/// It is beside `generate.py`, at the top of the repository.
fn common_folder(root: &Path) -> Option<PathBuf> {
    let is_top = |folder: &&Path| folder.join("generate.py").is_file() && folder.join("common").is_dir();
    Some(paths::simplify(&paths::real(root)?.ancestors().find(is_top)?.join("common")))
}

fn params_header(manifest: &Path, package: &mut Package) -> Result<String, FileError> {
    let mut header = String::new();
    toml_file::read_key(manifest, "params", |params| {
        for entry in params.table()? {
            let value = entry.scalar()?;
            header += &match entry.get()? {
                toml::Value::Integer(_) => format!("#define {} (long long){value}\n", entry.key),
                toml::Value::String(_) => format!("#define {} \"{value}\"\n", entry.key),
                _ => format!("#define {} {value}\n", entry.key),
            };
            package.programs.constants.insert(entry.key.to_owned(), value);
        }
        Ok(())
    })?;
    Ok(header)
}

impl Reader<'_> {
    fn read_manifest(&mut self, manifest: &Path) -> Result<(), FileError> {
        let whole = FileError::new(manifest, "");
        let reference = self.program("sol/correct.cpp", &whole)?;
        self.package.programs.reference = Some(reference.clone());
        self.add_submission(reference, None, Vec::new());
        let mut tools = [("checker.cpp".to_owned(), whole.clone()), ("verifier.cpp".to_owned(), whole)];
        toml_file::read(manifest, |entry| {
            match entry.key {
                "title" => self.package.metadata.titles = [(String::new(), entry.get()?)].into(),
                "timelimit" => self.package.stated.time_limit = Some(entry.parsed(parse_duration)?),
                "checker" => tools[0] = (entry.get()?, entry.error("")),
                "verifier" => tools[1] = (entry.get()?, entry.error("")),
                "tests" => entry.list().iter().try_for_each(|test| self.read_test(test))?,
                "solutions" => entry.list().iter().try_for_each(|solution| self.read_solution(solution))?,
                "forum" | "params" => {}
                _ => self.unknown(entry, &KEYS),
            }
            Ok(())
        })?;
        let [checker, verifier] = tools.map(|(path, place)| self.program(&path, &place));
        self.package.kind = Kind::Checked(vec![CheckerSpec { source: checker?, protocol: Protocol::Testlib }]);
        match verifier {
            Ok(source) => self.package.programs.validators.push(Validator { source, only_42: false }),
            Err(error) => error.warn(Code::ProgramLeftOut, self.package),
        }
        Ok(())
    }

    fn unknown(&mut self, entry: &Entry, known: &[&str]) {
        entry.error(format!("unknown key `{}` has no effect", entry.key)).unknown_key(entry.key, known, self.package);
    }

    fn file(&self, name: &str, place: &FileError) -> Result<PathBuf, FileError> {
        let path = paths::join(&self.root, name);
        self.guard.check(&path)?;
        if path.is_file() { Ok(path) } else { Err(place.with_message(format!("the problem has no file {name}"))) }
    }

    fn program(&self, name: &str, place: &FileError) -> Result<Source, FileError> {
        let source = Source::at(self.file(name, place)?);
        self.guard.check_program(&source.path())?;
        let (include, generated_header) = (Vec::from_iter(self.common.clone()), Some(self.params.clone()));
        let version = name.ends_with(".cpp").then(|| "17".to_owned());
        Ok(Source { name: name.to_owned(), version, include, generated_header, ..source })
    }

    /// `gen/NAME.cpp` is run with the seeds from 0, and `NAME.in` stands for the files `gen/NAME_00.in` and so on.
    fn read_test(&mut self, test: &Entry) -> Result<(), FileError> {
        let (mut name, mut number) = (None, None);
        for entry in test.table()? {
            match entry.key {
                "name" => name = Some(entry.parsed(super::parse_file_name)?),
                "number" => number = Some(entry.within(0..=MAX_CASES)?),
                _ => self.unknown(&entry, &["name", "number"]),
            }
        }
        let (name, number) = name.zip(number).ok_or_else(|| test.error("a test needs a `name` and a `number`"))?;
        let (stem, place) = (name.rsplit_once('.').map_or(&*name, |(stem, _)| stem), test.error(""));
        if self.package.cases.iter().any(|case| case.name == format!("{stem}_00")) {
            return Err(test.error(format!("`{stem}` is listed twice")).with_help("keep one, and raise its `number`"));
        }
        if self.package.cases.len() + number as usize > MAX_CASES as usize {
            return Err(test.error(format!("there are more than {MAX_CASES} cases")));
        }
        for seed in 0..number {
            let case = format!("{stem}_{seed:02}");
            let input = match name.ends_with(".in") {
                true => Data::File(self.file(&format!("gen/{case}.in"), &place)?),
                false => {
                    Recipe::seeded(self.program(&format!("gen/{name}"), &place)?, &[]).with_seed(seed.into()).into()
                }
            };
            self.add_case(case, input)?;
        }
        Ok(())
    }

    fn add_case(&mut self, name: String, input: Data) -> Result<(), FileError> {
        let paths = [(INPUT.into(), format!("in/{name}.in")), (ANSWER.into(), format!("out/{name}.out"))].into();
        let generated = GeneratedCase { paths, ..GeneratedCase::new(&name, Some(input.clone())) };
        let stored = |extension| {
            let path = self.package.paths.in_data(&generated.path(extension));
            self.guard.check(&path).map(|()| path.is_file().then_some(Data::File(path)))
        };
        let (stored_input, stored_answer) = (stored(INPUT)?, stored(ANSWER)?);
        let (answer, is_sample) = (stored_answer.filter(|_| stored_input.is_some()), name.starts_with("example"));
        let case = TestCase::new(name, stored_input.unwrap_or(input), self.package.case_settings.clone());
        self.package.cases.push(TestCase { answer, is_sample, ..case });
        self.package.generated.push(generated);
        Ok(())
    }

    fn read_solution(&mut self, solution: &Entry) -> Result<(), FileError> {
        const VERDICTS: [(&str, &[Verdict]); 4] =
            [("AC", &[Accepted]), ("WA", &[WrongAnswer]), ("TLE", &[TimeLimit]), ("RE", &CRASHES)];
        let (mut name, mut expected, mut allowed, mut is_function) = (None, None, Vec::new(), false);
        for entry in solution.table()? {
            let allows = VERDICTS.iter().find(|(code, _)| entry.key == format!("allow_{}", code.to_lowercase()));
            match (entry.key, allows) {
                ("name", _) => name = Some(entry.get::<String>()?),
                ("expect", _) => expected = Some(entry.choice(&VERDICTS.map(|it| (it.0, it)))?),
                ("function", _) => is_function = entry.get()?,
                (_, Some(verdicts)) => allowed.extend(entry.get::<bool>()?.then_some(*verdicts)),
                _ => self.unknown(&entry, &SOLUTION_KEYS),
            }
        }
        let (name, place) = (name.ok_or_else(|| solution.error("a solution needs a `name`"))?, solution.error(""));
        let source = self.program(&format!("sol/{name}"), &place).and_then(|mut source| {
            if is_function {
                source.companions.push(self.program("grader/grader.cpp", &place)?.path());
                source.include.push(paths::join(&self.root, "grader"));
            }
            Ok(source)
        });
        match source {
            Ok(_) if name == "correct.cpp" => {}
            Ok(source) => self.add_submission(source, expected.filter(|it| it.0 != "AC"), allowed),
            Err(error) => error.warn(Code::ProgramLeftOut, self.package),
        }
        Ok(())
    }

    /// Some case must get `expected`, and any case may get one of `allowed`.
    fn add_submission(&mut self, source: Source, expected: Option<Verdicts>, allowed: Vec<Verdicts>) {
        let failures = || expected.iter().chain(&allowed);
        let permitted: Vec<_> = [Accepted].iter().chain(failures().flat_map(|it| it.1)).copied().collect();
        let required = expected.map_or(Vec::new(), |it| it.1.to_vec());
        let bound = match required[..] {
            [TimeLimit] => Some(Bound::Upper),
            _ => (permitted == [Accepted]).then_some(Bound::Lower),
        };
        let codes = [expected.map_or("AC", |it| it.0)].into_iter().chain(allowed.iter().map(|it| it.0));
        let requirements = vec![Requirement { permitted, required, bound, ..Requirement::default() }];
        let expectation = Expectation { label: Vec::from_iter(codes).join(" or "), requirements };
        self.submissions.push(Submission { source, expectation });
    }
}

/// A status of Library Checker, and our verdicts for it.
type Verdicts = (&'static str, &'static [Verdict]);

fn add_hashes(path: &Path, package: &mut Package) -> Result<(), FileError> {
    if !paths::present(path) {
        let missing = FileError::new(path, "is missing, so the cases are not compared with published ones");
        missing.with_help("`generate.py --dev` writes it").note(Code::HashMismatch, package);
        return Ok(());
    }
    let text = paths::read_text(path, 4 * paths::MANIFEST_SIZE)?;
    let mut hashes: BTreeMap<String, String> = serde_json::from_str(&text).map_err(|error| {
        FileError::new(path, format!("is not a map of file names to hashes: {error}"))
            .at_line(Some(error.line() as u64))
    })?;
    let mut lacking = Vec::new();
    for case in &mut package.generated {
        for (extension, file) in [(INPUT, format!("{}.in", case.name)), (ANSWER, format!("{}.out", case.name))] {
            match hashes.remove(&file) {
                Some(hash) => drop(case.hashes.insert(extension.into(), hash)),
                None => lacking.push(file),
            }
        }
    }
    if !lacking.is_empty() {
        FileError::new(path, format!("has no hash for {}", listed(lacking))).warn(Code::HashMismatch, package);
    }
    if !hashes.is_empty() {
        let message = format!("has hashes of files that {FILE} does not list: {}", listed(hashes.keys()));
        FileError::new(path, message).warn(Code::HashMismatch, package);
    }
    Ok(())
}
