//! Arithmetic as statements write it.

use super::tokens::{Kind, Token, tokens};

/// Deeper terms are not bounds, and would overflow the stack.
const MAX_DEPTH: usize = 12;
const FUNCTIONS: [&str; 7] = ["min", "max", "abs", "floor", "len", "length", "gcd"];

#[derive(Clone, Debug, PartialEq)]
pub struct Name {
    pub base: String,
    pub subscript: String,
}

/// Values that are listed with dots, such as `a_1, a_2, ..., a_n`.
#[derive(Clone, Debug, PartialEq)]
pub struct List {
    /// The name of any one of them, such as `a_i`.
    pub name: Name,
    pub first: Name,
    pub first_index: i128,
    pub count: Option<Box<Term>>,
    /// They are written with nothing between them, as the letters of a string are.
    pub is_joined: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    Number(String),
    Name(Name),
    List(List),
    Quoted(String),
    Negated(Box<Term>),
    Binary(char, Box<Term>, Box<Term>),
    /// An absolute value or a length.
    Bars(Box<Term>),
    Call(String, Vec<Term>),
    Sum(Box<Term>),
    Tuple(Vec<Term>),
    Dots,
}

impl Name {
    pub fn plain(base: &str) -> Self {
        Self { base: base.into(), subscript: String::new() }
    }

    /// The same name for any index.
    pub fn generic(&self) -> Self {
        Self { base: self.base.clone(), subscript: "i".into() }
    }

    pub fn is_index(&self) -> bool {
        self.subscript.is_empty() && ["i", "j"].contains(&self.base.as_str())
    }

    /// Whether its subscript is just an index, as that of `a_i` is.
    pub fn is_of_any_element(&self) -> bool {
        ["i", "j", "k"].contains(&self.subscript.as_str())
    }

    /// The digits of a subscript that tell two values apart, as in `x_1` and `x_{1,i}`.
    pub fn digits(&self) -> String {
        if self.subscript.contains(['+', '-']) {
            String::new()
        } else {
            self.subscript.matches(char::is_numeric).collect()
        }
    }

    /// How many values lie between this and another name of a list, both included, and the index of this one.
    pub fn count_until(&self, last: &Self) -> Option<(Term, i128)> {
        let (first_index, last_index) = differing_index(&self.subscript, &last.subscript)?;
        let first_index: i128 = first_index.parse().ok().filter(|index| (0..10).contains(index))?;
        let last_index = tokens(last_index);
        let mut parser = Parser::new(&last_index, &|_| true);
        let last_index = parser.sum().filter(|_| parser.at == last_index.len())?;
        let count = match first_index {
            1 => last_index,
            _ => Term::binary('+', last_index, Term::Number((1 - first_index).to_string())),
        };
        Some((count, first_index))
    }
}

/// The first index in which two subscripts differ: `1` and `m` for `i,1` and `i,m`, and for `i1` and `im`.
fn differing_index<'a>(first: &'a str, last: &'a str) -> Option<(&'a str, &'a str)> {
    if first.contains(',') {
        return first.split(',').zip(last.split(',')).find(|(own, other)| own != other);
    }
    match (first.split_at_checked(1)?, last.split_at_checked(1)?) {
        ((head, rest), (other_head, other_rest)) if head == other_head && !rest.is_empty() => Some((rest, other_rest)),
        ((head, rest), (other_head, _)) if !rest.is_empty() => Some((head, other_head)),
        _ => Some((first, last)),
    }
}

impl Term {
    pub fn binary(operator: char, left: Self, right: Self) -> Self {
        Self::Binary(operator, Box::new(left), Box::new(right))
    }

    pub fn as_name(&self) -> Option<&Name> {
        match self {
            Self::Name(name) | Self::List(List { name, .. }) => Some(name),
            _ => None,
        }
    }

