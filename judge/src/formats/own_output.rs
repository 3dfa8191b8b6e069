//! Finds the files that are named like answers, but that a program may have written on an earlier run.
//!
//! A template that redirects its output leaves such a file. The program then matches it, however wrong it is.

use super::markers::{self, Role};
use super::{paths, source_text};
use regex::Regex;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::{Duration, SystemTime};

/// Files that are saved this close together came from one archive or download. Nobody starts a program so quickly.
const SAME_MOMENT: Duration = Duration::from_millis(10);
/// A zip keeps a file's time in steps of this length.
const ARCHIVE_STEP: Duration = Duration::from_secs(2);
/// How much of a compiled program is searched.
const MAX_BINARY_BYTES: u64 = 4 << 20;
/// The most endings, such as `.out`, that count in one source.
const MAX_ENDINGS: usize = 8;

static WRITES: LazyLock<Regex> = LazyLock::new(|| {
    let mode = r#"[,(=]\s*['"](?:[wax]|r\+|>)[bt+>]*['"]"#;
    let calls = r"\bo?fstream\b|writer|write_?(?:file|text|all|bytes|string)|(?:print|output|write)stream|rewrite";
    pattern(&format!(
        r"{mode}|{calls}|(?:fs::|files?\.)write|(?:file::|os\.)create|open(?:options|file|_out)|_put_|o_creat"
    ))
});
static READS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"[\s=(,](?:f|fre)?open\s*\(.*\)|^open\(|ifstream|reader|scanner|inputstream|\bread\w*\(|\b(?:diff|cmp)\b")
});
static REDIRECTION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?:>|\btee +(?:-a +)?) *\\?["']?((?u:[^\s"';|&()<>`])+)"#));

fn pattern(text: &str) -> Regex {
    // Sources are matched in lower case, and only their ASCII matters.
    Regex::new(&text.replace(r"\b", r"(?-u:\b)").replace(r"\w", "[0-9a-z_]")).expect("a valid pattern")
}

/// The name that templates redirect their output to.
pub fn is_named_output(path: &Path) -> bool {
    let own = paths::name_of(path);
    ["output.txt", "out.txt", "output.out", "output", "out"].iter().any(|name| own.eq_ignore_ascii_case(name))
}

/// A place where a source seems to write a file.
struct Mention {
    source: PathBuf,
    /// The source is started in this folder, or in one above it.
    start: PathBuf,
    /// The name of the folder that it puts before the file's name, if any.
    folder: Option<String>,
    is_redirection: bool,
}

/// The files that some sources write, by their names in lower case.
#[derive(Default)]
pub struct Writers {
    mentions: HashMap<String, Vec<Mention>>,
    /// The stem of the program that is judged, in lower case.
    judged: Option<String>,
    /// The scripts that save that program's output for every input, each with the extension that it gives those files.
    loops: Vec<(String, Mention)>,
}

impl Writers {
    /// `start` is the program's folder, or the plain folder if the program is outside it.
    pub fn for_program(program: &Path, start: &Path) -> Self {
        let judged = program.file_stem().map(|stem| stem.to_string_lossy().to_lowercase());
        let mut writers = Self { judged, ..Self::default() };
        writers.add(program, start);
        writers
    }

    /// Reads the sources and the build scripts among these files.
    pub fn add_among<'a>(&mut self, files: impl IntoIterator<Item = &'a PathBuf>) {
        for path in files {
            let (name, folder) = (paths::name_of(path).to_lowercase(), path.parent().unwrap_or(path));
            if name == ".vscode" {
                self.add(&path.join("tasks.json"), folder);
            } else if source_text::is_source(&name) || name == "makefile" || name.ends_with(".sublime-build") {
                self.add(path, folder);
            }
        }
    }

    fn add(&mut self, source: &Path, start: &Path) {
        if paths::is_binary_program(source) {
            let names = output_names_in_binary(&source_text::first_bytes(source, MAX_BINARY_BYTES));
            return self.mention(source, start, names.into_iter().map(|name| (name, false)));
        }
        // Comments count too: a redirection is often turned off just before the source is submitted.
        let text = source_text::start_of(source).to_lowercase();
        let is_script = text.starts_with("#!") || source.extension().is_none_or(|end| end == "sh" || end == "bash");
        if let Some(extension) = self.judged.as_ref().filter(|_| is_script).and_then(|stem| saved_in_loop(&text, stem))
        {
            let mention =
                Mention { source: source.to_owned(), start: start.to_owned(), folder: None, is_redirection: true };
            self.loops.push((extension.to_owned(), mention));
        }
        let redirected = REDIRECTION.captures_iter(&text).filter_map(|found| Some(found.get(1)?.as_str()));
        // Elsewhere, `>` before a plain word is an operator.
        let redirected = redirected.filter(|target| is_script || target.contains('.'));
        let redirected = redirected.map(|target| (target.trim_end_matches('\\').to_owned(), true));
        let opened =
            opened_for_writing(&text).into_iter().chain(joined_names(&text, source)).map(|target| (target, false));
        self.mention(source, start, redirected.chain(opened));
    }

    /// Each target is a path as the source writes it, and whether it is that of a shell's redirection.
    fn mention(&mut self, source: &Path, start: &Path, targets: impl Iterator<Item = (String, bool)>) {
        for (target, is_redirection) in BTreeSet::from_iter(targets) {
            let mut parts = target.rsplit(['/', '\\']).filter(|part| !part.is_empty()).map(str::to_owned);
            let (name, folder) = (parts.next().unwrap_or_default(), parts.next());
            let mention = Mention { source: source.to_owned(), start: start.to_owned(), folder, is_redirection };
            self.mentions.entry(name).or_default().push(mention);
        }
    }

    /// The source that may have written this answer, which is for one of `inputs`.
    pub fn of<'a>(&self, answer: &Path, mut inputs: impl Iterator<Item = &'a Path>) -> Option<&Path> {
        let (name, folder) = (paths::name_of(answer).to_lowercase(), answer.parent().unwrap_or(answer));
        let is_looped =
            |(extension, script): &&(String, Mention)| name.ends_with(extension) && folder.starts_with(&script.start);
        if let Some((_, script)) = self.loops.iter().find(is_looped) {
            return Some(&script.source);
        }
        let mentions = self.mentions.get(&name)?;
        let folder_name = paths::real(folder).map(|real| paths::name_of(&real).to_lowercase());
        // A problem with named files comes with a `paint.out`, which is the answer until the program is run beside it.
        let is_original = !is_named_output(answer) && inputs.any(|input| came_together(input, answer) == Some(true));
        let may_have_written = |mention: &&Mention| {
            let reaches_it =
                mention.start.starts_with(folder) || (mention.folder.is_some() && mention.folder == folder_name);
            // A script may make an input and run a program on it in the same moment.
            reaches_it && (mention.is_redirection || !is_original)
        };
        mentions.iter().find(may_have_written).map(|mention| mention.source.as_path())
    }
}

