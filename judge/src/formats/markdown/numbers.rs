//! Shows a large round constant as a power of ten, or with digit groups, because zeros are hard to count.
//!
//! Only the page's HTML changes. The text keeps the digits, for the export and for the checks of samples.

use super::{Document, escaped};
use regex::{Captures, regex};
use std::collections::HashSet;
use std::ops::Range;

/// 10000 is the smallest number that is shown as a power.
const MIN_ZEROS: usize = 4;
const DIGIT_SEPARATOR: &str = "\u{202f}";

/// A number as a factor and a power of ten.
pub struct Power {
    /// This is `None` for 1.
    factor: Option<String>,
    exponent: String,
}

/// What stands next to a number, as far as that could change the meaning of a power.
#[derive(Clone, Copy)]
struct Neighbours {
    /// As in `n / 200000`, which is not `n / 2 · 10^5`.
    is_divisor: bool,
    /// It has an exponent, an index, a factorial or a footnote of its own.
    has_suffix: bool,
}

impl Power {
    /// Reads `1e-06` or `2.5E9`.
    pub fn of_scientific(number: &str) -> Option<Self> {
        let (_, [factor, sign, digits]) = regex!(r"\A([0-9.]+)[eE]\+?(-?)0*([0-9]+)\z").captures(number)?.extract();
        let factor = (!["1", "1.0"].contains(&factor)).then(|| factor.to_owned());
        Some(Self { factor, exponent: format!("{sign}{digits}") })
    }

    /// Reads one digit and its zeros. 250000 is left out, because languages differ in how they write 2.5.
    fn of_round(number: &str) -> Option<Self> {
        let (_, [digit, zeros]) = regex!(r"\A([1-9])(0+)\z").captures(number)?.extract();
        let factor = (digit != "1").then(|| digit.to_owned());
        (zeros.len() >= MIN_ZEROS).then(|| Self { factor, exponent: zeros.len().to_string() })
    }

    pub fn tex(&self) -> String {
        let factor = self.factor.as_ref().map(|factor| format!("{factor} \\cdot ")).unwrap_or_default();
        format!("{factor}10^{{{}}}", self.exponent)
    }

    fn mathml(&self) -> String {
        let exponent = match self.exponent.strip_prefix('-') {
            Some(digits) => format!("<mrow><mo>−</mo><mn>{digits}</mn></mrow>"),
            None => format!("<mn>{}</mn>", self.exponent),
        };
        let power = format!("<msup><mn>10</mn>{exponent}</msup>");
        match &self.factor {
            Some(factor) => format!("<mrow><mn>{factor}</mn><mo>⋅</mo>{power}</mrow>"),
            None => power,
        }
    }
}

impl Document<'_> {
    /// Rewrites the MathML of the formula at `place`.
    pub(super) fn formula_with_short_numbers(&self, mathml: &str, place: &Range<usize>) -> String {
        let constants: HashSet<_> = self.constants_in(place).iter().map(|it| &self.text[it.clone()]).collect();
        let shortened = |found: &Captures| {
            let (number, element) = (&found[1], found.get_match());
            if !constants.contains(number) {
                return found[0].to_owned();
            }
            let neighbours = Neighbours::in_mathml(&mathml[..element.start()], &mathml[element.end()..]);
            as_power(number, neighbours).unwrap_or_else(|| format!("<mn>{}</mn>", with_digit_groups(number)))
        };
        regex!(r"<mn>([0-9]+000)</mn>").replace_all(mathml, shortened).into_owned()
    }

    /// Escapes `prose`, which Markdown has made of the text at `place`.
    pub(super) fn prose_with_short_numbers(&self, prose: &str, place: &Range<usize>) -> String {
        let numbers = regex!(r"(?-u:\b)[0-9][0-9.]*(?:000|[eE][-+]?[0-9]+)(?-u:\b)");
        let constants = self.constants_in(place);
        let (mut html, mut done) = (String::new(), 0);
        // Markdown's escapes shift the offsets, but they leave the numbers in their order.
        for (shown, written) in numbers.find_iter(prose).zip(numbers.find_iter(&self.text[place.clone()])) {
            let (number, start, end) = (shown.as_str(), place.start + written.start(), place.start + written.end());
            let is_constant = constants.binary_search_by_key(&(start, end), |it| (it.start, it.end)).is_ok();
            let has_decimals = regex!(r"\A\.[0-9]").is_match(&self.text[end..]);
            if !is_constant || has_decimals || number != written.as_str() {
                continue;
            }
            html += &escaped(&prose[done..shown.start()]);
            html += &match as_power(number, Neighbours::in_prose(&self.text[..start], &self.text[end..])) {
                Some(mathml) => format!("<math>{mathml}</math>"),
                None => with_digit_groups(number),
            };
            done = shown.end();
        }
        html + &escaped(&prose[done..])
    }

    fn constants_in(&self, place: &Range<usize>) -> &[Range<usize>] {
        let later = &self.constant_places[self.constant_places.partition_point(|it| it.start < place.start)..];
        &later[..later.partition_point(|it| it.end <= place.end)]
    }
}

impl Neighbours {
    fn in_mathml(before: &str, after: &str) -> Self {
        Self {
            is_divisor: regex!(r"(?:[/÷%]|mod)(?:<[^<>]*>)+\z").is_match(before),
            has_suffix: regex!(r"<msu(?:p|b|bsup)>(?:<mrow[^>]*>)*\z").is_match(before)
                || regex!(r"\A(?:</mrow>)*<mo[^>]*>!").is_match(after),
        }
    }

    fn in_prose(before: &str, after: &str) -> Self {
        let before = before.trim_end_matches(' ');
        Self {
            is_divisor: ["/", "÷", "%", "^", " mod"].iter().any(|operator| before.ends_with(operator)),
            has_suffix: ["^", "[^", "<sup>", "<sub>", "²", "³"].iter().any(|suffix| after.starts_with(suffix)),
        }
    }
}

/// The MathML of a number as a power, unless it is none or would be misread as one.
fn as_power(number: &str, neighbours: Neighbours) -> Option<String> {
    let power = Power::of_round(number).or_else(|| Power::of_scientific(number))?;
    let is_ambiguous = neighbours.has_suffix || (neighbours.is_divisor && power.factor.is_some());
    (!is_ambiguous).then(|| power.mathml())
}

/// 250000 becomes 250 000. Anything but a round integer of five digits or more stays as it is.
fn with_digit_groups(number: &str) -> String {
    if !regex!(r"\A[1-9][0-9]+000\z").is_match(number) {
        return number.to_owned();
    }
    Vec::from_iter(number.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy)).join(DIGIT_SEPARATOR)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn a_power_has_the_value_of_its_number(number in r"[1-9]0{4,30}|[1-9](\.[0-9]{1,2})?[eE][-+]?[0-9]{1,2}") {
            let power = Power::of_round(&number).or_else(|| Power::of_scientific(&number)).unwrap();
            let shown = format!("{}e{}", power.factor.as_deref().unwrap_or("1"), power.exponent);
            prop_assert_eq!(shown.parse::<f64>().unwrap(), number.parse::<f64>().unwrap());
        }

        #[test]
        fn digit_groups_are_counted_from_the_right(number in "[1-9][0-9]{1,20}000") {
            let grouped = with_digit_groups(&number);
            let groups: Vec<_> = grouped.split(DIGIT_SEPARATOR).collect();
            prop_assert!((1..=3).contains(&groups[0].len()) && groups[1..].iter().all(|group| group.len() == 3));
            prop_assert_eq!(groups.concat(), number);
        }
    }
}
