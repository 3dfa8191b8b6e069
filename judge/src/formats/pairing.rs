//! Pairs inputs with answers in a folder that follows any of the common conventions.

use super::markers::{self, Marked, Role, Style};
use super::own_output::{Writers, is_named_output};
use super::paths;
use super::walk::{self, File};
use crate::error::FileError;
use crate::model::{CaseFault, Code, Data, Package, TestCase};
use std::collections::HashSet;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

struct Candidate {
    /// Files of one case have the same key.
    key: String,
    marked: Marked,
    file: File,
}

pub fn is_build_folder(name: &str) -> bool {
    ["target", "build", "node_modules", "venv", "CMakeFiles", "obj"].contains(&name) || name.starts_with("cmake-build-")
}

/// The cases below `folder` in natural order, leaving out its subfolders in `reserved`.
pub fn cases(folder: &Path, reserved: &[&str], package: &mut Package) -> Result<Vec<TestCase>, FileError> {
    let skip = |below: &Path| reserved.iter().any(|name| below == Path::new(name)).then_some("not a folder of cases");
    let (cases, faults) = cases_and_faults(folder, skip, Writers::default(), package)?;
    faults.into_iter().next().map_or(Ok(cases), |fault| Err(fault.error))
}

/// Also returns why some of the cases cannot be judged. `skip` is as for `walk::list`.
/// The sources in the folder are added to `writers`.
pub fn cases_and_faults(
    folder: &Path,
    skip: impl Fn(&Path) -> Option<&'static str>,
    mut writers: Writers,
    package: &mut Package,
) -> Result<(Vec<TestCase>, Vec<CaseFault>), FileError> {
    // A data folder of its own holds no programs to build.
    let may_have_builds = folder == package.paths.root;
    let skip = |below: &Path| {
        let built = may_have_builds && is_build_folder(&paths::name_of(below));
        built.then_some("a build folder").or_else(|| skip(below))
    };
    let mut candidates = Vec::new();
    let listing = walk::list(folder, skip, None)?;
    package.ignored.extend(listing.ignored);
    for file in listing.files {
        match markers::read(&below(folder, &file.path)) {
            Some(marked) if is_program(&file, &marked) => walk::ignore(file, "a program", package),
            Some(marked) => candidates.push(Candidate { key: marked.name.to_lowercase(), marked, file }),
            None => walk::ignore(file, "not named like an input or an answer", package),
        }
    }
    candidates
        .sort_unstable_by(|a, b| (&a.key, a.marked.role, &a.file.path).cmp(&(&b.key, b.marked.role, &b.file.path)));
    let candidates = drop_false_matches(candidates, package);

    // A published package's answers are its jury's, whichever program wrote them.
    let is_workplace = may_have_builds && package.format.is_native();
    if is_workplace && !candidates.is_empty() {
        writers.add_among(package.ignored.iter().map(|ignored| &ignored.path));
    }

    let settings = Arc::default();
    let (mut cases, mut faults) = (Vec::new(), Vec::new());
    for same_name in candidates.chunk_by(|a, b| a.key == b.key) {
        let (inputs, answers) = same_name.split_at(same_name.partition_point(|file| file.marked.role == Role::Input));
        let answers = without_own_outputs(inputs, answers, &writers, package);
        if inputs.is_empty() {
            answers.iter().for_each(|answer| walk::orphan(answer.file.clone(), package));
            continue;
        }
        let (pairs, ambiguity) = match match_up(inputs, &answers) {
            Ok(pairs) => (pairs, None),
            Err(error) => (inputs.iter().map(|input| (input, None)).collect(), Some(error)),
        };
        for (input, answer) in pairs {
            let distinct = inputs.iter().filter(|other| other.marked.name == input.marked.name).count() == 1;
            let named = distinct && !input.marked.name.is_empty();
            let name = if named { input.marked.name.clone() } else { below(folder, &input.file.path) };
            let unusable = [input].into_iter().chain(answer).find_map(|it| it.file.usable().err());
            faults.extend(ambiguity.clone().or(unusable).map(|error| CaseFault::new(&name, error)));
            if let Some(answer) = answer.filter(|answer| is_workplace && answer.marked.name.is_empty()) {
                note_if_named_output(&answer.file.path, package);
            }
            let case = TestCase::new(name, Data::File(input.file.path.clone()), Arc::clone(&settings));
            let answer = answer.map(|answer| Data::File(answer.file.path.clone()));
            cases.push(TestCase { is_sample: is_sample(&case.name), answer, ..case });
        }
    }
    cases.sort_unstable_by(|a, b| paths::natural_order(&a.name, &b.name));
    package.ignored.sort_by(|a, b| a.path.cmp(&b.path));
    Ok((cases, faults))
}

