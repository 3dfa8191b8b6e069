//! Writes a term of the statement in the language of a spec.

use super::reader::{Place, Reader};
use crate::inputs::spec::{Kind, VarId};
use crate::inputs::statement::syntax::{Name, Term, pattern};

/// Words which suggest that the values of an array do not stay as the input gives them.
const CHANGING: &str = "moment|current(ly)?|now|at (that|this|the) (time|point)|initial(ly)?|remain(s|ing)?|so far\
    |(sets?|put|puts|add|adds|added|adding|swap|swaps|swapped|shift|shifts|xor|eats?|buys?|sells?|spends?|takes?|taken)\
    |(chang|updat|increas|decreas|replac|remov|delet|eras|becom|revers|rotat|mov|reduc|divid|toggl)(es?|ed)\
    |(chang|updat|replac|remov|assign|modif|subtract|multipl[yi]|increment|decrement|insert|append|flip)[a-z]*";

/// What the subscripts of one comparison mean.
pub struct Speller<'a> {
    reader: &'a Reader<'a>,
    place: Place<'a>,
    /// The names of the comparison whose variables have an index, each with its variable.
    indexed: Vec<(&'a Name, VarId)>,
    lookups: Vec<Lookup<'a>>,
    /// The comparison is about the member of each family that has this ending, such as `1` for `x_1` and `y_1`.
    ending: &'a str,
}

/// A name such as `a_{k_i}` or `a_l`, whose subscript is a value of the input.
struct Lookup<'a> {
    name: &'a Name,
    array: VarId,
    position: VarId,
    /// The subscript of the position, such as `i`. It may be empty.
    row: &'a str,
}

impl<'a> Lookup<'a> {
    fn of(reader: &Reader, place: Place, name: &'a Name) -> Option<Self> {
        let (base, row) = name.subscript.split_once('_').unwrap_or((&name.subscript, ""));
        let array = reader.resolve(&name.generic(), place).filter(|&array| reader.is_column(array))?;
        let position = reader.resolve(&Name { base: base.into(), subscript: row.into() }, place)?;
        // A plain letter may be an index that shares its name with a value of a later line.
        let is_introduced = |value: usize| reader.outline.values[value].passage <= place.index;
        let is_value = match row {
            "" => {
                !["i", "j"].contains(&base) && position > array && reader.value_of(position).is_some_and(is_introduced)
            }
            _ => ["i", "j", "k"].contains(&row),
        };
        let is_declared = reader.outline.values.iter().any(|value| value.written.as_ref() == Some(name));
        let is_position = reader.is_repeated(position) && reader.spec.vars[position].kind == Kind::INTEGER;
        (is_value && is_position && !is_declared).then_some(Self { name, array, position, row })
    }

    fn text(&self, reader: &Reader) -> Option<String> {
        let (array, position) = (reader.name(self.array), reader.name(self.position));
        match reader.value_of(self.array).map_or(1, |value| reader.outline.values[value].first_index) {
            // A lookup has the value in the file, and a query means the one that earlier queries have left.
            _ if self.position != self.array && (reader.says(pattern!(CHANGING)) || reader.is_input_encoded()) => None,
            0 => Some(format!("{array}[{position} + 1]")),
            // The array then counts from 0 without saying so, or 0 has a meaning of its own.
            _ if reader.facts.has(&format!("0 <= {position}")) => None,
            1 => Some(format!("{array}[{position}]")),
            first => Some(format!("{array}[{position} - {}]", first - 1)),
        }
    }
}

/// Which element a subscript selects.
#[derive(PartialEq)]
enum Index<'a> {
    /// Any element, with this offset from the others: 1 for `a_{i+1}`.
    Any(i128),
    One(&'a str),
}

/// A term that stands alone, in the language of a spec. It is `None` if it is about one element, as `a_1` is.
pub fn spell(reader: &Reader, place: Place, term: &Term) -> Option<String> {
    let speller = Speller::new(reader, place, &[term], "");
    let is_value = |index: Name| !index.is_index() && reader.resolve(&index, place).is_some();
    let selects = speller.indexed.iter().any(|(name, _)| is_value(Name::plain(&name.subscript)));
    speller.term(term).filter(|_| !selects && speller.guard().is_some_and(|guard| guard.is_empty()))
}

