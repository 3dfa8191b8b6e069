//! Finds two strings with the same polynomial hash.
//!
//! Each position of a string has a weight, a power of the base. Two strings collide if the differences of their letters,
//! times those weights, add up to zero. The search halves the positions again and again, and keeps for each part only
//! the sums that are nearest to zero. Joining two parts then cancels as many more bits as the lists are long.

use crate::inputs::choice::{PolynomialHash, Random};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// How many sums are kept for a part.
const MAX_SUMS: usize = 1 << 14;
/// A longer search takes seconds. This is enough for two letters and the largest moduli.
const MAX_POSITIONS: usize = 2048;
/// The weights of two hashes are the two digits of one number. This much room between them keeps their sums apart.
const DIGIT_GAP: u128 = 1 << 8;

/// Which end of a string has the highest power of the base.
#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    First,
    Last,
    /// The strings are each other's reverse, so they collide either way, and each looks like a palindrome.
    Both,
}

/// The differences between the letters of two colliding strings, of at most `room` letters. None exceeds `spread`.
pub fn differences(
    hashes: &[PolynomialHash],
    direction: Direction,
    spread: i8,
    room: usize,
    random: &mut Random,
) -> Option<Vec<i8>> {
    let most = if direction == Direction::Both { room / 2 } else { room }.min(MAX_POSITIONS);
    let doubling = std::iter::successors(Some(8), |count| Some(count * 2)).take_while(|&count| count < most);
    for count in doubling.chain([most]).filter(|&count| count > 0) {
        let weights: Vec<Vec<u128>> = hashes.iter().map(|&hash| weights(hash, direction, count, random)).collect();
        let part = Part::of(&combined(hashes, &weights)?, spread);
        if part.sums.first().is_none_or(|sum| sum.value != 0) {
            continue;
        }
        let mut found = Vec::new();
        part.write(1, &mut found);
        if direction == Direction::Both {
            found.extend(found.clone().into_iter().rev().map(|difference| -difference));
        }
        if hashes.iter().all(|&hash| collides(hash, direction, &found)) {
            return Some(found);
        }
    }
    None
}

fn modulus(hash: PolynomialHash) -> u128 {
    hash.modulus.map_or(1 << 64, u128::from)
}

fn collides(hash: PolynomialHash, direction: Direction, differences: &[i8]) -> bool {
    let modulus = modulus(hash);
    let append = |sum: u128, &difference: &i8| {
        (sum * u128::from(hash.base) + i128::from(difference).rem_euclid(modulus as i128) as u128) % modulus
    };
    0 == if direction == Direction::Last {
        differences.iter().rev().fold(0, append)
    } else {
        differences.iter().fold(0, append)
    }
}

/// The weights of the first `count` positions. A random factor changes no collision, and makes the first powers as
/// large as the others.
fn weights(hash: PolynomialHash, direction: Direction, count: usize, random: &mut Random) -> Vec<u128> {
    let modulus = modulus(hash);
    let factor = u128::from(random.bits() | 1) % modulus;
    let powers = std::iter::successors(Some(factor), |power| Some(power * u128::from(hash.base) % modulus));
    let powers: Vec<u128> = powers.take(2 * count).collect();
    let weight = |position: usize| match direction {
        Direction::First => powers[count - 1 - position],
        Direction::Last => powers[position],
        Direction::Both => (powers[position] + modulus - powers[2 * count - 1 - position]) % modulus,
    };
    (0..count).map(weight).collect()
}

/// One weight for each position, which has the weights of all the hashes as its digits. `None` if that is too large.
fn combined(hashes: &[PolynomialHash], weights: &[Vec<u128>]) -> Option<Vec<i128>> {
    let mut combined = weights[0].clone();
    for (&hash, own) in hashes.iter().zip(weights).skip(1) {
        for (weight, digit) in combined.iter_mut().zip(own) {
            *weight = weight.checked_mul(modulus(hash) * DIGIT_GAP)?.checked_add(*digit)?;
        }
    }
    combined.into_iter().map(|weight| i128::try_from(weight).ok().filter(|&weight| weight <= i128::MAX / 2)).collect()
}

