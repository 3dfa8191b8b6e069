//! Which attacks a search tries. Those that need a base, a modulus or the size of a table get them from the constants
//! of the solutions.

use super::roles::Roles;
use super::tables::libstdcxx_buckets;
use super::{Attack, variants};
use crate::inputs::choice::{PLAIN_ATTACKS, PolynomialHash};
use crate::inputs::hints::Hints;
use crate::inputs::spec::is_prime;

/// How many of a source's constants are tried as bases, as moduli and as the sizes of tables.
const MAX_BASES: usize = 5;
const MAX_MODULI: usize = 3;
const MAX_TABLES: usize = 3;
/// How many hashes, or pairs of them, are tried for one source.
const MAX_HASHES: usize = 40;
/// A smaller modulus has collisions in any large input.
const MIN_MODULUS: u64 = 100_000;
/// Java's own `String.hashCode`.
const JAVA_STRINGS: PolynomialHash = PolynomialHash { base: 31, modulus: Some(1 << 32) };
/// Multiples of this collide in every table whose size is a power of two, such as `gp_hash_table`.
const POWER_OF_TWO: u64 = 1 << 16;

/// The attacks that fit a spec, the likeliest first.
pub fn worth_trying(roles: &Roles, hints: &Hints) -> Vec<Attack> {
    let has_strings = roles.sequences.iter().any(|sequence| sequence.is_text);
    let mut ranked = Vec::new();
    for constants in &hints.by_source {
        ranked.extend(collisions(constants, has_strings).into_iter().enumerate());
        ranked.extend(table_sizes(constants).map(Attack::Multiples).enumerate());
    }
    ranked.sort_by_key(|&(rank, _)| rank);

    let mut attacks = Vec::from_iter(PLAIN_ATTACKS.map(|(_, attack)| attack));
    attacks.push(Attack::Multiples(POWER_OF_TWO));
    attacks.extend(has_strings.then_some(Attack::Collision(JAVA_STRINGS, None)));
    for (_, attack) in ranked {
        if !attacks.contains(&attack) {
            attacks.push(attack);
        }
    }
    attacks.retain(|&attack| attack != Attack::OneTest && variants(attack, roles) > 0);
    attacks
}

fn is_a_prime(number: u64) -> bool {
    is_prime(number.into()) == Some(true)
}

/// The hashes that these constants may belong to, alone and in pairs. Few solutions hash an array, so for one the base
/// must look like a base.
fn collisions(constants: &[u64], has_strings: bool) -> Vec<Attack> {
    let moduli = constants.iter().rev().copied().filter(|&number| number >= MIN_MODULUS && is_a_prime(number));
    let moduli: Vec<u64> = moduli.take(MAX_MODULI).collect();
    // A base is usually a prime above the number of letters. Round numbers are the sizes of arrays.
    let is_usual = |base: u64| base > 26 && is_a_prime(base);
    let is_possible =
        |base: u64| has_strings && base >= 10 && (base <= 256 || !base.is_multiple_of(5) && !base.is_power_of_two());
    let mut bases: Vec<u64> = constants.iter().copied().filter(|&base| is_usual(base) || is_possible(base)).collect();
    bases.retain(|base| moduli.first() != Some(base));
    bases.sort_by_key(|&base| (!is_usual(base), base));
    bases.truncate(MAX_BASES);

    let mut hashes = Vec::new();
    for (modulus_rank, modulus) in moduli.iter().copied().map(Some).chain([None]).enumerate() {
        let fitting = bases.iter().enumerate().filter(|&(_, &base)| modulus.is_none_or(|modulus| base < modulus));
        hashes.extend(fitting.map(|(base_rank, &base)| (modulus_rank + base_rank, PolynomialHash { base, modulus })));
    }
    let mut ranked: Vec<_> = hashes.iter().map(|&(rank, hash)| (2 * rank, Attack::Collision(hash, None))).collect();
    for (index, &(rank, first)) in hashes.iter().enumerate().filter(|(_, (_, hash))| hash.modulus.is_some()) {
        for &(other_rank, second) in &hashes[index + 1..] {
            let shares_modulus = usize::from(first.modulus == second.modulus);
            ranked.push((rank + other_rank + shares_modulus, Attack::Collision(first, Some(second))));
        }
    }
    ranked.sort_by_key(|&(rank, _)| rank);
    ranked.into_iter().map(|(_, attack)| attack).take(MAX_HASHES).collect()
}

/// A prime may be the size of the solution's own table, and any other constant what it reserves in one of libstdc++.
fn table_sizes(constants: &[u64]) -> impl Iterator<Item = u64> {
    let plausible = constants.iter().rev().copied().filter(|number| (10_000..5_000_000).contains(number));
    let buckets =
        |size: u64| if is_a_prime(size) { Some(size) } else { libstdcxx_buckets(size.into())?.try_into().ok() };
    plausible.filter_map(buckets).take(MAX_TABLES)
}