impl<'a> Speller<'a> {
    pub fn new(reader: &'a Reader<'a>, place: Place<'a>, terms: &[&'a Term], ending: &'a str) -> Self {
        let is_indexed = |name: &Name, var: VarId| {
            let is_whole_name = reader.name(var).ends_with(&name.subscript) && reader.name(var).len() > name.base.len();
            !name.subscript.is_empty() && !is_whole_name && reader.is_repeated(var)
        };
        let names = terms.iter().flat_map(|term| term.names());
        let lookups = Vec::from_iter(names.clone().filter_map(|name| Lookup::of(reader, place, name)));
        let indexed = names
            .filter(|name| lookups.iter().all(|lookup| lookup.name != *name))
            .filter_map(|name| Some((name, reader.resolve(name, place)?)))
            .filter(|(name, var)| is_indexed(name, *var));
        Self { reader, place, indexed: indexed.collect(), lookups, ending }
    }

    fn index(&self, name: &'a Name, var: VarId) -> Index<'a> {
        let subscript = name.subscript.as_str();
        let starts_with_value = subscript.split(['+', '-']).next().is_some_and(|first| {
            let count = self.reader.resolve(&Name::plain(first), self.place);
            count.is_some_and(|count| self.reader.spec.scopes[self.reader.spec.vars[var].scope].count.mentions(count))
        });
        if starts_with_value || subscript.bytes().all(|byte| byte.is_ascii_digit()) {
            return Index::One(subscript);
        }
        Index::Any(subscript.find(['+', '-']).and_then(|sign| subscript[sign..].parse().ok()).unwrap_or(0))
    }

    /// The `if` that selects the element of `a_1 = 0`, or nothing if the comparison is about all elements. It is `None`
    /// if a spec cannot tell the elements apart, as in `a_{i,j} = a_{j,i}`.
    pub fn guard(&self) -> Option<String> {
        let of_others = self.indexed.iter().map(|(name, _)| name.subscript.as_str());
        let mut rows = of_others.chain(self.lookups.iter().map(|lookup| lookup.row));
        if self.lookups.first().is_some_and(|first| rows.any(|row| row != first.row)) {
            return None;
        }
        let Some(&(first, var)) = self.indexed.first() else { return Some(String::new()) };
        let letters = |name: &Name| String::from_iter(name.subscript.matches(char::is_alphabetic));
        let is_diagonal = |name: &Name| matches!(letters(name).as_bytes(), [row, column] if row == column);
        let is_crossed = |(name, own): &(&Name, VarId)| *own == var && letters(name) != letters(first);
        let is_lookup = |name: &Name| name.subscript.contains('_') && !self.is_declared(name);
        if self.indexed.iter().any(|indexed| is_crossed(indexed) || is_diagonal(indexed.0) || is_lookup(indexed.0)) {
            return None;
        }
        let index = self.index(first, var);
        let is_alike = |&(name, own): &(&'a Name, VarId)| match (self.index(name, own), &index) {
            (Index::Any(_), Index::Any(_)) => true,
            (own, first) => own == *first,
        };
        match index {
            _ if !self.indexed.iter().all(is_alike) => None,
            Index::Any(_) => Some(String::new()),
            Index::One(element) => Some(format!("if {} == {element}: ", self.position(var))),
        }
    }

    fn is_declared(&self, name: &Name) -> bool {
        self.reader.outline.values.iter().any(|value| value.written.as_ref() == Some(name))
    }

    /// The statement's index of an element.
    fn position(&self, var: VarId) -> String {
        let first_index = self.reader.value_of(var).map_or(1, |value| self.reader.outline.values[value].first_index);
        let index = format!("index({})", self.reader.name(var));
        match first_index - 1 {
            0 => index,
            ..0 => format!("{index} - {}", 1 - first_index),
            offset => format!("{index} + {offset}"),
        }
    }

    /// A string stands for itself only where it is compared for equality.
    pub fn term(&self, term: &'a Term) -> Option<String> {
        Some(match term {
            Term::Number(digits) => digits.clone(),
            Term::Quoted(text) => format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"")),
            Term::Name(name) => self.name(name)?,
            Term::List(list) => self.name(&list.name)?,
            Term::Negated(inner) => format!("-{}", self.operand(inner, 2)?),
            Term::Binary('^', base, exponent) => match (base.integer(), exponent.integer()) {
                (Some(10), Some(places @ -18..0)) => format!("1e{places}"),
                _ => format!("{}^{}", self.operand(base, 4)?, self.operand(exponent, 4)?),
            },
            Term::Binary(operator, left, right) => {
                let level = precedence(*operator);
                format!("{} {operator} {}", self.operand(left, level)?, self.operand(right, level + 1)?)
            }
            Term::Bars(inner) => self.magnitude(inner)?,
            Term::Call(function, arguments) => match (function.as_str(), &arguments[..]) {
                ("floor", [inner]) => self.term(inner)?,
                ("abs" | "len" | "length", [inner]) => self.magnitude(inner)?,
                ("min" | "max", _) => {
                    let arguments: Option<Vec<_>> = arguments.iter().map(|argument| self.term(argument)).collect();
                    format!("{function}({})", arguments?.join(", "))
                }
                _ => return None,
            },
            Term::Sum(inner) => format!("sum({})", self.term(inner)?),
            Term::Tuple(_) | Term::Dots => return None,
        })
    }

    fn magnitude(&self, inner: &'a Term) -> Option<String> {
        let text = self.term(inner)?;
        let name = text.strip_suffix(']').and_then(|lookup| lookup.split('[').next()).unwrap_or(&text);
        let is_text = self.reader.spec.find(name).is_some_and(|var| self.reader.spec.is_text(var));
        Some(format!("{}({text})", if is_text { "len" } else { "abs" }))
    }

    fn operand(&self, term: &'a Term, level: u8) -> Option<String> {
        let text = self.term(term)?;
        let own_level = match term {
            Term::Binary(operator, ..) => precedence(*operator),
            Term::Bars(_) | Term::Sum(_) => u8::MAX,
            _ if text.contains(" + ") || text.contains(" - ") => 1,
            _ if text.contains(" * ") || text.contains(" / ") => 2,
            _ => u8::MAX,
        };
        Some(if own_level < level { format!("({text})") } else { text })
    }

    fn name(&self, name: &'a Name) -> Option<String> {
        if let Some(lookup) = self.lookups.iter().find(|lookup| lookup.name == name) {
            return lookup.text(self.reader);
        }
        let Some(var) = self.reader.resolve(name, self.place) else { return self.unknown_name(name) };
        let own = self.reader.name(var);
        let offset = |name: &'a Name, var| if let Index::Any(offset) = self.index(name, var) { offset } else { 0 };
        let latest = self.indexed.iter().map(|&(name, var)| offset(name, var)).max().unwrap_or(0);
        match self.indexed.iter().find(|(indexed, _)| *indexed == name).map(|_| latest - offset(name, var)) {
            // The subscript of a single string selects a character, which a spec has no name for.
            None if self.reader.spec.is_text(var)
                && !name.subscript.is_empty()
                && !self.is_declared(name)
                && own == name.base =>
            {
                None
            }
            None | Some(0) => Some(own.into()),
            Some(1) => Some(format!("prev({own})")),
            Some(_) => None,
        }
    }

    /// A name that is no value may be an index, a member of a family, or a product such as `nm`.
    fn unknown_name(&self, name: &Name) -> Option<String> {
        if let Some(string) = self.reader.string_of_length(name) {
            return Some(format!("len({})", self.reader.name(string)));
        }
        let indexes = |(indexed, _): &&(&Name, VarId)| indexed.subscript == name.base;
        if let Some((_, var)) = self.indexed.iter().find(indexes).filter(|_| name.subscript.is_empty()) {
            return Some(self.position(*var));
        }
        if let Some(lookup) = self.lookups.iter().find(|lookup| lookup.row == name.base && name.subscript.is_empty()) {
            return Some(self.position(lookup.position));
        }
        let member = format!("{}{}", name.base, self.ending);
        if !self.ending.is_empty() && self.reader.spec.find(&member).is_some() {
            return Some(member);
        }
        let factor =
            |letter: char| Some(self.reader.name(self.reader.resolve(&Name::plain(&letter.to_string()), self.place)?));
        let factors: Option<Vec<_>> = name.base.chars().map(factor).collect();
        factors.filter(|factors| factors.len() > 1 && name.subscript.is_empty()).map(|factors| factors.join(" * "))
    }
}

fn precedence(operator: char) -> u8 {
    match operator {
        '+' | '-' => 1,
        '*' | '/' => 2,
        _ => 3,
    }
}