/// Leaves out the answers that a program may have written. That is reported if it leaves an input with none.
fn without_own_outputs<'a>(
    inputs: &[Candidate],
    answers: &'a [Candidate],
    writers: &Writers,
    package: &mut Package,
) -> Vec<&'a Candidate> {
    let (mut kept, mut notes) = (Vec::new(), Vec::new());
    for answer in answers {
        let Some(source) = writers.of(&answer.file.path, inputs.iter().map(|input| input.file.path.as_path())) else {
            kept.push(answer);
            continue;
        };
        let reason = format!("{} may have written it", source.display());
        notes.push(FileError::new(&answer.file.path, format!("is not used as an answer, because {reason}")));
        walk::ignore(answer.file.clone(), &reason, package);
    }
    if kept.is_empty() && !inputs.is_empty() {
        notes.into_iter().for_each(|note| note.note(Code::OwnOutput, package));
    }
    kept
}

/// A shell's `>` leaves no trace in any source.
fn note_if_named_output(answer: &Path, package: &mut Package) {
    if is_named_output(answer) {
        let message = "is used as the answer, but proves nothing if a program's output was redirected to it";
        FileError::new(answer, message).note(Code::OwnOutput, package);
    }
}

/// For a file that is named like an input: the answer in the same folder, if there is one.
pub fn answer_beside(input: &Path) -> Option<Option<PathBuf>> {
    let marked = |path: &Path| markers::read(&path.file_name()?.to_string_lossy());
    let own = marked(input).filter(|it| it.role == Role::Input && it.style != Style::Bare && input.is_file())?;
    let (files, mut writers) =
        (paths::children(paths::or_dot(input.parent()?)).unwrap_or_default(), Writers::default());
    writers.add_among(&files);
    let is_answer = |path: &PathBuf| {
        marked(path).is_some_and(|it| it.role == Role::Answer && it.name == own.name)
            && !paths::is_binary_program(path)
            && writers.of(path, [input].into_iter()).is_none()
    };
    Some(files.into_iter().filter(is_answer).min_by_key(|path| is_named_output(path)))
}

/// A path at which an answer would pair up with this input, if its name or its folder's marks it as one.
pub fn answer_for(input: &Path) -> Option<PathBuf> {
    const COUNTERPARTS: [(&str, &str); 5] =
        [(".inp", ".out"), (".in", ".ans"), ("input", "output"), ("in", "out"), ("I.", "O.")];
    let path = input.to_str()?;
    let own = markers::read(path)?;
    let is_answer =
        |other: &String| markers::read(other).is_some_and(|it| it.role == Role::Answer && it.name == own.name);
    let mut candidates = COUNTERPARTS.iter().flat_map(|&(old, new)| {
        let last = path.rsplit_once(old).map(|(before, after)| format!("{before}{new}{after}"));
        last.into_iter().chain([path.replace(old, new)])
    });
    candidates.find(is_answer).map(PathBuf::from)
}

/// As in `sample/1`, `test/sample-1` and `examples/a`, but not `secret/sample-killer`.
pub fn is_sample(name: &str) -> bool {
    let starts_with = |part: &str, word: &str| part.get(..word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word));
    let mut public = name.split('/').take_while(|part| !part.eq_ignore_ascii_case("secret"));
    public.any(|part| starts_with(part, "sample") || starts_with(part, "example"))
}

fn below(folder: &Path, path: &Path) -> String {
    paths::text_of(path.strip_prefix(folder).unwrap_or(path).as_os_str())
}

fn is_program(file: &File, marked: &Marked) -> bool {
    let may_be = marked.style != Style::Extension || file.path.extension().is_some_and(|end| end == "out");
    may_be
        && file.path.metadata().is_ok_and(|stats| stats.permissions().mode() & 0o111 != 0)
        && paths::is_binary_program(&file.path)
}

