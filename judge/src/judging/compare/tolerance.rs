//! Decides whether two decimal numbers are within a tolerance. Rounding never changes the result.

use super::token::{is_integer, number};
use crate::model::Comparison;

/// Whether both tokens are numbers, and one of the rule's tolerances allows their difference.
pub fn allows(rule: &Comparison, expected: &[u8], got: &[u8]) -> bool {
    if !rule.has_tolerance() {
        return false;
    }
    if rule.exact_integers && is_integer(expected) && is_integer(got) {
        // Equal values still pass, so that rounding a small negative number to `-0` does no harm.
        let by_value = Comparison { abs_tolerance: Some(0.0), ..Comparison::default() };
        return allows(&by_value, expected, got);
    }
    let (Some(expected_value), Some(got_value)) = (number(expected), number(got)) else { return false };
    let is_within = |tolerance: f64, is_relative: bool| {
        let scale = if is_relative { expected_value.abs() } else { 1.0 };
        estimate(expected_value, got_value, tolerance, scale).or_else(|| {
            // The shortest decimal that gives this float is how the user wrote the tolerance.
            let tolerance = Short::parse(format!("{tolerance:e}").as_bytes())?;
            in_integers(expected, got, tolerance, is_relative)
                .or_else(|| in_digits(expected, got, tolerance, is_relative))
        })
    };
    rule.abs_tolerance.is_some_and(|tolerance| is_within(tolerance, false) == Some(true))
        || rule.rel_tolerance.is_some_and(|tolerance| is_within(tolerance, true) == Some(true))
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

/// The fast way for the usual numbers. `None` if a step would overflow.
fn in_integers(expected: &[u8], got: &[u8], tolerance: Short, is_relative: bool) -> Option<bool> {
    let (expected, got) = (Short::parse(expected)?, Short::parse(got)?);
    let allowed = match is_relative {
        true => {
            Short { units: tolerance.units * expected.units.abs(), exponent: tolerance.exponent + expected.exponent }
        }
        false => tolerance,
    };
    let unit = expected.exponent.min(got.exponent).min(allowed.exponent);
    let in_units = |number: Short| number.units.checked_mul(10_i128.checked_pow(number.exponent.abs_diff(unit))?);
    Some(in_units(expected)?.checked_sub(in_units(got)?)?.checked_abs()? <= in_units(allowed)?)
}

/// The way for numbers of any length.
fn in_digits(expected: &[u8], got: &[u8], tolerance: Short, is_relative: bool) -> Option<bool> {
    let scale = Decimal::parse(if is_relative { expected } else { b"1" })?;
    let (a, b, allowed) = (&Decimal::parse(expected)?, &Decimal::parse(got)?, &scale.magnitude_times(tolerance));
    Some(is_sum_at_least_zero([(1, allowed), (1, a), (-1, b)]) && is_sum_at_least_zero([(1, allowed), (-1, a), (1, b)]))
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

/// The number `units * 10^exponent`, where `units` fits in 63 bits when it is read.
#[derive(Clone, Copy)]
struct Short {
    units: i128,
    exponent: i32,
}

impl Short {
    /// The most digits that `units` has when it is read.
    const MAX_DIGITS: usize = 19;

    /// Reads a token that is known to be a number. `None` if it is too long.
    fn parse(token: &[u8]) -> Option<Self> {
        let (mut units, mut exponent, mut is_fraction) = (0_i64, 0, false);
        for (at, &byte) in token.iter().enumerate() {
            match byte {
                b'0'..=b'9' => {
                    units = units.checked_mul(10)?.checked_add(i64::from(byte - b'0'))?;
                    exponent -= i32::from(is_fraction);
                }
                b'.' => is_fraction = true,
                b'e' | b'E' => {
                    exponent += i32::from(str::from_utf8(&token[at + 1..]).ok()?.parse::<i16>().ok()?);
                    break;
                }
                _ => {}
            }
        }
        Some(Self { units: i128::from(if token.starts_with(b"-") { -units } else { units }), exponent })
    }
}

/// The number `sign * digits * 10^exponent`.
struct Decimal {
    sign: i32,
    /// The lowest comes first.
    digits: Vec<u8>,
    exponent: i128,
}

impl Decimal {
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

    fn magnitude_times(&self, factor: Short) -> Self {
        let (mut digits, mut carry) = (Vec::new(), 0);
        for &digit in self.digits.iter().chain(&[0; Short::MAX_DIGITS]) {
            carry += i128::from(digit) * factor.units.abs();
            digits.push((carry % 10) as u8);
            carry /= 10;
        }
        Self { sign: factor.units.signum() as i32, digits, exponent: self.exponent + i128::from(factor.exponent) }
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
            excess in prop_oneof![-2..=2_i128, (-2..=2_i128).prop_map(|it| it * 100_000_000), -1_000_000_000_000..1_000_000_000_000_i128],
            is_relative: bool,
            is_long: bool,
        ) {
            let expected = millionths * 10_i128.pow(14);
            let scale = if is_relative { millionths.abs() } else { 1_000_000 };
            let allowed = tolerance_in_millionths * scale * 10_i128.pow(8);
            let got = expected + direction * (allowed + excess);
            let tolerance = format!("{tolerance_in_millionths}e-6").parse().unwrap();
            let check = if is_relative { relative } else { absolute };
            let zeros = got.to_string().len() - got.to_string().trim_end_matches('0').len();
            let dropped = if is_long || got == 0 { 0 } else { zeros as i32 };
            let written = format!("{}e{}", got / 10_i128.pow(dropped as u32), dropped - 20);
            let passes = check(tolerance, &format!("{millionths}e-6"), &written);
            prop_assert_eq!(passes, (got - expected).abs() <= allowed);
        }
    }
}