/// Some neighbouring positions, and the least sums that differences there can give.
struct Part {
    /// In rising order, and none negative. The sum of no differences at all is not among them.
    sums: Vec<Sum>,
    /// `None` for a single position.
    halves: Option<Box<[Part; 2]>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Sum {
    value: i128,
    /// For each half, the number of one of its sums, from 1. It is negative for the negated sum, and 0 for none. A
    /// single position has its difference here.
    choices: [i32; 2],
}

impl Part {
    fn of(weights: &[i128], spread: i8) -> Self {
        if let [weight] = *weights {
            let sum = |difference: i8| {
                let value = weight.checked_mul(difference.into()).filter(|&value| value <= i128::MAX / 2)?;
                Some(Sum { value, choices: [difference.into(), 0] })
            };
            return Self { sums: (1..=spread).map_while(sum).collect(), halves: None };
        }
        let (left, right) = weights.split_at(weights.len() / 2);
        let halves = [left, right].map(|half| Self::of(half, spread));
        Self { sums: least_sums(&halves), halves: Some(Box::new(halves)) }
    }

    fn value(&self, choice: i32) -> Option<i128> {
        let Some(index) = (choice.unsigned_abs() as usize).checked_sub(1) else { return Some(0) };
        Some(self.sums.get(index)?.value * i128::from(choice.signum()))
    }

    /// Appends the differences that give one of its sums.
    fn write(&self, choice: i32, differences: &mut Vec<i8>) {
        let index = (choice.unsigned_abs() as usize).checked_sub(1);
        let choices = index.map_or([0, 0], |index| self.sums[index].choices.map(|own| own * choice.signum()));
        match &self.halves {
            Some(halves) => halves.iter().zip(choices).for_each(|(half, own)| half.write(own, differences)),
            None => differences.push(choices[0] as i8),
        }
    }
}

/// For each sum of the left half, walks both ways from the sum of the right half that cancels it best.
fn least_sums([left, right]: &[Part; 2]) -> Vec<Sum> {
    let entry = |own: i32, other: i32, step: i32| {
        let value = left.value(own)? + right.value(other)?;
        Some(Reverse((value.abs(), [own, other], step)))
    };
    let mut walks = BinaryHeap::from_iter(entry(0, 1, 1));
    for (own, sum) in (1..).zip(&left.sums) {
        let smaller = right.sums.partition_point(|other| other.value <= sum.value) as i32;
        walks.extend(entry(own, -smaller, 1).into_iter().chain(entry(own, -smaller - 1, -1)));
    }
    let mut sums: Vec<Sum> = Vec::new();
    while let Some(Reverse((value, [own, other], step))) = walks.pop().filter(|_| sums.len() < MAX_SUMS) {
        walks.extend(entry(own, other + step, step));
        if value <= i128::MAX / 2 && sums.last().is_none_or(|last| last.value < value) {
            sums.push(Sum { value, choices: [own, other].map(|choice| choice * step) });
        }
        // A sum of zero is a collision already, and more of them would only crowd the walks.
        if value == 0 {
            break;
        }
    }
    sums
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_strings_collide_under_the_usual_hashes() {
        let hash = |base, modulus| PolynomialHash { base, modulus };
        let (small, other) = (hash(131, Some(1_000_000_007)), hash(137, Some(998_244_353)));
        for (hashes, direction, spread, room) in [
            (vec![small], Direction::First, 25, 10),
            (vec![small], Direction::Last, 1, 40),
            (vec![hash(31, Some(1 << 32))], Direction::First, 25, 10),
            (vec![hash(256, None)], Direction::Last, 1, 20),
            (vec![hash(1_000_003, Some((1 << 61) - 1))], Direction::Both, 25, 128),
            (vec![small, other], Direction::Both, 1, 1000),
            (vec![small, hash(13331, None)], Direction::First, 25, 1000),
        ] {
            let found = differences(&hashes, direction, spread, room, &mut Random::keyed(1, 1));
            let found = found.unwrap_or_else(|| panic!("no collision for {hashes:?}"));
            assert!(found.len() <= room && found.iter().all(|difference| difference.abs() <= spread));
            let mut strings =
                [1, -1].map(|sign| Vec::from_iter(found.iter().map(|own| b'a' + (own * sign).max(0) as u8)));
            assert_ne!(strings[0], strings[1]);
            if direction == Direction::Last {
                strings.iter_mut().for_each(|string| string.reverse());
            }
            for own in hashes {
                let append = |sum: u128, &letter: &u8| (sum * u128::from(own.base) + u128::from(letter)) % modulus(own);
                assert_eq!(strings[0].iter().fold(0, append), strings[1].iter().fold(0, append), "{own:?}");
            }
        }
    }
}
