/// What a labelled submission is meant to get.
#[derive(Clone, Debug, Default)]
pub struct Expectation {
    /// The label as the package gives it, such as `wrong_answer`.
    pub label: String,
}
