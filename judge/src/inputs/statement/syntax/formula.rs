//! Chains of comparisons, such as `1 <= l, r <= n`.

use super::term::{Name, Parser, Term};
use super::tokens::Kind;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Relation {
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
    /// The right side lists the members of a set.
    In,
}

const RELATIONS: [(&str, Relation); 6] = [
    ("<", Relation::Less),
    ("<=", Relation::AtMost),
    (">", Relation::Greater),
    (">=", Relation::AtLeast),
    ("=", Relation::Equal),
    ("!=", Relation::Unequal),
];

#[derive(Clone, Debug, PartialEq)]
pub struct Formula {
    /// Each side is a list of terms. There is one more side than there are relations.
    pub sides: Vec<Vec<Term>>,
    pub relations: Vec<Relation>,
}

impl Formula {
    pub fn names(&self) -> Vec<&Name> {
        self.sides.iter().flatten().flat_map(Term::names).collect()
    }

    /// The terms that it is about: those between its ends, or the first side with a name.
    pub fn subjects(&self) -> Vec<&Term> {
        match &self.sides[..] {
            [left, right] if left.iter().all(Term::is_constant) => right.iter().collect(),
            [left, _] => left.iter().collect(),
            sides => sides[1..sides.len() - 1].iter().flatten().collect(),
        }
    }

    pub fn is_bound(&self) -> bool {
        self.relations.iter().any(|relation| !matches!(relation, Relation::Equal | Relation::Unequal))
    }

    pub fn is_equation(&self) -> bool {
        self.relations.iter().all(|relation| *relation == Relation::Equal)
    }
}

impl Parser<'_> {
    pub fn formula(&mut self) -> Option<Formula> {
        self.attempt(|parser| {
            let mut first = vec![parser.sum()?];
            let is_plain = |term: &Term| term.as_name().is_some() || matches!(term, Term::Bars(_));
            while is_plain(&first[0])
                && let Some(term) = parser.next_in_list(is_plain)
            {
                first.push(term);
            }
            let mut formula = Formula { sides: vec![first], relations: Vec::new() };
            if let Some(members) = parser.attempt(Self::set) {
                formula.sides.push(members);
                formula.relations.push(Relation::In);
                return Some(formula);
            }
            while let Some((relation, term)) = parser.attempt(|parser| Some((parser.relation()?, parser.operand()?))) {
                formula.relations.push(relation);
                let side = parser.attempt(|parser| parser.rest_of_side(&formula, &term));
                formula.sides.push(side.unwrap_or(vec![term]));
            }
            (!formula.relations.is_empty()).then_some(formula)
        })
    }

    fn relation(&mut self) -> Option<Relation> {
        self.attempt(|parser| {
            // A stray comma is a common slip: `1 <= x, y, <= 9`.
            parser.take(",");
            RELATIONS.iter().find(|(symbol, _)| parser.take(symbol)).map(|(_, relation)| *relation)
        })
    }

    fn operand(&mut self) -> Option<Term> {
        let Some(quoted) = self.peek().filter(|token| token.kind == Kind::Quoted) else { return self.sum() };
        self.at += 1;
        Some(Term::Quoted(quoted.text.clone()))
    }

    fn next_in_list(&mut self, fits: impl Fn(&Term) -> bool) -> Option<Term> {
        self.attempt(|parser| parser.take(",").then(|| parser.sum()).flatten().filter(fits))
    }

    /// A comma either continues a list, as in `1 <= n, m <= 9`, or ends the formula, as in `1 <= k <= n, n < m`.
    fn rest_of_side(&mut self, formula: &Formula, first: &Term) -> Option<Vec<Term>> {
        let relation = *formula.relations.last()?;
        if first.is_constant() || matches!(relation, Relation::Equal | Relation::Unequal) {
            return None;
        }
        let is_new = |term: &Term| !term.is_constant() && !formula.sides.iter().flatten().any(|known| known == term);
        let mut side = vec![first.clone()];
        side.extend(std::iter::from_fn(|| self.next_in_list(is_new)));
        let end = self.at;
        let next = self.attempt(|parser| Some((parser.relation()?, parser.operand()?)));
        let goes_on = self.relation().is_some();
        self.at = end;
        let is_list = match next {
            None => self.peek().is_none_or(|token| token.is(")")),
            Some((Relation::Equal | Relation::Unequal, _)) => false,
            Some((_, limit)) if formula.relations.len() == 1 => {
                formula.sides[0][0].as_name().is_none() || side.len() > 2 || limit.is_constant()
            }
            Some((_, limit)) => limit.is_constant() && !goes_on && side.iter().all(|term| term.as_name().is_some()),
        };
        is_list.then_some(side)
    }

    /// The members in `in {1, 2}`. A member may be any single token, such as `+` or `L`.
    fn set(&mut self) -> Option<Vec<Term>> {
        if !(self.take("in") || self.take("=")) || !self.take("{") {
            return None;
        }
        let mut members = Vec::new();
        loop {
            let token = self.peek()?;
            members.push(self.operand().unwrap_or_else(|| {
                self.at += 1;
                Term::Quoted(token.text.clone())
            }));
            if !self.take(",") {
                return self.take("}").then_some(members);
            }
        }
    }
}