/// Drops files such as `LICENSE`, `libm.a` and `out/log.txt`, which look like case files but have no matching file.
fn drop_false_matches(candidates: Vec<Candidate>, package: &mut Package) -> Vec<Candidate> {
    let keys = |role, style: Option<Style>| -> HashSet<&str> {
        let fits = |file: &&Candidate| file.marked.role == role && style.is_none_or(|style| file.marked.style == style);
        candidates.iter().filter(fits).map(|file| file.key.as_str()).collect()
    };
    let (bare_inputs, bare_answers) = (keys(Role::Input, Some(Style::Bare)), keys(Role::Answer, Some(Style::Bare)));
    let bare_in_use = !bare_inputs.is_disjoint(&bare_answers);
    let folders_in_use = !keys(Role::Input, Some(Style::Folder)).is_empty();
    let (inputs, answers) = (keys(Role::Input, None), keys(Role::Answer, None));
    let middle_in_use = !keys(Role::Input, Some(Style::Middle)).is_disjoint(&answers);
    let real = |Candidate { key, marked, file }: &Candidate| {
        let numbered = || paths::name_of(Path::new(key)).bytes().all(|byte| byte.is_ascii_digit());
        let plain = || file.path.metadata().is_ok_and(|stats| stats.permissions().mode() & 0o111 == 0);
        let key = key.as_str();
        match (marked.style, marked.role) {
            (Style::Bare, Role::Input) => {
                let marked_inputs = candidates.partition_point(|other| other.key.as_str() < key);
                let alone = candidates.get(marked_inputs + 1).is_none_or(|next| next.marked.role == Role::Answer);
                bare_answers.contains(key) || numbered() && (bare_in_use || answers.contains(key) && alone && plain())
            }
            (Style::Bare, Role::Answer) => inputs.contains(key) || numbered(),
            (Style::Folder, Role::Answer) => inputs.contains(key) || folders_in_use,
            (Style::Middle, Role::Input) => middle_in_use || paths::name_of(&file.path).contains("_input"),
            (Style::Middle, Role::Answer) => inputs.contains(key) || middle_in_use,
            _ => true,
        }
    };
    let is_case: Vec<bool> = candidates.iter().map(real).collect();
    let mut kept = Vec::with_capacity(candidates.len());
    for (candidate, real) in candidates.into_iter().zip(is_case) {
        if real {
            kept.push(candidate);
        } else {
            walk::ignore(candidate.file, "not named like an input or an answer", package);
        }
    }
    kept
}

type Pair<'a> = (&'a Candidate, Option<&'a Candidate>);

/// Pairs files that have the same name, ignoring letter case and markers.
fn match_up<'a>(inputs: &'a [Candidate], answers: &[&'a Candidate]) -> Result<Vec<Pair<'a>>, FileError> {
    let mut pairs: Vec<Pair> = inputs.iter().map(|input| (input, None)).collect();
    // Beside `expected.txt`, `output.txt` is what a program wrote.
    let has_other = answers.iter().any(|answer| !is_named_output(&answer.file.path));
    for &answer in answers.iter().filter(|answer| !has_other || !is_named_output(&answer.file.path)) {
        let fits = |input: &Candidate| {
            inputs.len() == 1 || (input.marked.style, &input.marked.name) == (answer.marked.style, &answer.marked.name)
        };
        let mut owners = pairs.iter_mut().filter(|(input, _)| fits(input));
        let (Some((input, chosen)), None) = (owners.next(), owners.next()) else {
            let [a, b] = [0, 1].map(|index| inputs[index].file.path.display());
            let message = format!("is ambiguous: it could be the answer to {a} or to {b}");
            return Err(FileError::new(&answer.file.path, message).with_help("rename or remove one of them"));
        };
        match chosen {
            None => *chosen = Some(answer),
            Some(first) if same_bytes(&first.file, &answer.file)? => {}
            Some(first) => {
                let [a, b] = [*first, answer].map(|answer| answer.file.path.display());
                let message = format!("has two different answers, {a} and {b}, which is ambiguous");
                return Err(FileError::new(&input.file.path, message).with_help("rename or remove one of them"));
            }
        }
    }
    Ok(pairs)
}

fn same_bytes(a: &File, b: &File) -> Result<bool, FileError> {
    let digest = |file: &File| {
        let hashed = std::fs::File::open(file.usable()?)
            .and_then(|open| Ok(blake3::Hasher::new().update_reader(open)?.finalize()));
        hashed.map_err(|error| FileError::io(&file.path, &error))
    };
    Ok(digest(a)? == digest(b)?)
}
