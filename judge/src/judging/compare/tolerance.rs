//! Decides whether two decimal numbers are within a tolerance. Rounding never changes the result.

use super::token::number;
use crate::model::Comparison;

/// Whether both tokens are numbers, and one of the rule's tolerances allows their difference.
pub fn allows(rule: &Comparison, expected: &[u8], got: &[u8]) -> bool {
    if rule.abs_tolerance.is_none() && rule.rel_tolerance.is_none() {
        return false;
    }
    let (Some(expected_value), Some(got_value)) = (number(expected), number(got)) else { return false };
    let within_absolute = |tolerance: f64| {
        estimate(expected_value, got_value, tolerance, 1.0).or_else(|| {
            let (expected, got) = (Decimal::parse(expected)?, Decimal::parse(got)?);
            Some(are_within(&expected, &got, &Decimal::one().magnitude_times(tolerance)?))
        })
    };
    let within_relative = |tolerance: f64| {
        estimate(expected_value, got_value, tolerance, expected_value.abs()).or_else(|| {
            let (expected, got) = (Decimal::parse(expected)?, Decimal::parse(got)?);
            Some(are_within(&expected, &got, &expected.magnitude_times(tolerance)?))
        })
    };
    rule.abs_tolerance.and_then(within_absolute) == Some(true)
        || rule.rel_tolerance.and_then(within_relative) == Some(true)
}

/// Whether the numbers are at most `tolerance * scale` apart. `None` if floats are too coarse to tell.
fn estimate(expected: f64, got: f64, tolerance: f64, scale: f64) -> Option<bool> {
    let (distance, allowed) = ((expected - got).abs(), tolerance * scale);
    // The first term bounds the rounding of every step, and the second that of numbers too small for a float.
    let rounding = 4.0 * f64::EPSILON * (expected.abs() + got.abs() + allowed.abs());
    let doubt = rounding + f64::MIN_POSITIVE * (1.0 + tolerance.abs() + scale);
    // After an overflow the doubt is infinite, so this is false.
    ((distance - allowed).abs() > doubt).then_some(distance < allowed)
}

fn are_within(a: &Decimal, b: &Decimal, allowed: &Decimal) -> bool {
    is_sum_at_least_zero([(1, allowed), (1, a), (-1, b)]) && is_sum_at_least_zero([(1, allowed), (-1, a), (1, b)])
}

/// Adds the terms, each times its factor of 1 or -1, from the highest digit down until the sign is certain.
/// The time depends on the number of digits and not on the exponents, so `1e-999999999` costs no more than `1`.
fn is_sum_at_least_zero(terms: [(i32, &Decimal); 3]) -> bool {
    let highest_place_below = |limit: i128| {
        let with_digits_left = terms.iter().filter(|(_, term)| term.exponent < limit);
        with_digits_left.map(|(_, term)| term.highest_place().min(limit - 1)).max()
    };
    let (mut sum, mut place) = (0_i32, i128::MAX);
    // All lower digits of a term are together worth less than 1 in the current place.
    while sum.abs() < terms.len() as i32 {
        place = match highest_place_below(place) {
            None => break,
            Some(next) if sum == 0 => next,
            Some(_) => place - 1,
        };
        sum *= 10;
        for (factor, term) in terms {
            sum += factor * term.sign * term.digit_at(place);
        }
    }
    sum >= 0
}

/// The number `sign * digits * 10^exponent`.
struct Decimal {
    sign: i32,
    /// The lowest comes first.
    digits: Vec<u8>,
    exponent: i128,
}

impl Decimal {
    fn one() -> Self {
        Self { sign: 1, digits: vec![1], exponent: 0 }
    }

    /// Reads a token that is known to be a number. `None` if its exponent does not fit in 64 bits.
    fn parse(token: &[u8]) -> Option<Self> {
        let (mantissa, exponent) = match token.iter().position(|byte| byte.eq_ignore_ascii_case(&b'e')) {
            Some(at) => (&token[..at], str::from_utf8(&token[at + 1..]).ok()?.parse::<i64>().ok()?),
            None => (token, 0),
        };
        let decimals = mantissa.iter().rev().position(|&byte| byte == b'.').unwrap_or(0);
        let mut digits = Vec::with_capacity(mantissa.len());
        digits.extend(mantissa.iter().rev().filter(|byte| byte.is_ascii_digit()).map(|digit| digit - b'0'));
        let sign = if mantissa.starts_with(b"-") { -1 } else { 1 };
        Some(Self { sign, digits, exponent: i128::from(exponent) - decimals as i128 })
    }

