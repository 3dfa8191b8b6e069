//! Compares a case's files with the hashes that its package publishes.

use super::ProblemContext;
use crate::error::{Error, IoContext};
use crate::judging::case::{Content, Normalize};
use crate::model::{Code, Data, Finding, GeneratedCase};
use sha2::{Digest, Sha256};
use std::io::{BufRead, BufReader};

impl ProblemContext<'_> {
    /// `None` if the file has the published hash, or if there is none for it.
    pub fn hash_mismatch(&self, case: &GeneratedCase, extension: &str, data: &Data) -> Result<Option<Finding>, Error> {
        let Some(published) = case.hashes.get(extension) else { return Ok(None) };
        let content = Content::open(data, Normalize::Nothing)?.0;
        let hash = sha256(content).context(|| format!("read case {}", case.name))?;
        let path = self.problem.paths.in_data(&case.path(extension));
        let message = match data.path() == Some(&path) {
            true => "does not have the hash that hash.json gives for it",
            false => "is generated with a hash that is not the one in hash.json",
        };
        Ok((!hash.eq_ignore_ascii_case(published)).then(|| self.problem.finding(Code::HashMismatch, &path, message)))
    }
}

fn sha256(content: Content) -> std::io::Result<String> {
    let (mut reader, mut hasher) = (BufReader::with_capacity(1 << 16, content), Sha256::new());
    while let length @ 1.. = reader.fill_buf()?.len() {
        hasher.update(reader.buffer());
        reader.consume(length);
    }
    Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}
