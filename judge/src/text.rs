//! Detects and normalizes text format issues: byte-order marks, UTF-16, CR or CRLF line ends, a missing final newline.

use serde::{Deserialize, Serialize};
use std::io::{self, Read, Write};

const CHUNK: usize = 64 * 1024;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Encoding {
    #[default]
    Plain,
    Utf8WithBom,
    Utf16 {
        big_endian: bool,
        bom: bool,
    },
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
            encoding.decode(chunk.chain(reader), &mut scanner)?;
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
            (matches!(self.encoding, Encoding::Utf16 { .. }), "UTF-16"),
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
        self.encoding.decode(reader, &mut lines)?;
        if self.no_final_newline {
            lines.write_all(b"\n")?;
        } else if lines.pending_cr {
            lines.writer.write_all(b"\r")?;
        }
        lines.flush()
    }
}

/// A small file as clean text. Bytes that are not UTF-8 become U+FFFD.
pub fn decode(bytes: &[u8]) -> String {
    String::from_utf8_lossy(&normalized(bytes)).into_owned()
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
        let is_text = |byte: u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
        // Without a byte-order mark, only ASCII text with a line end is treated as UTF-16: anything else may be binary.
        let is_utf16_without_bom = |at: usize| {
            start.len().is_multiple_of(2)
                && start.chunks(2).all(|pair| is_text(pair[at]) && pair[1 - at] == 0)
                && start.contains(&b'\n')
        };
        match start {
            [0xEF, 0xBB, 0xBF, ..] => Self::Utf8WithBom,
            [0xFF, 0xFE, ..] => Self::Utf16 { big_endian: false, bom: true },
            [0xFE, 0xFF, ..] => Self::Utf16 { big_endian: true, bom: true },
            _ if is_utf16_without_bom(0) => Self::Utf16 { big_endian: false, bom: false },
            _ if is_utf16_without_bom(1) => Self::Utf16 { big_endian: true, bom: false },
            _ => Self::Plain,
        }
    }

    fn decode(self, mut reader: impl Read, writer: &mut impl Write) -> io::Result<()> {
        let bom_length = match self {
            Self::Utf8WithBom => 3,
            Self::Utf16 { bom: true, .. } => 2,
            _ => 0,
        };
        io::copy(&mut reader.by_ref().take(bom_length), &mut io::sink())?;
        let Self::Utf16 { big_endian, .. } = self else {
            return io::copy(&mut reader, writer).map(drop);
        };
        let unit = if big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
        let (mut chunk, mut units) = (Vec::with_capacity(CHUNK), Vec::new());
        while refill(&mut reader, &mut chunk)? > 0 {
            units.extend(chunk.chunks(2).map(|pair| pair.try_into().map_or(0xFFFD, unit)));
            let split_pair = units.pop_if(|last| chunk.len() == CHUNK && (0xD800..0xDC00).contains(last));
            writer.write_all(String::from_utf16_lossy(&units).as_bytes())?;
            units.clear();
            units.extend(split_pair);
        }
        writer.write_all(String::from_utf16_lossy(&units).as_bytes())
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
                assert!(decode(&saved) == clean, "{:?}", TextIssues::of(&saved[..]));
            }
        }
        assert_eq!(decode(&utf16("1 2\n", u16::to_le_bytes)), "1 2\n");
    }

    #[test]
    fn clean_empty_and_binary_files_have_no_issues() {
        for bytes in [&b"1\n"[..], b"", b"a\rb\n", b"\x01\0\r\n\x02"] {
            assert!(TextIssues::of(bytes).unwrap().is_clean(), "{bytes:?}");
        }
    }
}
