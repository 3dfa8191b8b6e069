//! Orders of distinct values that make a quicksort or an unbalanced tree take quadratic time. Each is a list of ranks.
//!
//! A pivot at either end needs only the shapes `sorted` and `equal`.

/// How a quicksort chooses its pivot, and where it moves it before it partitions. The move decides which value is in
/// the middle in the next round.
#[derive(Clone, Copy)]
pub enum Pivot {
    /// The middle value, which stays where it is or goes to the end.
    Middle,
    /// The median of the first, middle and last values, which stays where it is or goes to the front.
    Median,
    MedianMovedToEnd,
    MiddleMovedToFront,
    /// As in Sedgewick's quicksort, which keeps the greatest of the three at the end.
    MedianMovedBeforeEnd,
}

pub const PIVOTS: [Pivot; 5] =
    [Pivot::Middle, Pivot::Median, Pivot::MedianMovedToEnd, Pivot::MiddleMovedToFront, Pivot::MedianMovedBeforeEnd];

/// Follows the sort, and gives each pivot the most extreme rank that is left. Such a partition moves only a few
/// values, so this takes linear time. The middle of an even number of values is the later one if it `rounds_up`.
pub fn killer(pivot: Pivot, rounds_up: bool, count: usize) -> Vec<usize> {
    // `items` has the original position of each value, in the order that the sort has reached.
    let mut items: Vec<usize> = (0..count).collect();
    let (mut first, mut last) = (0, count.saturating_sub(1));
    while last - first >= 3 {
        let middle = (first + last + usize::from(rounds_up)) / 2;
        match pivot {
            Pivot::Middle => {
                items.swap(middle, last);
                last -= 1;
            }
            Pivot::MiddleMovedToFront => {
                items.swap(middle, first);
                first += 1;
            }
            Pivot::Median | Pivot::MedianMovedToEnd | Pivot::MedianMovedBeforeEnd => {
                // The first value is the least and the middle one the second least, so only these two are split off.
                let parked = match pivot {
                    Pivot::MedianMovedToEnd => last,
                    Pivot::MedianMovedBeforeEnd => last - 1,
                    _ => middle,
                };
                items.swap(middle, parked);
                items.swap(first + 1, parked);
                first += 2;
            }
        }
    }
    let mut ranks = vec![0; count];
    items.into_iter().enumerate().for_each(|(rank, position)| ranks[position] = rank);
    ranks
}

/// Rises and then falls. This is the worst order for a middle or median pivot if the partition keeps the order of the values.
pub fn organ_pipe(count: usize) -> Vec<usize> {
    (0..count).step_by(2).chain((1..count).step_by(2).rev()).collect()
}

/// The least, the greatest, the second least and so on. A search tree becomes a path, although no part is sorted.
pub fn zigzag(count: usize) -> Vec<usize> {
    (0..count).map(|position| if position % 2 == 0 { position / 2 } else { count - 1 - position / 2 }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Partitions around the value that `pivot` chooses, as textbooks do, and returns the ranges that are left to sort.
    fn partition(values: &mut [usize], pivot: Pivot, rounds_up: bool) -> [std::ops::Range<usize>; 2] {
        let last = values.len() - 1;
        let middle = (last + usize::from(rounds_up)) / 2;
        if !matches!(pivot, Pivot::Middle | Pivot::MiddleMovedToFront) {
            for (a, b) in [(0, middle), (0, last), (middle, last)] {
                if values[a] > values[b] {
                    values.swap(a, b);
                }
            }
        }
        let parked = match pivot {
            Pivot::Middle | Pivot::MedianMovedToEnd => last,
            Pivot::MedianMovedBeforeEnd => last - 1,
            Pivot::MiddleMovedToFront => 0,
            Pivot::Median => middle,
        };
        values.swap(middle, parked);
        let (value, mut smaller) = (values[parked], 0);
        for position in 0..=last {
            if values[position] < value {
                values.swap(position, smaller);
                smaller += 1;
            }
        }
        let now_at = values.iter().position(|&other| other == value).unwrap();
        values.swap(now_at, smaller);
        [0..smaller, smaller + 1..values.len()]
    }

    fn work(values: &mut [usize], pivot: Pivot, rounds_up: bool) -> usize {
        if values.len() < 3 {
            return 0;
        }
        values.len()
            + partition(values, pivot, rounds_up)
                .map(|part| work(&mut values[part], pivot, rounds_up))
                .iter()
                .sum::<usize>()
    }

    #[test]
    fn each_killer_makes_its_own_quicksort_quadratic() {
        for (pivot, rounds_up) in PIVOTS.into_iter().flat_map(|pivot| [(pivot, false), (pivot, true)]) {
            let mut ranks = killer(pivot, rounds_up, 500);
            assert!(work(&mut ranks, pivot, rounds_up) >= 500 * 500 / 4);
            assert!(work(&mut Vec::from_iter(0..500), pivot, rounds_up) < 500 * 20);
        }
    }

    #[test]
    fn every_order_has_each_rank_once() {
        for count in 0..12 {
            let killers = PIVOTS.map(|pivot| killer(pivot, true, count));
            for mut ranks in killers.into_iter().chain([organ_pipe(count), zigzag(count)]) {
                ranks.sort_unstable();
                assert_eq!(ranks, Vec::from_iter(0..count));
            }
        }
    }
}
