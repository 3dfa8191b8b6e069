//! A case that a search made.

use super::subtask::Subtask;
use crate::model::{Data, TestCase};
use std::sync::Arc;

/// Inputs of up to this many bytes all cost about the same to judge.
pub const SMALL: usize = 4096;

#[derive(Clone)]
pub struct NewCase {
    pub input: Arc<[u8]>,
    /// The trusted solution's output, if there is one.
    pub answer: Option<Arc<[u8]>>,
    /// The subtask that allows the input, and under whose settings it is judged.
    pub subtask: Arc<Subtask>,
}

impl NewCase {
    pub fn unanswered(input: Arc<[u8]>, subtask: Arc<Subtask>) -> Self {
        Self { input, answer: None, subtask }
    }

    pub fn to_test_case(&self) -> TestCase {
        let case = TestCase::new("", Data::Bytes(self.input.clone()), self.subtask.settings.clone());
        TestCase { answer: self.answer.clone().map(Data::Bytes), ..case }
    }

    /// Whether the two have the same input, and every output would get the same verdict on both.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.input == other.input && self.subtask.is_judged_like(&other.subtask)
    }
}