    /// The tolerance counts as the shortest decimal that gives this float, which is how the user wrote it.
    fn magnitude_times(&self, tolerance: f64) -> Option<Self> {
        let tolerance = Self::parse(format!("{tolerance:e}").as_bytes())?;
        // That form has at most 17 digits, so no step below overflows.
        let factor = tolerance.digits.iter().rev().fold(0, |value, &digit| value * 10 + u64::from(digit));
        let (mut digits, mut carry) = (Vec::with_capacity(self.digits.len() + tolerance.digits.len()), 0);
        for &digit in self.digits.iter().chain(std::iter::repeat_n(&0, tolerance.digits.len())) {
            carry += u64::from(digit) * factor;
            digits.push((carry % 10) as u8);
            carry /= 10;
        }
        Some(Self { sign: tolerance.sign, digits, exponent: self.exponent + tolerance.exponent })
    }

    fn highest_place(&self) -> i128 {
        self.exponent + self.digits.len() as i128 - 1
    }

    /// The digit that stands for `10^place`.
    fn digit_at(&self, place: i128) -> i32 {
        let index = usize::try_from(place - self.exponent).ok();
        index.and_then(|index| self.digits.get(index)).map_or(0, |&digit| digit.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    fn absolute(tolerance: f64, expected: &str, got: &str) -> bool {
        let rule = Comparison { abs_tolerance: Some(tolerance), ..Comparison::default() };
        allows(&rule, expected.as_bytes(), got.as_bytes())
    }

    fn relative(tolerance: f64, expected: &str, got: &str) -> bool {
        let rule = Comparison { rel_tolerance: Some(tolerance), ..Comparison::default() };
        allows(&rule, expected.as_bytes(), got.as_bytes())
    }

    #[test]
    fn numbers_beyond_the_reach_of_floats_are_exact() {
        let large = "9".repeat(60);
        assert!(absolute(0.5, &format!("{large}.25"), &format!("{large}.75")));
        assert!(!absolute(0.5, &format!("{large}1"), &format!("{large}2")));
        assert!(absolute(0.1, "0.1", "1e-999999999999") && !absolute(0.1, "0.1", "-1e-999999999999"));
        assert!(relative(0.5, "2e-999", "3E-999") && !relative(0.5, "2e-999", "3.01e-999"));
        assert!(!relative(0.5, "0", "1e-999") && !relative(0.5, "1.7e308", "-1.7e308"));
        assert!(absolute(0.0, "-0", "+.0e7") && absolute(0.0, "1200", "1.2e+3") && absolute(0.0, "5.", "005"));
        assert!(!absolute(0.0, "0.1", "0.10000000000000000001"));
    }

    proptest! {
        #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        /// All values count units of 10^-20, so that integers give the right result.
        #[test]
        fn the_edge_is_where_integer_arithmetic_puts_it(
            millionths in -1_000_000_000_000..1_000_000_000_000_i128,
            tolerance_in_millionths in 0..1_000_000_i128,
            direction in prop::sample::select(&[-1, 1][..]),
            excess in prop_oneof![-2..=2_i128, -1_000_000_000_000..1_000_000_000_000_i128],
            is_relative: bool,
        ) {
            let expected = millionths * 10_i128.pow(14);
            let scale = if is_relative { millionths.abs() } else { 1_000_000 };
            let allowed = tolerance_in_millionths * scale * 10_i128.pow(8);
            let got = expected + direction * (allowed + excess);
            let tolerance = format!("{tolerance_in_millionths}e-6").parse().unwrap();
            let check = if is_relative { relative } else { absolute };
            let passes = check(tolerance, &format!("{millionths}e-6"), &format!("{got}e-20"));
            prop_assert_eq!(passes, (got - expected).abs() <= allowed);
        }
    }
}
