//! A position in a stream, with a bounded look-ahead buffer.

use super::token::{self, CHUNK_SIZE};
use std::io::{self, Read};

/// Most outputs are tiny, so the buffer starts at this size and grows only when a read fills it.
const FIRST_READ: usize = 512;

pub struct Cursor<R> {
    reader: R,
    buffer: Vec<u8>,
    /// `buffer[start..end]` has been read but not yet consumed.
    start: usize,
    end: usize,
    /// The stream offset of `buffer[0]`.
    base: u64,
    next_read: usize,
    max_read: usize,
    ended: bool,
    /// The byte before `buffer[0]`. A text starts as if after a line end.
    dropped: u8,
}

impl<R: Read> Cursor<R> {
    pub fn new(reader: R, max_read: usize) -> Self {
        let next_read = FIRST_READ.min(max_read);
        Self {
            reader,
            buffer: Vec::new(),
            start: 0,
            end: 0,
            base: 0,
            next_read,
            max_read,
            ended: false,
            dropped: b'\n',
        }
    }

    pub fn offset(&self) -> u64 {
        self.base + self.start as u64
    }

    pub fn buffered(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    pub fn advance(&mut self, bytes: usize) {
        self.start += bytes;
    }

    /// The byte that was consumed last.
    pub fn previous(&self) -> u8 {
        self.buffer[..self.start].last().copied().unwrap_or(self.dropped)
    }

    /// Skips the CR of a CRLF, and returns the next byte.
    pub fn skip_cr_of_line_end(&mut self) -> io::Result<Option<u8>> {
        while self.buffered().len() < 2 && self.read_more()? {}
        self.start += usize::from(self.buffered().starts_with(b"\r\n"));
        self.peek()
    }

    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        if self.start == self.end {
            self.read_more()?;
        }
        Ok(self.buffered().first().copied())
    }

    /// Skips the bytes that are `skippable`, and returns the next one.
    pub fn skip(&mut self, skippable: impl Fn(u8) -> bool) -> io::Result<Option<u8>> {
        loop {
            self.start += self.buffered().iter().take_while(|&&byte| skippable(byte)).count();
            if self.start < self.end || !self.read_more()? {
                return Ok(self.buffered().first().copied());
            }
        }
    }

    /// The token that starts here, or its first `CHUNK_SIZE` bytes.
    pub fn token_chunk(&mut self) -> io::Result<&[u8]> {
        let mut length = 0;
        loop {
            let buffered = self.buffered();
            length += token::length(&buffered[length..buffered.len().min(CHUNK_SIZE)]);
            if length < buffered.len() || length == CHUNK_SIZE || !self.read_more()? {
                return Ok(&self.buffered()[..length]);
            }
        }
    }

    #[cold]
    fn read_more(&mut self) -> io::Result<bool> {
        if self.ended {
            return Ok(false);
        }
        self.dropped = self.previous();
        self.buffer.copy_within(self.start..self.end, 0);
        (self.base, self.start, self.end) = (self.offset(), 0, self.end - self.start);
        let room = self.end..self.end + self.next_read;
        self.buffer.resize(self.buffer.len().max(room.end), 0);
        let count = loop {
            match self.reader.read(&mut self.buffer[room.clone()]) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => break result?,
            }
        };
        if count == self.next_read {
            self.next_read = (8 * count).min(self.max_read);
        }
        self.end += count;
        self.ended = count == 0;
        Ok(!self.ended)
    }
}
