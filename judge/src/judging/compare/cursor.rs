//! A place in a stream, with a bounded view of what lies ahead.

use super::token::{self, PIECE};
use std::io::{self, Read};

/// Most outputs are tiny, so the buffer starts at this size and grows only when a read fills it.
const FIRST_READ: usize = 512;

pub struct Cursor<R> {
    reader: R,
    buffer: Vec<u8>,
    /// `buffer[start..end]` has been read and not yet passed.
    start: usize,
    end: usize,
    /// The stream offset of `buffer[0]`.
    base: u64,
    next_read: usize,
    largest_read: usize,
    ended: bool,
}

impl<R: Read> Cursor<R> {
    pub fn new(reader: R, largest_read: usize) -> Self {
        let next_read = FIRST_READ.min(largest_read);
        Self { reader, buffer: Vec::new(), start: 0, end: 0, base: 0, next_read, largest_read, ended: false }
    }

    pub fn offset(&self) -> u64 {
        self.base + self.start as u64
    }

    pub fn ahead(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    pub fn advance(&mut self, bytes: usize) {
        self.start += bytes;
    }

    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        if self.start == self.end {
            self.read_more()?;
        }
        Ok(self.ahead().first().copied())
    }

    /// Passes the bytes that are `skippable`, and gives the next one.
    pub fn skip(&mut self, skippable: impl Fn(u8) -> bool) -> io::Result<Option<u8>> {
        loop {
            self.start += self.ahead().iter().take_while(|&&byte| skippable(byte)).count();
            if self.start < self.end || !self.read_more()? {
                return Ok(self.ahead().first().copied());
            }
        }
    }

    /// The token that starts here, or its first `PIECE` bytes.
    pub fn piece(&mut self) -> io::Result<&[u8]> {
        let mut length = 0;
        loop {
            let ahead = self.ahead();
            length += token::length(&ahead[length..ahead.len().min(PIECE)]);
            if length < ahead.len() || length == PIECE || !self.read_more()? {
                return Ok(&self.ahead()[..length]);
            }
        }
    }

    #[cold]
    fn read_more(&mut self) -> io::Result<bool> {
        if self.ended {
            return Ok(false);
        }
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
            self.next_read = (8 * count).min(self.largest_read);
        }
        self.end += count;
        self.ended = count == 0;
        Ok(!self.ended)
    }
}
