//! Drafts a spec from cases. The same drafts guide the edits of an input whose problem has no spec.

mod ask;
mod assumptions;
mod chance;
mod explore;
mod guesses;
mod limits;
mod naming;
mod outline;
mod relations;
mod search;
mod sketch;

pub use ask::Oracle;

use super::parse::{extend, parse};
use super::probe::inputs_outside;
use super::spec::Spec;
use super::statement::Formula;
use super::validate::{read, validate};
use super::values::Values;
use ask::{Asker, TRIALS};
use guesses::{Guesser, plain_type};
use outline::{Count, Matcher, Part, Place, Row, Seen, Words};
use sketch::{Basis, Sketch};

/// The layout is searched on this many of the smallest cases, and on each other case that refutes the result.
const SEARCHED_CASES: usize = 4;
const MAX_REFUTATIONS: usize = 6;
/// What fits every input.
const LINES_OF_WORDS: &str = "repeat:\n    word[]\nwhere\n    whitespace is loose\n    word is any()\n";

/// A spec that is drafted from a problem's cases, for a search.
pub struct Draft {
    pub text: String,
    spec: Spec,
    layout: Spec,
    reaches: Vec<Reach>,
    guess: Option<assumptions::Guess>,
}

/// A spec to generate inputs from.
pub struct Reach {
    pub name: &'static str,
    pub spec: Spec,
    /// Its upper bounds are merely those of the samples.
    pub is_only_samples: bool,
}

/// How an input differs from what the samples show.
#[derive(Clone, Debug, Default)]
pub struct Departure {
    /// The most serious comes first. A failure on an input with no doubts is firm.
    pub doubts: Vec<Doubt>,
    /// It orders doubtful inputs, and is 0 only for an input with no doubts.
    pub distance: u32,
    /// The input is past even the round bounds of the draft.
    pub is_beyond_draft: bool,
}

/// A guess that all samples keep and an input breaks.
#[derive(Clone, Debug, PartialEq)]
pub struct Doubt {
    /// The guess as a spec has it.
    pub constraint: String,
    /// Plain words that finish "check that the statement allows ...".
    pub question: String,
}

impl Draft {
    /// Returns `None` if the cases show no structure.
    pub fn from_samples(cases: &[&[u8]], formulas: &[Formula]) -> Option<Self> {
        use assumptions::Reach::{Larger, Likely, Near};
        let guess = assumptions::Guess::new(cases, formulas)?;
        let reaches = [("like the samples", Near), ("within round bounds", Likely), ("far", Larger)]
            .map(|(name, reach)| Reach { name, spec: guess.spec(reach).clone(), is_only_samples: reach == Near });
        let (text, layout) = (guess.text.clone(), guess.plain.clone());
        let spec = parse(&text, &Default::default()).ok()?;
        Some(Self { text, spec, layout, reaches: reaches.into(), guess: Some(guess) })
    }

    /// Returns `None` if the cases show no structure.
    pub fn from_validator(cases: &[&[u8]], formulas: &[Formula], oracle: Oracle) -> Option<Self> {
        let explore::Explored { text, spec, wider } = explore::explore(cases, formulas, oracle)?;
        let reach = |name, spec| Reach { name, spec, is_only_samples: false };
        let mut reaches = vec![reach("within the draft", spec.clone())];
        reaches.extend(wider.map(|wider| reach("beyond the draft", wider)));
        Some(Self { text, layout: spec.clone(), spec, reaches, guess: None })
    }

    /// The draft as `text` shows it.
    pub fn spec(&self) -> &Spec {
        &self.spec
    }

    /// A spec that reads an input of any reach.
    pub fn layout(&self) -> &Spec {
        &self.layout
    }

    /// The specs to generate from, the nearest to the samples first.
    pub fn reaches(&self) -> &[Reach] {
        &self.reaches
    }

    /// It is always empty for a draft from a validator, which vouches for each input itself.
    pub fn departure(&self, input: &[u8]) -> Departure {
        let Some(departure) = self.guess.as_ref().map(|guess| guess.departure(input)) else {
            return Departure::default();
        };
        let doubt = |constraint: String| Doubt { question: format!("an input that breaks `{constraint}`"), constraint };
        Departure {
            doubts: departure.broken.into_iter().map(doubt).collect(),
            distance: departure.distance,
            is_beyond_draft: departure.is_beyond_bounds,
        }
    }

