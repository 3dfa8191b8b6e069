//! What has been read of a statement.

use crate::inputs::parse::extend;
use crate::inputs::spec::{Kind, Spec};
use crate::inputs::statement::passage::Citation;

/// No statement has more, and each costs a parse.
const MAX_FACTS: usize = 400;

/// What a statement says about the values of one spec. It has not been held against any case.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    pub facts: Vec<Fact>,
    pub unread: Vec<Unread>,
}

/// One promise about every input.
#[derive(Clone, Debug)]
pub struct Fact {
    /// A single constraint that the spec can be extended with: one link of a chain such as `n <= 2 * 10^5`, a type such
    /// as `s is [a-z]+`, a structure such as `tree(n, u, v)`, or one of those under an `if`.
    pub constraint: String,
    pub citation: Citation,
    /// It is written as a formula about a name of the spec, so it rests on no guess at what the words refer to.
    pub is_explicit: bool,
}

impl Fact {
    pub fn mentions(&self, name: &str) -> bool {
        names_in(&self.constraint).any(|word| word == name)
    }
}

/// A sentence that seems to restrict the input, and that the grammar does not cover.
#[derive(Clone, Debug)]
pub struct Unread {
    pub citation: Citation,
    /// The names of the spec that it mentions, or else those that were described just before it.
    pub names: Vec<String>,
}

/// The facts so far.
#[derive(Default)]
pub struct Facts(Vec<Entry>);

struct Entry {
    fact: Fact,
    /// The type of query that it is about.
    lead: Option<String>,
}

impl Facts {
    /// Adds the facts if the spec can take them all, and returns whether it can.
    pub fn add(&mut self, spec: &Spec, facts: Vec<Fact>, lead: Option<&String>) -> bool {
        let has_room = self.0.len() + facts.len() <= MAX_FACTS;
        if facts.is_empty() || !has_room || facts.iter().any(|fact| extend(spec, &fact.constraint).is_err()) {
            return false;
        }
        self.0.extend(facts.into_iter().map(|fact| Entry { fact, lead: lead.cloned() }));
        true
    }

    pub fn constraints(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|entry| entry.fact.constraint.as_str())
    }

    pub fn has(&self, constraint: &str) -> bool {
        self.constraints().any(|known| known == constraint)
    }

    pub fn has_one_starting(&self, start: &str) -> bool {
        self.constraints().any(|known| known.starts_with(start))
    }

    pub fn mention(&self, name: &str) -> bool {
        self.0.iter().any(|entry| entry.fact.mentions(name))
    }

    /// Whether a value, its magnitude or its length is below something.
    pub fn bound_from_above(&self, name: &str) -> bool {
        self.comparisons().any(|[left, _, _]| is_measure_of(left, name))
    }

    /// The n of `a <= n` is a limit, and gets no bound of its own from that.
    pub fn bound_from_below(&self, name: &str) -> bool {
        let is_limit = |side: &str| side.starts_with(|first: char| first.is_ascii_digit() || first == '-');
        self.comparisons().any(|[left, symbol, right]| {
            let has_both_sides = symbol == "==" || left.starts_with("abs(");
            (has_both_sides && is_measure_of(left, name)) || (is_limit(left) && is_measure_of(right, name))
        })
    }

    /// The two sides and the symbol of each comparison that is about all elements of its arrays.
    fn comparisons(&self) -> impl Iterator<Item = [&str; 3]> {
        let general = self.constraints().filter(|known| !known.starts_with("if index(") && !known.contains(" or "));
        general.filter_map(|known| {
            let comparison = known.rsplit(": ").next()?;
            ["<=", "<", "=="].into_iter().find_map(|symbol| {
                let (left, right) = comparison.split_once(symbol)?;
                Some([left.trim(), symbol, right.trim()])
            })
        })
    }

    /// A fact about one type of query gets its `if`, unless it holds for every type that has its names.
    pub fn finish(self, spec: &Spec) -> Vec<Fact> {
        let mut facts: Vec<Fact> = Vec::new();
        for Entry { fact, lead } in &self.0 {
            let holds_for = |lead: &String| {
                self.0.iter().any(|other| other.fact.constraint == fact.constraint && other.lead.as_ref() == Some(lead))
            };
            let constraint = match lead {
                Some(lead) if !leads_with_names_of(spec, &fact.constraint).iter().all(holds_for) => {
                    format!("if \"{lead}\": {}", fact.constraint)
                }
                _ => fact.constraint.clone(),
            };
            if facts.iter().all(|known| known.constraint != constraint) {
                facts.push(Fact { constraint, ..fact.clone() });
            }
        }
        facts
    }
}

fn is_measure_of(side: &str, name: &str) -> bool {
    let inner = ["len(", "abs("].iter().find_map(|function| side.strip_prefix(function)?.strip_suffix(')'));
    inner.unwrap_or(side) == name
}

pub fn names_in(constraint: &str) -> impl Iterator<Item = &str> {
    constraint.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_')
}

/// The types of query whose lines have all the names of a constraint. It is empty if it names no value of a query.
fn leads_with_names_of(spec: &Spec, constraint: &str) -> Vec<String> {
    let branches: Vec<_> = names_in(constraint).filter_map(|word| spec.vars[spec.find(word)?].branch).collect();
    let Some(Kind::Choice(leads)) = branches.first().map(|branch| &spec.vars[branch.choice].kind) else {
        return Vec::new();
    };
    let has_all = |line: usize| branches.iter().all(|branch| branch.lines >> line & 1 == 1);
    leads.iter().enumerate().filter(|(line, _)| has_all(*line)).map(|(_, lead)| lead.clone()).collect()
}
