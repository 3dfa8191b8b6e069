//! Divisors, and the solutions of linear congruences.

use super::range::Range;
use super::spec::is_prime;

/// Prime factors below this are found by trial division.
const TRIAL_LIMIT: i128 = 200;
/// Pollard's rho method multiplies so many differences before it takes one greatest common divisor.
const RHO_BATCH: usize = 32;

/// The numbers `first + k * step` for every integer `k`. The step is positive.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Residues {
    pub first: i128,
    pub step: i128,
}

impl Residues {
    pub const ALL: Self = Self { first: 0, step: 1 };

    /// Those at which a linear function is a multiple of `modulus`. `None` if there is none, or if a number overflows.
    pub fn where_divisible(self, modulus: i128, mut linear: impl FnMut(i128) -> Option<i128>) -> Option<Self> {
        let modulus = modulus.checked_abs().filter(|&modulus| modulus > 0)?;
        let offset = linear(self.first)?;
        let slope = linear(self.first.checked_add(self.step)?)?.checked_sub(offset)?.rem_euclid(modulus);
        let common = greatest_common_divisor(slope, modulus);
        if offset % common != 0 {
            return None;
        }
        let period = modulus / common;
        let missing = (offset / common).checked_neg()?.rem_euclid(period);
        let steps = missing.checked_mul(inverse(slope / common, period))?.rem_euclid(period);
        Some(Self {
            first: self.first.checked_add(steps.checked_mul(self.step)?)?,
            step: self.step.checked_mul(period)?,
        })
    }

    /// The one in `range` that is next to `wanted`, on the side of zero if there is one.
    pub fn next_to(self, wanted: i128, range: Range) -> Option<i128> {
        let wanted = range.clamp(wanted);
        let excess = wanted.checked_sub(self.first)?.rem_euclid(self.step);
        let below = wanted.checked_sub(excess)?;
        let above = if excess == 0 { below } else { below.checked_add(self.step)? };
        let choices = if wanted < 0 { [above, below] } else { [below, above] };
        choices.into_iter().find(|&value| range.contains(value))
    }
}

/// The divisors of the last number that was asked about. A whole array may have to divide one number.
#[derive(Default)]
pub struct LastDivisors {
    number: i128,
    divisors: Vec<i128>,
}

impl LastDivisors {
    /// The positive divisors of `number` that are in `range`, in order.
    pub fn of(&mut self, number: i128, range: Range) -> &[i128] {
        if self.number != number {
            *self = Self { number, divisors: divisors(number) };
        }
        let rest = &self.divisors[self.divisors.partition_point(|&divisor| divisor < range.lo)..];
        &rest[..rest.partition_point(|&divisor| divisor <= range.hi)]
    }
}

pub fn greatest_common_divisor(a: i128, b: i128) -> i128 {
    if b == 0 { a.abs() } else { greatest_common_divisor(b, a % b) }
}

/// The inverse of a number that is coprime to `modulus`, by the extended Euclidean algorithm. It may be negative.
pub fn inverse(number: i128, modulus: i128) -> i128 {
    let (mut remainders, mut factors) = ([modulus, number], [0, 1]);
    while remainders[1] != 0 {
        let quotient = remainders[0] / remainders[1];
        remainders = [remainders[1], remainders[0] % remainders[1]];
        factors = [factors[1], factors[0] - quotient * factors[1]];
    }
    factors[0]
}

/// The positive divisors of a number, in order. It is empty for 0, and for a magnitude of 2^64 or more.
fn divisors(number: i128) -> Vec<i128> {
    let Ok(magnitude @ 1..) = u64::try_from(number.unsigned_abs()) else { return Vec::new() };
    let mut divisors = vec![1];
    for copies in prime_factors(magnitude.into()).chunk_by(|a, b| a == b) {
        // Each copy of a prime multiplies the divisors that the copy before it has added.
        let without_prime = divisors.len();
        for at in 0..without_prime * copies.len() {
            divisors.push(divisors[at] * copies[0]);
        }
    }
    divisors.sort_unstable();
    divisors
}

fn prime_factors(mut number: i128) -> Vec<i128> {
    let mut primes = Vec::new();
    for trial in 2..TRIAL_LIMIT.min(number) {
        while number % trial == 0 {
            primes.push(trial);
            number /= trial;
        }
    }
    let mut unsplit = vec![number];
    while let Some(part) = unsplit.pop() {
        if is_prime(part) == Some(true) {
            primes.push(part);
        } else if part > 1 {
            let factor = (1..).find_map(|increment| rho(part as u128, increment)).unwrap_or(part);
            unsplit.extend([factor, part / factor]);
        }
    }
    primes.sort_unstable();
    primes
}

/// A proper factor of a composite number by Pollard's rho method, unless the sequence with this increment shows none.
fn rho(composite: u128, increment: u128) -> Option<i128> {
    let next = |value: u128| (value * value + increment) % composite;
    let (mut slow, mut fast) = (2, 2);
    loop {
        let mut product = 1;
        for _ in 0..RHO_BATCH {
            (slow, fast) = (next(slow), next(next(fast)));
            // A product of zero has all the factors, so the one before it may have only some.
            product = Some(product * slow.abs_diff(fast) % composite).filter(|&next| next != 0).unwrap_or(product);
            if slow == fast {
                break;
            }
        }
        match greatest_common_divisor(product as i128, composite as i128) {
            1 if slow == fast => return None,
            1 => {}
            factor => return Some(factor),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn divisors_agree_with_trial_division_and_with_known_large_numbers() {
        for number in (1..300).chain([211 * 211, 211 * 223, 720_720]) {
            assert_eq!(divisors(-number), Vec::from_iter((1..=number).filter(|divisor| number % divisor == 0)));
        }
        let (p, q) = (998_244_353, 1_000_000_007);
        assert_eq!([divisors(p * q), divisors(p * p)], [vec![1, p, q, p * q], vec![1, p, p * p]]);
        assert_eq!(
            [897_612_484_786_617_600, u64::MAX.into(), 0].map(|number| divisors(number).len()),
            [103_680, 128, 0]
        );
    }

    #[test]
    fn residues_are_exactly_the_solutions() {
        let cases = (-6..7).flat_map(|slope| (-6..7).flat_map(move |offset| (1..13).map(move |m| (slope, offset, m))));
        for (slope, offset, modulus) in cases {
            let found = Residues { first: 1, step: 3 }.where_divisible(modulus, |x| Some(slope * x + offset));
            for x in -40..40_i128 {
                let is_solution = x.rem_euclid(3) == 1 && (slope * x + offset) % modulus == 0;
                assert_eq!(found.and_then(|found| found.next_to(x, Range::point(x))).is_some(), is_solution);
            }
        }
    }
}
