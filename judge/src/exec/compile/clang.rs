//! On macOS `g++` is Clang, whose library has no `bits/stdc++.h`. Contest judges have it, so builds get one.

use super::gather::Files;
use super::language::{Language, words};
use super::{BuildFailure, Compiler};
use std::ffi::OsString;
use std::path::Path;

const FOLDER: &str = ".judge-include";

/// Those of C++23 that contest programs use.
const STANDARD_HEADERS: &str = "\
    algorithm any array atomic bit bitset cassert cctype cerrno cfenv cfloat charconv chrono cinttypes climits clocale \
    cmath compare complex concepts condition_variable csetjmp csignal cstdarg cstddef cstdint cstdio cstdlib cstring \
    ctime cwchar cwctype deque exception expected flat_map flat_set format forward_list fstream functional future \
    initializer_list iomanip ios iosfwd iostream istream iterator limits list locale map memory memory_resource mutex \
    new numbers numeric optional ostream print queue random ranges ratio regex set source_location span sstream stack \
    stdexcept streambuf string string_view system_error thread tuple type_traits typeindex typeinfo unordered_map \
    unordered_set utility valarray variant vector";

impl Compiler {
    pub(super) fn is_clang(&self, language: &Language) -> Result<bool, BuildFailure> {
        let Some(tool) = self.tools(language)?.into_iter().next() else { return Ok(false) };
        Ok(tool.query(&self.runner, words(&language.entry.version))?.is_some_and(|version| version.contains("clang")))
    }
}

/// Adds the header to a build. Its folder is searched last, so the system's or the user's own is preferred.
pub fn with_gcc_header(files: &Files, command: &[OsString]) -> (Files, Vec<OsString>) {
    let include = |name| format!("#if __has_include(<{name}>)\n#include <{name}>\n#endif\n");
    let header: String = STANDARD_HEADERS.split(' ').map(include).collect();
    let mut files = files.clone();
    files.insert(Path::new(FOLDER).join("bits/stdc++.h"), header.into_bytes());
    (files, [command, &["-idirafter".into(), FOLDER.into()]].concat())
}
