//! What another tool's file asks for, in terms that are the same for all the tools.

use crate::error::FileError;
use crate::model::{CaseFault, Comparison, Data, MIB, Remedy, Settings};

/// For a file that has all the cases of a source.
pub const MAX_BYTES: u64 = 64 * MIB;

#[derive(Default)]
pub struct Suite {
    pub cases: Vec<SavedCase>,
    pub settings: Settings,
    /// For the cases that have none of their own.
    pub comparison: Option<Comparison>,
    /// It was saved for a source at another path.
    pub is_moved: bool,
}

pub struct SavedCase {
    pub name: String,
    pub input: Data,
    pub answer: Option<Data>,
    /// `None` leaves the comparison to the settings.
    pub comparison: Option<Comparison>,
    /// What the file asks for that cannot be done.
    pub faults: Vec<CaseFault>,
}

impl SavedCase {
    pub fn new(name: impl ToString, input: Data, answer: Option<Data>) -> Self {
        Self { name: name.to_string(), input, answer, comparison: None, faults: Vec::new() }
    }

    pub fn of_text(name: impl ToString, input: &str, answer: Option<&str>) -> Self {
        Self::new(name, Data::of_text(input), answer.map(Data::of_text))
    }

    /// Stands for cases that cannot be read, and stops a command that would use them.
    pub fn missing(name: &str, error: FileError) -> Self {
        Self { faults: vec![CaseFault::new(name, error)], ..Self::of_text(name, "", None) }
    }

    /// Stops a command that uses this case, unless the user's own settings have the remedy.
    pub fn refuse(&mut self, error: FileError, remedy: Remedy) {
        self.faults.push(CaseFault { remedy: Some(remedy), ..CaseFault::new(&self.name, error) });
    }
}

impl Suite {
    pub fn unreadable(error: FileError) -> Self {
        Self { cases: vec![SavedCase::missing("saved", error)], ..Self::default() }
    }

    pub fn refuse_checking(&mut self, error: &FileError) {
        self.cases.iter_mut().for_each(|case| case.refuse(error.clone(), Remedy::Checking));
    }
}
