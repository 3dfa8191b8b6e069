/// A node of the tree that verdicts and scores are folded over.
#[derive(Clone, Debug, Default)]
pub struct TestGroup {
    pub name: String,
    pub members: Vec<Member>,
}

#[derive(Clone, Debug)]
pub enum Member {
    /// An index in `Problem::cases`.
    Case(usize),
    Group(TestGroup),
}
