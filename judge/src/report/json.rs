//! JSON: the report, with a line for each run, case and finding, or an event on one line.

use crate::judging::compare::is_invisible;
use crate::model::Report;
use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};
use std::io::{self, BufWriter, Write};

pub fn json(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    write(report, &["\n ", "\n  "], out)
}

pub fn json_line(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    write(value, &[], out)
}

fn write(value: &impl Serialize, line_starts: &'static [&'static str], out: &mut dyn Write) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(64 * 1024, out);
    value.serialize(&mut Serializer::with_formatter(&mut out, Layout { line_starts, open_arrays: 0 }))?;
    writeln!(out)?;
    out.flush()
}

struct Layout {
    /// What comes before each item of an array, by the array's depth.
    line_starts: &'static [&'static str],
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
        let line = self.line_starts.get(self.open_arrays - 1).unwrap_or(&"");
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
