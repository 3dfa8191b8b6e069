//! A format that is guessed from samples alone, for a search. No validator can tell whether an input is legal, so this
//! lists all that the samples have in common, and measures how far an input departs from that.

use super::chance::{LIKELY, weigh};
use super::sketch::{Basis, Limits, Sketch, show};
use super::{Candidate, accepting, best_candidate, final_text};
use crate::inputs::parse::{extend, parse};
use crate::inputs::spec::Spec;
use crate::inputs::statement::Formula;
use crate::inputs::validate::{holds, read, validate};

/// A rule that is no more probable than this is ignored.
const NEGLIGIBLE: f64 = 0.03;
/// Fewer may be balanced by chance.
const MIN_BRACKET_PAIRS: usize = 3;

/// How far from the samples a spec allows inputs to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// Their sizes, values and relations.
    Near,
    /// The draft: from one element up to round bounds, with the relations that chance does not explain.
    Likely,
    /// The draft, with only the relations that are nearly certain.
    FewerRules,
    /// The draft, with larger sizes and huge values.
    Larger,
}

pub struct Guess {
    /// The draft of `judge spec`, and the further relations that chance does not explain.
    pub text: String,
    /// By `Reach`.
    specs: Vec<Spec>,
    /// It allows all that the others do.
    widest: Spec,
    pub plain: Spec,
    assumptions: Vec<Assumption>,
    /// The cases have brackets, all of them balanced. A spec cannot say that.
    is_balanced: bool,
}

/// A constraint that every sample meets.
struct Assumption {
    text: String,
    spec: Spec,
    /// That an input which breaks it is illegal.
    probability: f64,
    is_upper_bound: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Departure {
    /// The constraints that all samples meet and the input does not, the most probable first.
    pub broken: Vec<String>,
    /// Zero for an input like the samples.
    pub distance: u32,
    pub is_doubtful: bool,
    /// It is beyond the round bounds of the draft.
    pub is_beyond_bounds: bool,
}

impl Guess {
    /// `None` if the cases show no structure.
    pub fn new(cases: &[&[u8]], formulas: &[Formula]) -> Option<Self> {
        let (Candidate { mut sketch, plain, cases: values }, _) = best_candidate(cases, formulas, None)?;
        weigh(&mut sketch, &plain, &values);
        let spec = |least_probability, bounds: fn(&Limits) -> [i128; 2], is_narrow| {
            parse(
                &accepting(variant(&sketch, least_probability, bounds, is_narrow).text(), cases)?,
                &Default::default(),
            )
            .ok()
        };
        let specs = [
            spec(0.08, as_seen, true)?,
            spec(LIKELY, Limits::guessed, false)?,
            spec(0.9, Limits::guessed, false)?,
            spec(LIKELY, larger, false)?,
        ];
        let mut assumptions = assumptions(&sketch, &plain, cases.len());
        // A case that is not clean text can differ from what the sketch has seen.
        assumptions.retain(|it| cases.iter().all(|case| validate(&it.spec, case).is_ok()));
        assumptions.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        let widest = spec(0.9, larger, false)?;
        let is_balanced = cases.iter().map(|it| bracket_pairs(it)).sum::<Option<usize>>() >= Some(MIN_BRACKET_PAIRS);
        Some(Self { text: final_text(sketch, cases)?, specs: specs.into(), widest, plain, assumptions, is_balanced })
    }

    pub fn spec(&self, reach: Reach) -> &Spec {
        &self.specs[reach as usize]
    }

    /// The assumptions that an input meets, and those that it breaks.
    fn split(&self, input: &[u8]) -> (Vec<&Assumption>, Vec<&Assumption>) {
        let mut values = read(&self.plain, input);
        self.assumptions.iter().partition(|it| values.as_mut().is_some_and(|values| holds(&it.spec, values)))
    }

    pub fn departure(&self, input: &[u8]) -> Departure {
        let (_, broken) = self.split(input);
        let mut departure = Departure {
            is_beyond_bounds: validate(self.spec(Reach::FewerRules), input).is_err(),
            distance: broken.iter().map(|it| (100.0 * it.probability) as u32).sum(),
            is_doubtful: broken.iter().any(|it| it.probability > LIKELY),
            broken: broken.iter().map(|it| it.text.rsplit("; ").next().unwrap_or_default().to_owned()).collect(),
        };
        if self.is_balanced && bracket_pairs(input).is_none() {
            departure.broken.insert(0, "balanced brackets".into());
            (departure.distance, departure.is_doubtful) = (departure.distance + 100, true);
        }
        departure
    }

