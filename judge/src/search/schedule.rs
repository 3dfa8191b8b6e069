//! Decides which source gives the next input.
//!
//! There is one rule: the source that has spent least goes next. A source is charged for the work that its inputs
//! cause, and gets a refund when one of them shows a new behaviour. So slow sources run seldom, and fruitful ones often.
//!
//! One *unit* of work is the cost of judging a small input. Work is estimated from the input's size, which is
//! the same on every machine. Measured time counts only where a run was plainly slow.

use std::time::Duration;

/// An input costs one more unit for each this many bytes.
const BYTES_PER_UNIT: f64 = 32.0 * 1024.0;
/// Making and judging that many bytes takes about this long.
const TIME_FOR_THOSE_BYTES: Duration = Duration::from_millis(4);
/// What a large input is assumed to cost, until its source has given one.
const ASSUMED_LARGE_COST: f64 = 16.0;
/// A step is slow if its programs take `SLOW_MARGIN` longer than `SLOW_FACTOR` times those of the quickest step.
const SLOW_FACTOR: u32 = 4;
const SLOW_MARGIN: Duration = Duration::from_millis(100);
/// Starting the programs of a step takes about this long, however little CPU time they report.
const MIN_STEP_TIME: Duration = Duration::from_millis(2);
/// The time of the quickest step, until one has been measured.
const NO_STEP_YET: Duration = Duration::from_secs(3600);
/// The refund for a new behaviour, in units.
const REWARD: f64 = 8.0;
/// For each point of its `delay`, a source starts as if it had spent this many units.
const DEBT_PER_DELAY: f64 = 4.0;
/// After this many misses in a row, a source is *exhausted*: it has no more inputs that the goal wants.
const MAX_MISSES: u32 = 300;
const MAX_LARGE_MISSES: u32 = 12;

/// The terms on which a source takes part.
#[derive(Clone, Copy)]
pub struct Terms {
    /// A source with twice the share gets twice the work.
    pub share: f64,
    /// A source with a greater delay starts later.
    pub delay: usize,
    /// Its inputs are slow to make.
    pub is_large: bool,
    /// It goes through a list of this length, and is exhausted only at its end.
    pub turns: Option<u64>,
}

impl Terms {
    pub fn with_share(share: f64) -> Self {
        Self { share, delay: 0, is_large: false, turns: None }
    }
}

/// A source's turn, for which it has paid what it was expected to cost.
pub struct Turn {
    pub source: usize,
    /// How many turns the source has had before.
    pub earlier_turns: u64,
    paid: f64,
}

/// What came of a turn.
#[derive(Default)]
pub struct Bill {
    pub bytes: usize,
    /// The CPU time of the programs that ran on the input. `None` for a miss: there was no input, or it was a repeat,
    /// illegal or not wanted.
    pub cpu: Option<Duration>,
}

struct Account {
    terms: Terms,
    /// Its costs less its refunds, divided by its share.
    spent: f64,
    expected_cost: f64,
    turns: u64,
    misses_in_a_row: u32,
}

pub struct Schedule {
    accounts: Vec<Account>,
    quickest_step: Duration,
}

impl Schedule {
    pub fn new(sources: impl IntoIterator<Item = Terms>) -> Self {
        let open_account = |terms: Terms| Account {
            terms,
            spent: terms.delay as f64 * DEBT_PER_DELAY,
            expected_cost: if terms.is_large { ASSUMED_LARGE_COST } else { 1.0 },
            turns: 0,
            misses_in_a_row: 0,
        };
        Self { accounts: sources.into_iter().map(open_account).collect(), quickest_step: NO_STEP_YET }
    }

    /// `None` if all sources are exhausted.
    pub fn next_turn(&mut self) -> Option<Turn> {
        let source = self.least_spender()?;
        let account = &mut self.accounts[source];
        // The true cost is known only some steps later. Until then, this keeps a slow source from going again.
        account.spent += account.expected_cost / account.terms.share;
        account.turns += 1;
        Some(Turn { source, earlier_turns: account.turns - 1, paid: account.expected_cost })
    }

    /// The source that goes next, of those that are not exhausted.
    pub fn least_spender(&self) -> Option<usize> {
        let live = (0..self.accounts.len()).filter(|&source| !self.is_exhausted(source));
        live.min_by(|&first, &second| self.accounts[first].spent.total_cmp(&self.accounts[second].spent))
    }

    fn is_exhausted(&self, source: usize) -> bool {
        let account = &self.accounts[source];
        match account.terms.turns {
            Some(turns) => account.turns >= turns,
            None => account.misses_in_a_row >= if account.terms.is_large { MAX_LARGE_MISSES } else { MAX_MISSES },
        }
    }

