//! What the name of an unused file says about it.

use crate::formats::archive::is_archive;
use crate::formats::detect::intended_manifest;
use crate::formats::labels::standard_folder;
use crate::formats::markers::is_named_like_a_case;
use crate::formats::messages::near_miss;
pub use crate::formats::source_text::is_source;
use crate::formats::yaml::words_of;
use crate::model::{Format, Package, is_hidden_or_backup};

const DOCUMENT_EXTENSIONS: &str = "md rst tex sty cls ftl bib pdf html css doc docx odt ipynb png jpg jpeg svg gif \
    webp xcf eps asy dot desc hint interaction statement download log lock class o exe jar dsym disabled template \
    tooslow old ignore";
const DOCUMENT_NAMES: &str = "readme license licence copying notice author authors todo notes changelog makefile \
    dockerfile cmakelists cargo requirements tags";
/// Statements, editorials, and the sources of the data.
const HARMLESS_FOLDERS: &str = "statement statements problem_statement statement-sections solution editorial \
    problem_slide attachments starter generators scripts documents stresses";
/// The codes of the Kattis format, and our own names for languages.
const LANGUAGES: &str = "default ada algol68 apl bash c cgmp cobol cpp cppgmp crystal csharp d dart elixir erlang forth \
    fortran fsharp gerbil go haskell java javaalgs4 javascript julia kotlin lisp lua modula2 nim objectivec ocaml octave \
    odin pascal perl php prolog python2 python3 python3numpy racket ruby rust scala simula smalltalk snobol swift \
    typescript visualbasic zig c++ c# cs js node py python cpython pypy pypy3 sh shell checktestdata";

/// The names that some reader gives a meaning to, apart from the manifests.
const FORMAT_NAMES: &str = ".timelimit testdata.yaml test_group.yaml submissions.yaml judge.toml input.spec submissions graders \
    input_validators input_format_validators answer_validators output_validators output_validator static_validator";

fn extension(name: &str) -> String {
    name.rsplit_once('.').map(|(_, extension)| extension.to_lowercase()).unwrap_or_default()
}

fn stem(name: &str) -> String {
    name.split('.').next().unwrap_or_default().to_lowercase()
}

fn is_in(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|other| other == word)
}

/// What editors and operating systems leave. Other hidden names may be slips.
pub fn is_litter(name: &str) -> bool {
    name.starts_with("._") || name.starts_with(".#") || is_hidden_or_backup(name.trim_start_matches('.'))
}

/// Notes, pictures, and what a build leaves. A numbered `.txt` may be a case, and `a.py.txt` a program.
pub fn is_document(name: &str) -> bool {
    is_in(DOCUMENT_EXTENSIONS, &extension(name))
        || is_in(DOCUMENT_NAMES, &stem(name))
        // DOMjudge's details of the jury's submissions.
        || name == "submissions.json"
        || name.strip_suffix(".txt").is_some_and(|stem| {
            !stem.contains(|c: char| c.is_ascii_digit()) && !is_source(stem) && !is_like_case_file(name)
        })
}

pub fn is_harmless_folder(name: &str) -> bool {
    is_in(HARMLESS_FOLDERS, name) || ["visualizer", "manual", "disabled"].iter().any(|word| name.contains(word))
}

pub fn is_language(name: &str) -> bool {
    is_in(LANGUAGES, name)
}

pub fn is_checker(name: &str) -> bool {
    is_in("check checker checkers interactor output_validator", &stem(name))
}

/// Whether a folder is named as if it held some of the problem's programs.
pub fn is_program_folder(name: &str) -> bool {
    let roles = ["validat", "check", "interact", "grader", "submission", "solutions"];
    standard_folder(name).is_some() || roles.iter().any(|role| name.to_lowercase().contains(role))
}

/// Whether a source is named like a kind of program that the package has none of.
pub fn has_unfilled_role(name: &str, package: &Package) -> bool {
    (is_in("validator validate val", &stem(name)) && package.programs.validators.is_empty())
        || (stem(name) == "interactor" && package.kind.interactor().is_none())
}

/// An input, an answer, a case's settings, or an archive of cases.
pub fn is_like_case_file(name: &str) -> bool {
    is_named_like_a_case(name.trim())
        || name.split('.').skip(1).any(|part| is_in("in inp ans", &part.to_lowercase()))
        || is_in("yaml yml", &extension(name))
        || is_archive(name.as_ref())
}

/// The name with a meaning that this one is, or is a slip for.
pub fn intended(name: &str, format: Format) -> Option<&'static str> {
    // In the first two, a folder called `include` is likely to hold headers. Our data folder may have any name.
    let own = match format {
        Format::Native => "drivers",
        Format::LibraryChecker | Format::Task => "data sample secret",
        _ => "include data sample secret",
    };
    intended_manifest(name).or_else(|| near_miss(name, &words_of(&[FORMAT_NAMES, own]))).filter(|_| !is_source(name))
}