    /// The spec for shrinking an input, which keeps it as close to the samples as it is.
    pub fn around(&self, input: &[u8]) -> Spec {
        let kept = self.split(input).0.into_iter();
        kept.fold(self.widest.clone(), |spec, it| extend(&spec, &it.text).unwrap_or(spec))
    }
}

/// `None` if the round brackets of some line are not balanced.
fn bracket_pairs(input: &[u8]) -> Option<usize> {
    let step = |(depth, pairs): (usize, usize), byte: &u8| match byte {
        b'(' => Some((depth + 1, pairs + 1)),
        b')' => Some((depth.checked_sub(1)?, pairs)),
        b'\n' if depth > 0 => None,
        _ => Some((depth, pairs)),
    };
    input.iter().chain(b"\n").try_fold((0, 0), step).map(|(_, pairs)| pairs)
}

/// With other guesses. With `is_narrow`, strings have only the letters of the samples.
fn variant(sketch: &Sketch, least_probability: f64, bounds: fn(&Limits) -> [i128; 2], is_narrow: bool) -> Sketch {
    let mut sketch = sketch.clone();
    sketch.relations.append(&mut sketch.spare);
    sketch.relations.retain(|it| it.probability > least_probability);
    for at in (0..sketch.limits.len()).filter(|&at| !sketch.limits[at].is_compound).collect::<Vec<_>>() {
        let (is_label, limits) = (sketch.has_upper_relation(&sketch.limits[at].subject), &mut sketch.limits[at]);
        let mut values = bounds(limits);
        // The lower bound of a label says whether labels count from 0 or from 1.
        values[0] = if is_label && limits.is_repeated && !limits.is_size { limits.guessed()[0] } else { values[0] };
        (0..2)
            .filter(|&side| limits.bases[side] == Basis::Guess)
            .for_each(|side| limits.values[side] = Some(values[side]));
    }
    for own in &mut sketch.types {
        own.chosen = if is_narrow { 0 } else { own.likely };
    }
    sketch.restore_upper_limits();
    sketch
}

fn as_seen(limits: &Limits) -> [i128; 2] {
    if limits.seen.is_empty() { limits.guessed() } else { [limits.seen.lo, limits.seen.hi] }
}

pub(super) fn larger(limits: &Limits) -> [i128; 2] {
    let [lo, hi] = limits.guessed();
    let far = match hi {
        _ if limits.is_size => (hi * 20).min(2000),
        1 => 1,
        _ => 10i128.pow(limits.places.min(12) + 9),
    };
    [if lo < -1 { lo.min(-far) } else { lo }, hi.max(far)]
}

fn assumptions(sketch: &Sketch, plain: &Spec, cases: usize) -> Vec<Assumption> {
    let relations = sketch.relations.iter().chain(&sketch.spare).filter(|it| it.basis == Basis::Guess);
    let relations = relations.map(|it| (format!("{}{}", it.premise, it.text), it.probability, false));
    let widened = sketch.types.iter().filter(|it| it.likely > 0);
    let mut all: Vec<_> =
        relations.chain(widened.map(|it| (format!("{} is {}", it.name, it.forms[0]), 0.05, false))).collect();
    let has_sizes = sketch.limits.iter().any(|it| it.is_size || it.is_repeated);
    for limits in sketch.limits.iter().filter(|it| !it.is_compound && !it.seen.is_empty()) {
        let Limits { subject, places, bases, .. } = limits;
        let [lower, mut upper] = bounds(limits, cases, has_sizes);
        upper.retain(|_| !sketch.has_upper_relation(subject) || !limits.is_repeated || limits.is_size);
        let lower = lower
            .into_iter()
            .map(|(it, probability)| (format!("{} <= {subject}", show(it, *places)), probability, false));
        let upper = upper
            .into_iter()
            .map(|(it, probability)| (format!("{subject} <= {}", show(it, *places)), probability, true));
        all.extend(lower.filter(|_| bases[0] == Basis::Guess).chain(upper.filter(|_| bases[1] == Basis::Guess)));
    }
    // Where two bounds are equal, the more probable one counts.
    all.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
    all.dedup_by(|a, b| a.0 == b.0);
    let parsed = |(text, probability, is_upper_bound): (String, _, _)| {
        Some(Assumption { spec: extend(plain, &text).ok()?, text, probability, is_upper_bound })
    };
    all.into_iter().filter(|it| it.1 > NEGLIGIBLE).filter_map(parsed).collect()
}

/// Lower and upper bounds, each with a rough estimate of how often a contest problem has it.
fn bounds(limits: &Limits, cases: usize, has_sizes: bool) -> [Vec<(i128, f64)>; 2] {
    let ([lo, hi], seen, one) = (limits.guessed(), limits.seen, 10i128.pow(limits.places));
    let negative = (lo < -1).then_some((lo, 0.3));
    match (limits.is_size, limits.is_repeated) {
        (true, _) if seen.lo == seen.hi && cases > 1 => [vec![(seen.lo, 0.3)], vec![(seen.hi, 0.3), (hi, 0.4)]],
        (true, _) => [vec![(seen.lo.min(3), 0.08), (seen.lo.min(2), 0.3)], vec![(seen.hi, 0.05), (hi, 0.15)]],
        (_, true) => [Vec::from_iter(negative), vec![(seen.hi, 0.05), (hi, 0.3), (hi.max(1000 * one), 0.4)]],
        // If the input is only a few numbers, a sample usually shows how large they can be.
        _ => {
            let upper = vec![(seen.hi, 0.2), (hi, if has_sizes { 0.3 } else { 0.6 })];
            [negative.into_iter().chain([(seen.lo, 0.1)]).collect(), upper]
        }
    }
}