    /// How many items of its list a source has not had a turn for.
    pub fn turns_left(&self, source: usize) -> u64 {
        let account = &self.accounts[source];
        account.terms.turns.map_or(0, |turns| turns - account.turns)
    }

    pub fn is_slow(&self, cpu: Duration) -> bool {
        cpu > self.quickest_step * SLOW_FACTOR + SLOW_MARGIN
    }

    /// Where the programs are slow even to start, as when they clear a huge array, a large input costs few small ones.
    fn bytes_per_unit(&self) -> f64 {
        let starts_slowly = (SLOW_MARGIN..NO_STEP_YET).contains(&self.quickest_step);
        BYTES_PER_UNIT * if starts_slowly { self.quickest_step.div_duration_f64(TIME_FOR_THOSE_BYTES) } else { 1.0 }
    }

    /// Corrects what a turn has paid to what it cost.
    pub fn settle(&mut self, turn: &Turn, bill: &Bill, is_discovery: bool) {
        if let Some(cpu) = bill.cpu {
            self.quickest_step = self.quickest_step.min(cpu.max(MIN_STEP_TIME));
        }
        let mut cost = 1.0 + bill.bytes as f64 / self.bytes_per_unit();
        if let Some(cpu) = bill.cpu.filter(|&cpu| self.is_slow(cpu)) {
            cost += cpu.div_duration_f64(self.quickest_step);
        }
        let refund = if is_discovery { REWARD } else { 0.0 };
        let account = &mut self.accounts[turn.source];
        account.spent += (cost - turn.paid - refund) / account.terms.share;
        account.expected_cost = (account.expected_cost + cost) / 2.0;
        account.misses_in_a_row = if bill.cpu.is_some() { 0 } else { account.misses_in_a_row + 1 };
    }

    /// Takes back a turn in which the source had nothing to work on. It is exhausted until it is revived.
    pub fn suspend(&mut self, turn: Turn) {
        let account = &mut self.accounts[turn.source];
        account.spent -= turn.paid / account.terms.share;
        account.misses_in_a_row = MAX_MISSES;
    }

    /// Gives a source another chance, because it has something new to work on.
    pub fn revive(&mut self, source: usize) {
        // It has spent nothing while it was exhausted, and must not make up for that now.
        if let Some(next) = self.least_spender().filter(|_| self.is_exhausted(source)) {
            self.accounts[source].spent = self.accounts[next].spent;
        }
        self.accounts[source].misses_in_a_row = 0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const QUICK: Option<Duration> = Some(Duration::from_millis(2));

    /// How many of 1,000 turns the second of two equal sources gets, when the first gives small, quick inputs.
    fn turns_of_second(bill: Bill, discovers_every: u64) -> u64 {
        turns_beside(Bill { bytes: 0, cpu: QUICK }, bill, discovers_every)
    }

    fn turns_beside(first: Bill, bill: Bill, discovers_every: u64) -> u64 {
        let mut schedule = Schedule::new([Terms::with_share(1.0); 2]);
        for _ in 0..1000 {
            let turn = schedule.next_turn().unwrap();
            match turn.source {
                0 => schedule.settle(&turn, &first, false),
                _ => schedule.settle(&turn, &bill, (turn.earlier_turns + 1).is_multiple_of(discovers_every)),
            }
        }
        schedule.accounts[1].turns
    }

    #[test]
    fn costly_sources_run_less_and_fruitful_ones_more() {
        let never = u64::MAX;
        assert_eq!(turns_of_second(Bill { bytes: 0, cpu: QUICK }, never), 500);
        assert_eq!(
            turns_of_second(Bill { bytes: 0, cpu: Some(Duration::from_millis(90)) }, never),
            500,
            "noise counts"
        );
        assert_eq!(turns_of_second(Bill { bytes: 8 * 32 * 1024, cpu: QUICK }, never), 100);
        assert_eq!(turns_of_second(Bill { bytes: 0, cpu: Some(Duration::from_millis(196)) }, never), 10);
        assert!((650..=680).contains(&turns_of_second(Bill { bytes: 0, cpu: QUICK }, 16)));
        assert_eq!(turns_of_second(Bill::default(), never), u64::from(MAX_MISSES));
    }

    #[test]
    fn a_slow_start_does_not_crowd_out_large_inputs() {
        let cpu = Some(Duration::from_millis(200));
        let as_costly_as_three_starts = Bill { bytes: 2 * 50 * 32 * 1024, cpu };
        assert_eq!(turns_beside(Bill { bytes: 0, cpu }, as_costly_as_three_starts, u64::MAX), 250);
    }
}