    /// The spec for shrinking an input. It allows no doubt that the input lacks.
    pub fn around(&self, input: &[u8]) -> Spec {
        self.guess.as_ref().map_or_else(|| self.spec.clone(), |guess| guess.around(input))
    }
}

pub struct Printed {
    pub text: String,
    pub has_structure: bool,
    /// How many small inputs of the draft the validator accepted, and of how many.
    pub accepted: Option<[usize; 2]>,
}

/// A layout with its guesses, the spec of the layout and the types alone, and the cases as that reads them.
struct Candidate {
    sketch: Sketch,
    plain: Spec,
    cases: Vec<Values>,
}

/// The draft accepts all of `cases`.
pub fn draft(cases: &[&[u8]], formulas: &[Formula], oracle: Option<Oracle>) -> Printed {
    let (candidate, accepted) = best_candidate(cases, formulas, oracle).unzip();
    let text = candidate.and_then(|it| final_text(it.sketch, cases));
    Printed {
        has_structure: text.is_some(),
        text: text.unwrap_or_else(|| LINES_OF_WORDS.into()),
        accepted: accepted.flatten().map(|it| [it, TRIALS]),
    }
}

/// With a validator, also how many of `TRIALS` inputs it accepts.
fn best_candidate(
    cases: &[&[u8]],
    formulas: &[Formula],
    mut oracle: Option<Oracle>,
) -> Option<(Candidate, Option<usize>)> {
    let mut candidates = layouts(cases).into_iter().filter_map(|layout| Candidate::new(layout, cases, formulas));
    let mut chosen = match &mut oracle {
        Some(oracle) => most_accepted(candidates, *oracle),
        None => candidates.next(),
    }?;
    let Candidate { sketch, plain, cases: values } = &mut chosen;
    let accepted = oracle.map(|oracle| learn(Asker::new(sketch, plain, oracle)));
    // If the validator rejects inputs for a reason that the draft lacks, it has shown no bound.
    if sketch.limits.iter().all(|it| it.bases == [Basis::Guess; 2]) {
        guess(sketch);
    }
    naming::add_bounds(sketch, plain, formulas, values);
    sketch.restore_upper_limits();
    Some((chosen, accepted))
}

fn final_text(mut sketch: Sketch, cases: &[&[u8]]) -> Option<String> {
    drop_implied(&mut sketch);
    accepting(sketch.text(), cases)
}

/// The validator tells the layouts apart, on inputs whose sizes differ from those of the cases.
fn most_accepted(candidates: impl Iterator<Item = Candidate>, oracle: Oracle) -> Option<Candidate> {
    let mut best: Option<(usize, Candidate)> = None;
    for mut candidate in candidates {
        let mut asker = Asker::new(&mut candidate.sketch, &candidate.plain, oracle);
        let as_seen = asker.repair();
        asker.widen_sizes();
        let (widened, sizes) =
            (asker.repair(), candidate.sketch.limits.iter().filter(|it| it.is_size && !it.is_compound));
        let can_all_grow = sizes.into_iter().all(|it| it.values[1] > Some(it.seen.hi));
        let score = as_seen + widened + TRIALS * usize::from(can_all_grow);
        // A costlier layout must do much better, since a few more inputs may be accepted by chance.
        if best.as_ref().is_none_or(|(other, _)| score >= other + TRIALS) {
            best = Some((score, candidate));
        }
        if score == 3 * TRIALS {
            break;
        }
    }
    best.map(|(_, candidate)| candidate)
}

/// Returns how many of `TRIALS` inputs of the result are accepted.
fn learn(mut asker: Asker) -> usize {
    if asker.repair() == TRIALS {
        // The true bounds allow more violations than those of the cases, so there is a second round.
        for round in 0..2 {
            asker.test_relations();
            asker.find_limits(0);
            asker.test_relations();
            if round == 0 {
                asker.widen_types();
            }
            asker.repair();
            asker.find_limits(1);
        }
    }
    asker.repair()
}

