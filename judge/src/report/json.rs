//! The report as JSON, with a line for each run, case and finding.

use crate::judging::compare::is_invisible;
use crate::model::Report;
use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};
use std::io::{self, BufWriter, Write};

pub fn json(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(64 * 1024, out);
    report.serialize(&mut Serializer::with_formatter(&mut out, Layout::default()))?;
    writeln!(out)?;
    out.flush()
}

#[derive(Default)]
struct Layout {
    open_arrays: usize,
}

impl Formatter for Layout {
    fn begin_array<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.open_arrays += 1;
        out.write_all(b"[")
    }

    fn end_array<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.open_arrays -= 1;
        out.write_all(b"]")
    }

    fn begin_array_value<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        let line = ["\n ", "\n  "].get(self.open_arrays - 1).unwrap_or(&"");
        write!(out, "{}{line}", if first { "" } else { "," })
    }

    /// JSON escapes only ASCII control characters. Escape the others too, because the output may go to a terminal.
    fn write_string_fragment<W: ?Sized + Write>(&mut self, out: &mut W, mut text: &str) -> io::Result<()> {
        while let Some((at, hidden)) = text.match_indices(|c| c > '~' && is_invisible(c)).next() {
            out.write_all(&text.as_bytes()[..at])?;
            hidden.encode_utf16().try_for_each(|unit| write!(out, "\\u{unit:04x}"))?;
            text = &text[at + hidden.len()..];
        }
        out.write_all(text.as_bytes())
    }
}
