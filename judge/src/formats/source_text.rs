//! Recognizes a source, and reads it to search for calls and names.

use std::io::Read;
use std::path::Path;

/// How much of a source is searched.
const MAX_BYTES: u64 = 256 * 1024;

const EXTENSIONS: &str = "c cc cpp cxx c++ h hh hpp inc rs py py2 py3 java kt go js ts cs sh bash bat ps1 pl rb \
    hs ml pas dpr php scala lisp d jl lua r";

/// Whether a file's name is that of a source or a header, in any language.
pub fn is_source(name: &str) -> bool {
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    EXTENSIONS.split_whitespace().any(|known| known.eq_ignore_ascii_case(extension))
}

/// Empty if it is not a regular file.
pub fn start_of(source: &Path) -> String {
    crate::text::for_searching(&first_bytes(source, MAX_BYTES))
}

pub fn first_bytes(file: &Path, max_bytes: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    if file.is_file() {
        let _ = std::fs::File::open(file).and_then(|file| file.take(max_bytes).read_to_end(&mut bytes));
    }
    bytes
}