/// Specs that may describe these cases, the likeliest first. The last one fits any input.
pub fn likely_specs(cases: &[&[u8]], count: usize) -> Vec<Spec> {
    let candidates = layouts(cases).into_iter().take(count).filter_map(|layout| Candidate::new(layout, cases, &[]));
    let specs = candidates.filter_map(|Candidate { mut sketch, .. }| {
        guess(&mut sketch);
        sketch.spec()
    });
    specs.chain(parse(LINES_OF_WORDS, &Default::default())).collect()
}

/// With nothing but the cases: rounds the bounds.
fn guess(sketch: &mut Sketch) {
    for limits in sketch.limits.iter_mut().filter(|it| !it.is_compound) {
        limits.values = limits.guessed().map(Some);
    }
    sketch.types.iter_mut().for_each(|it| it.chosen = it.likely);
    sketch.restore_upper_limits();
}

/// Removes each relation that follows from the others.
fn drop_implied(sketch: &mut Sketch) {
    for at in (0..sketch.relations.len()).rev() {
        let mut without = sketch.clone();
        let relation = without.relations.remove(at);
        // `u <= n` reads well even where a graph implies it.
        let limit = relation.text.rsplit(' ').next().unwrap_or_default();
        let is_needed = |subject: &String| {
            let has_other = without.relations.iter().any(|other| other.text.starts_with(&format!("{subject} <")));
            !has_other || without.relations.iter().any(|other| other.text.contains(&format!("({limit},")))
        };
        let is_kept = relation.basis == Basis::Statement || relation.bounded.as_ref().is_some_and(is_needed);
        let Some(spec) = without.spec().filter(|_| !is_kept) else { continue };
        let Ok(with) = extend(&spec, &relation.text) else { continue };
        let own = &with.constraints[spec.constraints.len()];
        let outside = inputs_outside(&with, own);
        // The generator cannot aim at every violation, but random inputs may have one.
        let is_implied = outside.iter().all(|(input, _)| validate(&spec, input).is_err())
            && Asker::small_inputs(&without, TRIALS, 6).iter().all(|input| validate(&with, input).is_ok());
        if is_implied && (relation.basis == Basis::Guess || own.comparison().is_some()) {
            *sketch = without;
        }
    }
}

/// The text without the constraints that a case breaks, or that contradict others. `None` if the layout fails.
fn accepting(mut text: String, cases: &[&[u8]]) -> Option<String> {
    loop {
        let line = match parse(&text, &Default::default()) {
            Err(error) => error.line,
            Ok(spec) => match cases.iter().find_map(|case| validate(&spec, case).err()) {
                None => return Some(text),
                Some(invalid) => spec.constraints.iter().find(|it| Some(it.id) == invalid.constraint)?.line,
            },
        };
        let mut lines: Vec<_> = text.lines().collect();
        lines[..line - 1].contains(&"where").then(|| lines.remove(line - 1))?;
        text = lines.join("\n") + "\n";
    }
}

struct Layout {
    parts: Vec<Part>,
    seen: Vec<Seen>,
    is_loose: bool,
}

fn is_strict(case: &[u8]) -> bool {
    let has = |part: &[u8]| memchr::memmem::find(case, part).is_some();
    let is_irregular =
        [&b"  "[..], b" \n", b"\n ", b"\t", b"\r", b"\x0c"].into_iter().any(has) || case.starts_with(b" ");
    !is_irregular && (case.ends_with(b"\n") || case.is_empty())
}

