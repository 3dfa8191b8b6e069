//! Chooses a small set of cases that together reject every mutant.

use std::cmp::Reverse;

/// `assigned[mutant]` is a case known to reject that mutant. Reassigns mutants until no case in use can be replaced by
/// others that are no larger. A larger case would also work, but would hide the simple form of the bug.
///
/// Running every mutant on every case would cost more than the search did. So the cases are tried one at a time,
/// largest first and then least used first. A case is dropped if `first_rejecting(mutant, other cases)` finds another
/// case for each of its mutants.
pub fn reassign<E>(
    assigned: &mut [usize],
    sizes: &[usize],
    mut first_rejecting: impl FnMut(usize, &[usize]) -> Result<Option<usize>, E>,
) -> Result<(), E> {
    let mutants_of =
        |assigned: &[usize], case| (0..assigned.len()).filter(|&at| assigned[at] == case).collect::<Vec<_>>();
    let mut kept: Vec<usize> = (0..sizes.len()).filter(|case| assigned.contains(case)).collect();
    kept.sort_by_cached_key(|&case| (Reverse(sizes[case]), mutants_of(assigned, case).len()));
    for case in kept.clone() {
        let fits = |&other: &usize| other != case && sizes[other] <= sizes[case];
        let others: Vec<usize> = kept.iter().rev().copied().filter(fits).collect();
        let mutants = mutants_of(assigned, case);
        let replacements = mutants.iter().map(|&mutant| first_rejecting(mutant, &others));
        if let Some(replacements) = replacements.collect::<Result<Option<Vec<_>>, E>>()? {
            mutants.into_iter().zip(replacements).for_each(|(mutant, replacement)| assigned[mutant] = replacement);
            kept.retain(|&other| other != case);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    #[test]
    fn a_small_case_is_not_replaced_by_a_large_one() {
        // Case 0 rejects only mutant 0; the other cases reject all mutants.
        let first = |mutant, cases: &[usize]| Ok::<_, ()>(cases.iter().copied().find(|&case| case > 0 || mutant == 0));
        let mut assigned = [0, 1, 2];
        reassign(&mut assigned, &[5, 50, 20], first).unwrap();
        assert_eq!(assigned, [0, 2, 2]);
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        /// Each mutant is the bit set of the cases that reject it.
        #[test]
        fn every_mutant_stays_rejected_and_no_case_is_redundant(mutants in prop::collection::vec(1u8.., 0..20)) {
            let rejects = |mutant: usize, case: usize| mutants[mutant] >> case & 1 == 1;
            let mut assigned: Vec<usize> = mutants.iter().map(|cases| cases.trailing_zeros() as usize).collect();
            let first = |mutant, cases: &[usize]| Ok::<_, ()>(cases.iter().copied().find(|&case| rejects(mutant, case)));
            reassign(&mut assigned, &[1; 8], first).unwrap();
            prop_assert!(assigned.iter().enumerate().all(|(mutant, &case)| rejects(mutant, case)));
            let used = assigned.iter().fold(0u8, |set, case| set | 1 << case);
            prop_assert!(assigned.iter().all(|case| mutants.iter().any(|cases| cases & used == 1 << case)));
        }
    }
}