    pub fn names(&self) -> Vec<&Name> {
        match self {
            Self::Name(name) | Self::List(List { name, .. }) => vec![name],
            Self::Negated(inner) | Self::Bars(inner) | Self::Sum(inner) => inner.names(),
            Self::Binary(_, left, right) => [left.names(), right.names()].concat(),
            Self::Call(_, parts) | Self::Tuple(parts) => parts.iter().flat_map(Self::names).collect(),
            Self::Number(_) | Self::Quoted(_) | Self::Dots => Vec::new(),
        }
    }

    pub fn is_constant(&self) -> bool {
        self.names().is_empty() && !matches!(self, Self::Dots | Self::Quoted(_) | Self::Tuple(_))
    }

    /// The value of a constant integer.
    pub fn integer(&self) -> Option<i128> {
        match self {
            Self::Number(digits) => digits.parse().ok(),
            Self::Negated(inner) => inner.integer()?.checked_neg(),
            Self::Binary('+', left, right) => left.integer()?.checked_add(right.integer()?),
            Self::Binary('-', left, right) => left.integer()?.checked_sub(right.integer()?),
            Self::Binary('*', left, right) => left.integer()?.checked_mul(right.integer()?),
            Self::Binary('^', left, right) => left.integer()?.checked_pow(right.integer()?.try_into().ok()?),
            _ => None,
        }
    }

    /// The exponent, if this is a power of ten that is too large for a number of a spec.
    pub fn huge_exponent(&self) -> Option<i128> {
        match self {
            Self::Binary('^', base, exponent) if base.integer() == Some(10) => {
                exponent.integer().filter(|&digits| digits > 36)
            }
            _ => None,
        }
    }
}