/// The extension of the files to which a script redirects this program, as in `./sol < $i.in > $i.out`.
/// For any other program those files are answers, because that is also how a jury makes them.
fn saved_in_loop<'a>(script: &'a str, program: &str) -> Option<&'a str> {
    static TARGET: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"[^2]> *"?\$(?:\w+|\{[^}]*\}|\([^)]*\))"?(\.out|\.ans)\b"#));
    let runs_program =
        |line: &&str| line.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c)).any(|word| word == program);
    let extension = script.lines().filter(runs_program).find_map(|line| TARGET.captures(line)?.get(1))?.as_str();
    // A script that names that extension again may compare its files with the real answers.
    (script.matches(extension).count() == 1).then_some(extension)
}

/// A compiled program does not show how it opens a file, so only a name that says "output" counts.
fn output_names_in_binary(bytes: &[u8]) -> Vec<String> {
    let ends = [".out\0", ".txt\0"].into_iter().flat_map(|ending| memchr::memmem::find_iter(bytes, ending));
    let names = ends.filter_map(|end| bytes[..end + ".out".len()].rsplit(|byte| !byte.is_ascii_graphic()).next());
    let names = names.flat_map(str::from_utf8).map(str::to_lowercase);
    names.filter(|name| name.contains("out") && !name.contains("expected") && is_named_like_an_answer(name)).collect()
}

/// The texts between any two quotes of a line.
fn literals(line: &str) -> impl Iterator<Item = &str> {
    let quotes = ['"', '\'', '`'];
    let before_last_quote = line.rsplit_once(quotes).map_or("", |(before, _)| before);
    before_last_quote.split(quotes).skip(1).filter(|literal| !literal.is_empty())
}

/// The quoted names that a source may write to. The more a name says "output", the less evidence it takes.
fn opened_for_writing(text: &str) -> Vec<String> {
    let (writes_somewhere, mut names) = (LazyLock::new(|| WRITES.is_match(text)), Vec::new());
    for line in text.lines() {
        let (writes, reads) = (LazyLock::new(|| WRITES.is_match(line)), LazyLock::new(|| READS.is_match(line)));
        for name in literals(line).filter(|name| is_named_like_an_answer(name)) {
            let is_like_output = name.contains("out") && !name.contains("expected");
            let may_be_passed_on = is_named_output(name.as_ref()) || (is_like_output && *writes_somewhere);
            if *writes || (may_be_passed_on && !*reads) {
                names.push(name.to_owned());
            }
        }
    }
    names
}

