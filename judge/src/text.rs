//! Decodes text, and normalizes how it was saved: a byte-order mark, UTF-16, CR or CRLF line ends, no final newline.

use crate::error::FileError;
use encoding_rs::UTF_8;
use serde::{Deserialize, Serialize};
use std::io::{self, Read, Write};
use std::path::Path;

const CHUNK: usize = 64 * 1024;

/// What a file's byte-order mark says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Encoding {
    #[default]
    Plain,
    Utf8WithBom,
    Utf16,
}

/// How a file differs from clean text. A binary file has no issues: it is never changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TextIssues {
    pub encoding: Encoding,
    pub crlf: bool,
    /// Lines end with CR alone.
    pub bare_cr: bool,
    pub no_final_newline: bool,
}

impl TextIssues {
    pub fn of(mut reader: impl Read) -> io::Result<Self> {
        let mut chunk = Vec::with_capacity(CHUNK);
        refill(&mut reader, &mut chunk)?;
        let encoding = Encoding::of(&chunk);
        let mut scanner = Scanner::default();
        if encoding == Encoding::Plain {
            scanner.write_all(&chunk)?;
            while chunk.len() == CHUNK {
                refill(&mut reader, &mut chunk)?;
                scanner.write_all(&chunk)?;
            }
        } else {
            match encoding.copy_as_utf8(chunk.chain(reader), &mut scanner) {
                // Binary data may start like UTF-16.
                Err(error) if error.kind() == io::ErrorKind::InvalidData => return Ok(Self::default()),
                copied => copied?,
            }
        }
        Ok(scanner.finish(encoding))
    }

    pub fn is_clean(self) -> bool {
        self == Self::default()
    }

    /// The name of each issue, worded to follow "saved with".
    pub fn names(self) -> Vec<&'static str> {
        [
            (self.encoding == Encoding::Utf8WithBom, "a byte-order mark"),
            (self.encoding == Encoding::Utf16, "UTF-16"),
            (self.crlf, "CRLF line ends"),
            (self.bare_cr, "CR line ends"),
            (self.no_final_newline, "no final newline"),
        ]
        .into_iter()
        .filter_map(|(present, name)| present.then_some(name))
        .collect()
    }

    /// Copies the text, normalizing exactly the issues that are set.
    pub fn normalize(self, reader: impl Read, writer: impl Write) -> io::Result<()> {
        let mut lines =
            LineEndWriter { issues: self, pending_cr: false, writer: io::BufWriter::with_capacity(CHUNK, writer) };
        self.encoding.copy_as_utf8(reader, &mut lines)?;
        if self.no_final_newline {
            lines.write_all(b"\n")?;
        } else if lines.pending_cr {
            lines.writer.write_all(b"\r")?;
        }
        lines.flush()
    }
}

/// The content of a file that is parsed or shown, as clean text. It must be UTF-8, or have a byte-order mark.
pub fn decode(path: &Path, bytes: &[u8]) -> Result<String, FileError> {
    let (text, _, is_malformed) = UTF_8.decode(bytes);
    // UTF-16 without its mark is valid UTF-8 too, but is full of NUL characters.
    let fault = text.find(|c| c == '\0' || (is_malformed && c == char::REPLACEMENT_CHARACTER));
    match fault {
        None => Ok(with_clean_lines(&text)),
        Some(at) => Err(FileError::new(path, "is not UTF-8 text")
            .at_line(Some(text[..at].matches('\n').count() as u64 + 1))
            .with_help("save it with the encoding UTF-8")),
    }
}

/// A view of a file in any encoding, such as a source, in which to look for ASCII words.
///
/// Other bytes may be missing from it, so it must never be built, saved or shown in place of the file.
pub fn for_searching(bytes: &[u8]) -> String {
    with_clean_lines(&UTF_8.decode(bytes).0)
}

/// A source in any encoding, as text that can be edited and then turned back into its own bytes.
pub struct SourceText {
    pub text: String,
    /// If it is not UTF-8, each byte is held as the character with that number.
    is_utf8: bool,
}

impl SourceText {
    pub fn new(bytes: &[u8]) -> Self {
        match str::from_utf8(bytes) {
            Ok(text) => Self { text: text.to_owned(), is_utf8: true },
            Err(_) => Self { text: encoding_rs::mem::decode_latin1(bytes).into_owned(), is_utf8: false },
        }
    }

    /// The bytes of a piece of its text, to which only ASCII may have been added.
    pub fn encode(&self, edited: &str) -> Vec<u8> {
        if self.is_utf8 { edited.into() } else { edited.chars().map(|byte| byte as u8).collect() }
    }
}

fn with_clean_lines(text: &str) -> String {
    String::from_utf8(normalized(text.as_bytes())).expect("only line ends have changed")
}

/// The bytes with all their issues normalized.
pub fn normalized(bytes: &[u8]) -> Vec<u8> {
    let mut clean = Vec::with_capacity(bytes.len());
    TextIssues::of(bytes).and_then(|issues| issues.normalize(bytes, &mut clean)).expect("in-memory I/O cannot fail");
    clean
}