/// Each method reads the longest term that it can, and leaves `at` unchanged if there is none.
pub struct Parser<'a> {
    tokens: &'a [Token],
    /// Whether the word at an index is a name.
    is_name: &'a dyn Fn(usize) -> bool,
    pub at: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    pub fn new(tokens: &'a [Token], is_name: &'a dyn Fn(usize) -> bool) -> Self {
        Self { tokens, is_name, at: 0, depth: 0 }
    }

    pub fn peek(&self) -> Option<&'a Token> {
        self.tokens.get(self.at)
    }

    pub fn take(&mut self, text: &str) -> bool {
        let is_next = self.peek().is_some_and(|token| token.kind != Kind::Quoted && token.text == text);
        self.at += usize::from(is_next);
        is_next
    }

    /// Runs `read`, and goes back if it fails.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.at;
        let result = read(self);
        if result.is_none() {
            self.at = start;
        }
        result
    }

    /// An operator out of `operators` and the operand after it.
    fn operation(&mut self, operators: &str, operand: fn(&mut Self) -> Option<Term>) -> Option<(char, Term)> {
        self.attempt(|parser| {
            let operator = operators.chars().find(|operator| parser.take(&operator.to_string()))?;
            Some((operator, operand(parser)?))
        })
    }

    pub fn sum(&mut self) -> Option<Term> {
        let first = self.product()?;
        let mut sum = first.clone();
        let mut has_dots = false;
        while let Some((operator, right)) = self.operation("+-", Self::product) {
            has_dots |= right == Term::Dots;
            sum = Term::binary(operator, sum, right);
        }
        if !has_dots {
            return Some(sum);
        }
        let is_one_list = sum.names().windows(2).all(|pair| pair[0].base == pair[1].base);
        Some(match &first {
            Term::Name(name) if is_one_list => Term::Sum(Box::new(Term::Name(name.generic()))),
            Term::Bars(inner) if is_one_list && let Some(name) = inner.as_name() => {
                Term::Sum(Box::new(Term::Bars(Box::new(Term::Name(name.generic())))))
            }
            _ => sum,
        })
    }

    fn product(&mut self) -> Option<Term> {
        let mut product = self.power()?;
        loop {
            if let Some((operator, right)) = self.operation("*/", Self::power) {
                product = Term::binary(operator, product, right);
            } else if let Some(right) = self.unwritten_factor(&product) {
                product = Term::binary('*', product, right);
            } else {
                return Some(product);
            }
        }
    }

    /// The second factor of `2n` or `n(n - 1)`.
    fn unwritten_factor(&mut self, left: &Term) -> Option<Term> {
        let next = self.peek().filter(|next| next.is_attached && (next.kind == Kind::Word || next.is("(")))?;
        if matches!(left, Term::Dots | Term::List(_)) || (next.is("(") && left.is_constant() && !self.is_name_next()) {
            return None;
        }
        self.attempt(|parser| parser.power().filter(|factor| !matches!(factor, Term::Tuple(_))))
    }

    fn is_name_next(&self) -> bool {
        self.tokens.get(self.at + 1).is_some_and(|token| token.kind == Kind::Word)
    }

    fn power(&mut self) -> Option<Term> {
        if self.depth == MAX_DEPTH {
            return None;
        }
        self.depth += 1;
        let term = self.attempt(|parser| {
            if parser.take("-") {
                return Some(Term::Negated(Box::new(parser.power()?)));
            }
            let base = parser.atom()?;
            Some(match parser.operation("^", Self::power) {
                Some((_, exponent)) => Term::binary('^', base, exponent),
                None => base,
            })
        });
        self.depth -= 1;
        term
    }

    fn atom(&mut self) -> Option<Term> {
        let token = self.peek()?;
        let is_name = token.kind == Kind::Word && (self.is_name)(self.at);
        self.at += 1;
        match (token.kind, token.text.as_str()) {
            (Kind::Number, digits) => Some(Term::Number(digits.into())),
            (Kind::Symbol, "...") => Some(Term::Dots),
            (Kind::Symbol, "|") => self.sum().filter(|_| self.take("|")).map(|inner| Term::Bars(Box::new(inner))),
            (Kind::Symbol, "{") => self.sum().filter(|_| self.take("}")),
            (Kind::Symbol, "(") => {
                let mut parts = self.arguments()?;
                if parts.len() == 1 { parts.pop() } else { Some(Term::Tuple(parts)) }
            }
            (Kind::Word, function) if FUNCTIONS.contains(&function) && self.take("(") => {
                Some(Term::Call(function.into(), self.arguments()?))
            }
            (Kind::Word, "sum") if !is_name || !token.subscript.is_empty() => {
                self.operation("^", Self::atom);
                Some(Term::Sum(Box::new(self.product()?)))
            }
            (Kind::Word, _) if is_name => {
                let name = Name { base: token.text.clone(), subscript: token.subscript.clone() };
                Some(self.attempt(|parser| parser.rest_of_list(&name)).map_or(Term::Name(name), Term::List))
            }
            _ => None,
        }
    }

    /// The terms up to a closing parenthesis.
    fn arguments(&mut self) -> Option<Vec<Term>> {
        let mut parts = vec![self.sum()?];
        while self.take(",") {
            parts.push(self.sum()?);
        }
        self.take(")").then_some(parts)
    }

    fn rest_of_list(&mut self, first: &Name) -> Option<List> {
        let is_joined = self.peek()?.is_attached && !self.peek()?.is(",");
        while self.member_of(first).is_some() {}
        self.take(",");
        if first.subscript.is_empty() || !self.take("...") {
            return None;
        }
        let mut last = self.member_of(first)?;
        // A list may end in `a_{n-1}, a_n`, but the `a_i` of "a_n, a_i is" starts the next clause.
        while last.subscript.contains('-')
            && let Some(next) = self.member_of(first)
        {
            last = next;
        }
        let (count, first_index) = first.count_until(&last).unzip();
        Some(List {
            name: first.generic(),
            first: first.clone(),
            first_index: first_index.unwrap_or(1),
            count: count.map(Box::new),
            is_joined,
        })
    }

    fn member_of(&mut self, first: &Name) -> Option<Name> {
        self.attempt(|parser| {
            parser.take(",");
            let token = parser.peek().filter(|token| token.text == first.base && !token.subscript.is_empty())?;
            parser.at += 1;
            Some(Name { base: token.text.clone(), subscript: token.subscript.clone() })
        })
    }
}