/// The names that a source may put together, as `set_io("paint")` does with `name + ".out"`.
fn joined_names(text: &str, source: &Path) -> Vec<String> {
    let endings = text.lines().flat_map(literals).filter_map(|literal| {
        let ending = literal.rsplit('}').next()?.rsplit("%s").next()?;
        (ending.starts_with(['.', '_', '-']) && is_named_like_an_answer(&format!("name{ending}"))).then_some(ending)
    });
    let endings = BTreeSet::from_iter(endings);
    if endings.is_empty() || !WRITES.is_match(text) {
        return Vec::new();
    }
    let mut stems = BTreeSet::from_iter(text.lines().flat_map(literals));
    // A macro of C may turn its argument into a string, as in `#name".out"`.
    if pattern(r#"#\w+ *"[._-]"#).is_match(text) {
        stems.extend(text.split('(').skip(1).filter_map(|rest| Some(rest.split_once(')')?.0)));
    }
    let own_stem = source.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    if text.contains("__file__") || text.contains("argv[0]") {
        stems.insert(&own_stem);
    }
    // A number in quotes is far more likely to be printed than to name the case `1`.
    stems.retain(|stem| !stem.bytes().all(|byte| byte.is_ascii_digit()));
    let with_stems = |ending| stems.iter().map(move |stem| format!("{stem}{ending}"));
    endings.into_iter().take(MAX_ENDINGS).flat_map(with_stems).collect()
}

fn is_named_like_an_answer(path: &str) -> bool {
    markers::read(&path.replace('\\', "/")).is_some_and(|marked| marked.role == Role::Answer)
}

/// Whether the answer was put here together with its input, and was not written later than that.
fn came_together(input: &Path, answer: &Path) -> Option<bool> {
    let (input, answer) = (input.metadata().ok()?, answer.metadata().ok()?);
    // An unpacked file keeps the time at which it was first written, but is created anew.
    let arrival =
        |file: &std::fs::Metadata| Some(file.modified().ok()?.max(file.created().unwrap_or(SystemTime::UNIX_EPOCH)));
    let is_within = |limit, earlier, later: SystemTime| later.duration_since(earlier).unwrap_or_default() <= limit;
    let (input_arrival, answer_arrival) = (arrival(&input)?, arrival(&answer)?);
    Some(
        is_within(SAME_MOMENT, input_arrival, answer_arrival)
            && is_within(SAME_MOMENT, answer_arrival, input_arrival)
            && is_within(ARCHIVE_STEP, input.modified().ok()?, answer.modified().ok()?),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn writes(text: &str, answer: &str) -> bool {
        let folder = tempfile::tempdir().unwrap();
        let (source, mut writers) = (folder.path().join("paint.cpp"), Writers::default());
        std::fs::write(&source, text).unwrap();
        writers.add(&source, folder.path());
        std::fs::create_dir(folder.path().join("tests")).unwrap();
        writers.of(&folder.path().join(answer), std::iter::empty()).is_some()
    }

    #[test]
    fn the_usual_ways_to_write_a_file_are_known() {
        for text in [
            r#"// freopen("paint.out", "w", stdout);"#,
            "ofstream f;\nf.open(\"./PAINT.OUT\");",
            "OUT = 'paint.out'\nsys.stdout = open(OUT, mode='wb')",
            r#"new PrintWriter(new File("C:\\work\\paint.out"))"#,
            "void io(string s) { freopen((s + \".out\").c_str(), \"w\", stdout); }\nio(\"paint\");",
            "#define file(x) freopen(#x\".out\", \"w\", stdout)\nfile(paint);",
            "name = 'paint'\nopen(f'{name}.out', 'w')",
            "open(__file__.replace('.py', '.out'), 'w')",
            "assign(output, 'paint.out');\nrewrite(output);",
            r#"File::create("paint.out")"#,
            r#"system("./a < paint.in > paint.out");"#,
        ] {
            assert!(writes(text, "paint.out"), "{text}");
        }
        assert!(writes("\x7fELF\0w\0paint.out\0", "paint.out"));
        assert!(writes("redirect('input.txt', 'output.txt')", "output.txt"));
        assert!(writes("open('tests/1.ans', 'w')", "tests/1.ans"));
    }

    #[test]
    fn a_file_that_is_only_read_or_is_elsewhere_stays_an_answer() {
        for (text, answer) in [
            ("want = open('output.txt').read()\nopen('log.txt', 'w')", "output.txt"),
            ("WANT = 'expected.txt'\nopen('output.txt', 'w')", "expected.txt"),
            ("void io(string s) { freopen((s + \".out\").c_str(), \"w\", stdout); }\nputs(\"1\");", "1.out"),
            ("void io(string s) { freopen((s + \".out\").c_str(), \"w\", stdout); }", "paint.out"),
            (r#"freopen("output.txt", "w", stdout);"#, "tests/output.txt"),
            ("vector<int> output;", "output"),
        ] {
            assert!(!writes(text, answer), "{text}");
        }
    }
}