fn refill(reader: &mut impl Read, chunk: &mut Vec<u8>) -> io::Result<usize> {
    chunk.clear();
    reader.take(CHUNK as u64).read_to_end(chunk)
}

impl Encoding {
    fn of(start: &[u8]) -> Self {
        match encoding_rs::Encoding::for_bom(start) {
            None => Self::Plain,
            Some((encoding, _)) if encoding == UTF_8 => Self::Utf8WithBom,
            Some(_) => Self::Utf16,
        }
    }

    /// Leaves out the byte-order mark. Malformed UTF-16 is the error `InvalidData`.
    fn copy_as_utf8(self, mut reader: impl Read, writer: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Plain => {}
            Self::Utf8WithBom => reader.read_exact(&mut [0; '\u{feff}'.len_utf8()])?,
            Self::Utf16 => {
                let mut bytes = Vec::new();
                reader.read_to_end(&mut bytes)?;
                let (text, _, is_malformed) = UTF_8.decode(&bytes);
                return if is_malformed {
                    Err(io::ErrorKind::InvalidData.into())
                } else {
                    writer.write_all(text.as_bytes())
                };
            }
        }
        io::copy(&mut reader, writer).map(drop)
    }
}

#[derive(Default)]
struct Scanner {
    binary: bool,
    cr: bool,
    lf: bool,
    crlf: bool,
    last: Option<u8>,
}

impl Scanner {
    fn finish(self, encoding: Encoding) -> TextIssues {
        if self.binary {
            return TextIssues::default();
        }
        let bare_cr = self.cr && !self.lf;
        let line_end = if bare_cr { b'\r' } else { b'\n' };
        TextIssues {
            encoding,
            crlf: self.crlf,
            bare_cr,
            no_final_newline: self.last.is_some_and(|last| last != line_end),
        }
    }
}

impl Write for Scanner {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.lf = self.lf || memchr::memchr(b'\n', bytes).is_some();
        self.crlf |= self.last == Some(b'\r') && bytes.first() == Some(&b'\n');
        for at in memchr::memchr2_iter(b'\r', 0, bytes) {
            self.binary |= bytes[at] == 0;
            self.cr = true;
            self.crlf |= bytes.get(at + 1) == Some(&b'\n');
        }
        self.last = bytes.last().copied().or(self.last);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct LineEndWriter<W> {
    issues: TextIssues,
    /// The last byte was a CR that is not written yet: it is dropped if an LF follows.
    pending_cr: bool,
    writer: W,
}

impl<W: Write> Write for LineEndWriter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for piece in bytes.split_inclusive(|&byte| byte == b'\r') {
            if std::mem::take(&mut self.pending_cr) && piece[0] != b'\n' {
                self.writer.write_all(b"\r")?;
            }
            match piece.strip_suffix(b"\r") {
                Some(line) if self.issues.crlf => {
                    self.writer.write_all(line)?;
                    self.pending_cr = true;
                }
                Some(line) if self.issues.bare_cr => {
                    self.writer.write_all(line)?;
                    self.writer.write_all(b"\n")?;
                }
                _ => self.writer.write_all(piece)?,
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(unit).collect()
    }

    #[test]
    fn every_encoding_and_line_end_decodes_to_the_same_text() {
        // The long lines put a CRLF and a surrogate pair across chunk boundaries.
        let long = |n| format!("{}😀\n2\n", "a".repeat(n));
        for clean in ["1 2\nΣ\n".to_owned(), long(CHUNK - 5), long(CHUNK / 2 - 1)] {
            let with_bom = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
            for saved in [
                clean.replace('\n', "\r\n").into_bytes(),
                clean.replace('\n', "\r").into_bytes(),
                clean.trim_end().into(),
                utf16(&with_bom, u16::to_le_bytes),
                utf16(&with_bom, u16::to_be_bytes),
                with_bom.clone().into_bytes(),
            ] {
                assert!(decode(Path::new(""), &saved).unwrap() == clean, "{:?}", TextIssues::of(&saved[..]));
                assert!(normalized(&saved) == clean.as_bytes(), "{:?}", TextIssues::of(&saved[..]));
            }
        }
    }

    #[test]
    fn any_other_encoding_is_an_error_at_its_first_line() {
        let half_a_pair = [0xFF, 0xFE, b'a', 0, b'\n', 0, 0x00, 0xD8];
        for (bytes, line) in [(&b"a\n\n\xf1\xf3\n"[..], 3), (&utf16("1 2\n", u16::to_le_bytes), 1), (&half_a_pair, 2)] {
            assert_eq!(decode(Path::new(""), bytes).unwrap_err().line, Some(line), "{bytes:?}");
        }
        assert_eq!(decode(Path::new(""), "\u{fffd}\n".as_bytes()).unwrap(), "\u{fffd}\n");
    }

    #[test]
    fn clean_empty_and_binary_files_have_no_issues() {
        for bytes in [&b"1\n"[..], b"", b"a\rb\n", b"\x01\0\r\n\x02", b"\xff\xfe\x01"] {
            assert!(TextIssues::of(bytes).unwrap().is_clean(), "{bytes:?}");
        }
    }
}