/// The layouts that fit all cases, the simplest first.
fn layouts(cases: &[&[u8]]) -> Vec<Layout> {
    if cases.is_empty() {
        return Vec::new();
    }
    let are_strict = cases.iter().all(|case| is_strict(case));
    // An empty line at the end may be an empty array, or a slip.
    let may_be_loose = !are_strict || cases.iter().any(|case| case.ends_with(b"\n\n"));
    let modes = [(false, are_strict), (true, may_be_loose)].into_iter().filter(|(_, is_possible)| *is_possible);
    let mut all: Vec<_> = modes.flat_map(|(is_loose, _)| layouts_of(cases, is_loose)).collect();
    all.sort_by_key(|(cost, layout)| cost + 50 * u32::from(layout.is_loose));
    let is_unstructured = |parts: &[Part]| {
        parts.iter().any(|part| {
        matches!(part, Part::Repeat(Count::Open, body) if matches!(&body[..], [Part::Line(Row { array: Some(Count::Open), .. })]))
    })
    };
    all.into_iter().map(|(_, layout)| layout).take_while(|layout| !is_unstructured(&layout.parts)).collect()
}

fn layouts_of(cases: &[&[u8]], is_loose: bool) -> Vec<(u32, Layout)> {
    let mut by_size = cases.to_vec();
    by_size.sort_by_key(|case| case.len());
    let all: Vec<_> = by_size.into_iter().map(|case| Words::of(case, is_loose)).collect();
    let mut searched: Vec<&Words> = all.iter().take(SEARCHED_CASES).collect();
    let mut fitting = Vec::new();
    for _ in 0..=MAX_REFUTATIONS {
        let mut refuting = None;
        fitting.clear();
        for (cost, parts) in search::layouts(&searched) {
            let mut matcher = Matcher::default();
            let misfit = all.iter().find(|words| {
                let mut place = Place { words, line: 0, values: Vec::new() };
                matcher.parts(&parts, &mut place).is_none() || !place.rest().is_empty()
            });
            match misfit {
                Some(words) if fitting.is_empty() => refuting = refuting.or(Some(words)),
                Some(_) => {}
                None => fitting.push((cost, Layout { parts, seen: matcher.seen, is_loose })),
            }
        }
        let Some(words) = refuting else { break };
        searched.push(words);
    }
    fitting
}

impl Candidate {
    fn new(Layout { parts, mut seen, is_loose }: Layout, inputs: &[&[u8]], formulas: &[Formula]) -> Option<Self> {
        seen.resize(parts.iter().flat_map(Part::rows).map(Row::end).max()?, Seen::default());
        let named = |names: &[String], seen: &[Seen]| Sketch {
            parts: parts.clone(),
            names: names.to_vec(),
            is_loose,
            types: names.iter().zip(seen).filter_map(|(name, seen)| plain_type(name, *seen)).collect(),
            limits: Vec::new(),
            relations: Vec::new(),
            spare: Vec::new(),
        };
        let read_all = |spec: &Spec| inputs.iter().map(|input| read(spec, input)).collect::<Option<Vec<_>>>();
        let names = naming::conventional(&parts, &seen);
        let plain = named(&names, &seen).spec()?;
        let mut cases = read_all(&plain)?;
        let guesser = Guesser { spec: &plain, cases: &mut cases };
        let are_digits = |slot: &usize| plain.find(&names[*slot]).is_some_and(|var| guesser.is_digit_string(var));
        let digit_strings: Vec<_> = (0..names.len()).filter(are_digits).collect();
        digit_strings.iter().for_each(|&slot| seen[slot].digits = true);

        let mut names = naming::conventional(&parts, &seen);
        if !digit_strings.is_empty() {
            cases = read_all(&named(&names, &seen).spec()?)?;
        }
        if !formulas.is_empty() {
            names = naming::from_statement(&names, formulas, &mut cases, |names| named(names, &seen).spec());
        }
        let mut sketch = named(&names, &seen);
        let plain = sketch.spec()?;
        let (mut guesser, mut free) = (Guesser { spec: &plain, cases: &mut cases }, Vec::new());
        for own in &mut sketch.types {
            let Some(var) = plain.find(&own.name).filter(|&var| plain.is_text(var)) else { continue };
            let is_free;
            (*own, is_free) = guesser.pattern(var);
            free.extend(is_free.then_some(var));
        }
        sketch.limits = guesser.limits(&free);
        (sketch.relations, sketch.spare) = guesser.relations().into_iter().partition(|it| it.is_likely);
        sketch.restore_upper_limits();
        Some(Self { sketch, plain, cases })
    }
}
