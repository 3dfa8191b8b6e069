//! The forms that a string or a decimal number can have in a draft.

use super::claim::Term;
use crate::inputs::spec::{ByteSet, Kind, Spec, literal};

/// More different words than this are not the keywords of a format.
pub const MAX_KEYWORDS: usize = 4;

#[derive(Clone, PartialEq)]
pub enum Form {
    Any,
    Decimal {
        min_places: u32,
        places: u32,
    },
    /// An integer that is too long for a number of a spec.
    BigInteger {
        is_signed: bool,
        allows_zero: bool,
    },
    Words(Vec<String>),
    /// Each position has its own characters, as in `12:30` or `A7`.
    Code(Vec<ByteSet>),
    Letters(ByteSet, Length),
    /// A pattern of the statement or the user.
    Stated(String),
}

#[derive(Clone, PartialEq)]
pub enum Length {
    Any,
    NotZero,
    Exactly(Term),
}

impl Form {
    /// The whole `is` line.
    pub fn text(&self, name: &str, spec: &Spec) -> String {
        let form = match self {
            Self::Any if spec.find(name).is_some_and(|var| spec.vars[var].kind == Kind::Text { has_spaces: true }) => {
                "[ -~]*".into()
            }
            Self::Any => "any()".into(),
            Self::Stated(pattern) => pattern.clone(),
            Self::Decimal { min_places: 0, places } => format!("real({places})"),
            Self::Decimal { min_places, places } => format!("real({min_places}, {places})"),
            Self::BigInteger { is_signed, allows_zero } => {
                format!("{}[1-9][0-9]*{}", if *is_signed { "-?" } else { "" }, if *allows_zero { "|0" } else { "" })
            }
            Self::Words(words) => Vec::from_iter(words.iter().map(|word| literal(word))).join("|"),
            Self::Code(positions) => positions.iter().copied().map(ByteSet::class).collect(),
            Self::Letters(letters, Length::Any) => letters.class() + "*",
            Self::Letters(letters, Length::NotZero) => letters.class() + "+",
            Self::Letters(letters, Length::Exactly(Term::Constant(1))) => letters.class(),
            Self::Letters(letters, Length::Exactly(length)) => format!("{}{{{}}}", letters.class(), length.text(spec)),
        };
        format!("{name} is {form}")
    }

    /// A string of another form, in words that finish "check that the statement allows ...".
    pub fn question(&self, name: &str, spec: &Spec) -> String {
        match self {
            Self::Words(words) if words.len() <= MAX_KEYWORDS => format!("{name} other than {}", words.join(" or ")),
            Self::Words(_) => format!("this {name}, which no sample has"),
            Self::Letters(letters, Length::Any | Length::NotZero) => {
                format!("characters in {name} other than {}", letters.class())
            }
            _ => format!("this {name} (in the samples, {})", self.text(name, spec)),
        }
    }
}

/// The lower-case letters, the capitals or the digits, or else only the character itself.
pub fn family(character: u8) -> ByteSet {
    match character {
        b'a'..=b'z' => ByteSet::of(b'a'..=b'z'),
        b'A'..=b'Z' => ByteSet::of(b'A'..=b'Z'),
        b'0'..=b'9' => ByteSet::of(b'0'..=b'9'),
        _ => ByteSet::of([character]),
    }
}
