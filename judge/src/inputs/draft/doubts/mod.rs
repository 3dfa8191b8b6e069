//! What the samples show of a problem's inputs, and how another input departs from that.
//!
//! Where nothing says whether an input is legal, everything that all samples keep counts as a possible rule. An input
//! that breaks none of those is as safe as a guess can be. The statement and the user replace those guesses.

mod habits;
mod settling;

use super::bounds::Bounds;
use super::cases::{Cases, range_of};
use super::claim::{Claim, Relation, Source, Standing, Term};
use super::constraints::{Constraints, bound_sums_over_tests};
use super::forms::Form;
use super::layout::without_blank_lines;
use super::stated::Gap;
use super::types::{Type, has_balanced_brackets, is_balanced, own_positions, own_words};
use crate::inputs::parse::extend;
use crate::inputs::range::Range;
use crate::inputs::spec::{ByteSet, Relation as Operator, Spec, VarId};
use crate::inputs::validate::{holds, read, validate};
use crate::inputs::values::Values;
use habits::Habit;
use settling::GuessedString;
use std::cmp::Reverse;

/// How an input differs from what the samples show.
#[derive(Clone, Debug, Default)]
pub struct Departure {
    /// The most serious comes first.
    pub doubts: Vec<Doubt>,
    /// What the reading of the statement lacks. It is the same for every input, and adds nothing to the distance.
    pub gaps: Vec<String>,
    /// It orders doubtful inputs, and is 0 only for an input with no doubts.
    pub distance: u32,
    /// The input is past even the round bounds of the draft.
    pub is_beyond_draft: bool,
}

impl Departure {
    /// Whether a failure on the input is firm.
    pub fn is_none(&self) -> bool {
        self.doubts.is_empty() && self.gaps.is_empty()
    }
}

/// A guess that all samples keep and an input breaks.
#[derive(Clone, Debug, PartialEq)]
pub struct Doubt {
    /// The guess as a spec has it.
    pub constraint: String,
    /// Plain words that finish "check that the statement allows ...".
    pub question: String,
}

/// The classes of doubts, each with what it adds to the distance. A value out of range adds one more for each doubling.
#[derive(Clone, Copy)]
enum Concern {
    Larger = 1,
    /// A relation or a letter that the samples probably keep by chance.
    Coincidence = 2,
    Smaller = 4,
    /// A relation that problems with this layout often have.
    Usual = 12,
    /// Zero where the samples are positive, or a negative number where they have none.
    Sign = 100,
    /// The statement has it, or chance does not explain it.
    Rule = 1000,
}

/// The inputs that stay within what the samples show.
pub struct Envelope {
    layout: Spec,
    /// The layout with all that is no guess.
    known: Spec,
    gaps: Vec<Gap>,
    strings: Vec<GuessedString>,
    omits_blank_lines: bool,
    extents: Vec<Extent>,
    checks: Vec<Check>,
    /// The strings whose round brackets are balanced. A spec cannot state that.
    balanced: Vec<VarId>,
}

/// The values that one variable may have.
struct Extent {
    var: VarId,
    bounds: Bounds,
    /// A side that is known, or that only a relation bounds, is that of `Range::ALL`.
    firm: Range,
    drafted: Range,
}

/// A constraint other than a constant bound.
struct Check {
    /// It can be added to the layout by itself.
    text: String,
    spec: Spec,
    claim: Option<Claim>,
    vars: Vec<VarId>,
    /// It is a relation that the draft has adopted.
    is_in_draft: bool,
    doubt: Doubt,
    concern: Concern,
}

impl Envelope {
    pub fn new(cases: &mut Cases, constraints: &Constraints, gaps: Vec<Gap>) -> Option<Self> {
        let extents = constraints.bounds.iter().filter_map(|bounds| Extent::new(bounds, cases, constraints)).collect();
        let mut checks = type_checks(cases, constraints);
        let guesses = constraints.relations.iter().filter(|relation| relation.source == Source::Guess);
        let relations = guesses.filter(|relation| is_worth_a_doubt(relation, cases)).cloned();
        checks.extend(relations.filter_map(|relation| Check::of_relation(relation, &cases.spec)));
        let mut with_sums = constraints.clone();
        bound_sums_over_tests(&mut with_sums, cases);
        let totals = with_sums.bounds.iter().filter(|bounds| bounds.is_total() && bounds.upper.is_guess());
        checks.extend(totals.filter_map(|total| Check::of_total(total, &cases.spec)));
        let is_named = |var: &VarId| constraints.named_by_user.contains(var);
        let has_statement = !constraints.citations.is_empty();
        let is_unexplained = |var: &VarId| !has_statement || gaps.iter().any(|gap| gap.vars.contains(var));
        checks.extend(word_checks(cases, constraints, |var| is_unexplained(&var) && !is_named(&var)));
        let mut habits = habits::candidates(cases);
        habits.retain(|habit| !habit.vars.iter().all(is_named) && habit.vars.iter().any(is_unexplained));
        checks.extend(habits.into_iter().filter_map(|habit| Check::of_habit(habit, &cases.spec)));
        checks.retain(|check| cases.meet(&check.spec));

        let strings = || constraints.types.iter().filter(|own| cases.spec.is_text(own.var));
        let guessed_string = |own: &Type| GuessedString {
            var: own.var,
            letters: match own.forms[own.chosen] {
                Form::Letters(letters, _) => letters,
                _ => ByteSet::of(cases.texts(own.var).flatten().copied()),
            },
            lengths: cases.seen(own.var),
            is_counted: own.length_var().is_some(),
        };
        let unnamed_strings = strings().map(|own| own.var).filter(|var| !is_named(var));
        Some(Self {
            layout: cases.spec.clone(),
            known: constraints.known(cases)?,
            gaps,
            strings: strings().filter(|own| own.source == Source::Guess).map(guessed_string).collect(),
            omits_blank_lines: cases.layout.omits_blank_lines,
            extents,
            checks,
            balanced: unnamed_strings.filter(|&var| has_balanced_brackets(cases, var)).collect(),
        })
    }

    pub fn has_gaps(&self) -> bool {
        !self.gaps.is_empty()
    }

    /// The spec of the inputs with no doubts.
    pub fn spec(&self) -> Option<Spec> {
        self.spec_of(self.extents.iter().map(|extent| (extent, extent.firm)), self.checks.iter())
    }

    /// The spec of the inputs that depart no further than this one. It is `None` if the input has another layout.
    pub fn around(&self, input: &[u8]) -> Option<Spec> {
        let mut values = self.read(input)?;
        let kept: Vec<_> = self.checks.iter().filter(|check| holds(&check.spec, &mut values)).collect();
        let stretched = self.extents.iter().map(|extent| {
            let own = extent.range_in(&values);
            (extent, if own.is_empty() { extent.firm } else { extent.firm.hull(own) })
        });
        self.spec_of(stretched, kept.into_iter())
    }

    fn spec_of<'a>(
        &self,
        ranges: impl Iterator<Item = (&'a Extent, Range)>,
        checks: impl Iterator<Item = &'a Check>,
    ) -> Option<Spec> {
        let mut lines = Vec::new();
        for (Extent { bounds, .. }, Range { lo, hi }) in ranges {
            let term = bounds.term.text(&self.layout);
            lines.extend((lo > Range::ALL.lo).then(|| format!("{} <= {term}", bounds.show(lo))));
            lines.extend((hi < Range::ALL.hi).then(|| format!("{term} <= {}", bounds.show(hi))));
        }
        lines.extend(checks.map(|check| check.text.clone()));
        extend(&self.known, &lines.join("\n")).ok()
    }

    fn read(&self, input: &[u8]) -> Option<Values> {
        if self.omits_blank_lines { read(&self.layout, &without_blank_lines(input)) } else { read(&self.layout, input) }
    }

    pub fn departure(&self, input: &[u8]) -> Departure {
        let gaps = self.gaps.iter().map(|gap| gap.text.clone()).collect();
        let Some(mut values) = self.read(input) else {
            let doubt =
                Doubt { constraint: "the layout".into(), question: "lines that are laid out like these".into() };
            return Departure { doubts: vec![doubt], gaps, distance: Concern::Rule as u32, is_beyond_draft: true };
        };
        let mut weighted = self.broken_checks(&mut values);
        if !holds(&self.known, &mut values) {
            weighted.extend(self.broken_rule(input).map(|doubt| (Concern::Rule as u32, doubt)));
        }
        let mut is_beyond_draft = false;
        for extent in &self.extents {
            let own = extent.range_in(&values);
            if !own.is_empty() {
                weighted.extend(extent.doubts(own, &self.layout));
                is_beyond_draft |= own.lo < extent.drafted.lo || own.hi > extent.drafted.hi;
            }
        }
        for var in self.unbalanced(&values) {
            let name = &self.layout.vars[var].name;
            let question = format!("brackets in {name} that are not balanced");
            weighted.push((Concern::Rule as u32, Doubt { constraint: format!("{name} is balanced"), question }));
        }
        weighted.sort_by_key(|(weight, _)| Reverse(*weight));
        let mut departure = Departure { gaps, is_beyond_draft, ..Departure::default() };
        for (weight, doubt) in weighted {
            if departure.doubts.iter().all(|earlier| earlier.question != doubt.question) {
                departure.distance += weight;
                departure.doubts.push(doubt);
            }
        }
        departure
    }

    fn unbalanced(&self, values: &Values) -> impl Iterator<Item = VarId> {
        let is_kept = |var: VarId| values.column(var).all(|(row, _)| is_balanced(values.text(var, row)));
        self.balanced.iter().copied().filter(move |&var| !is_kept(var))
    }

    /// The doubt about an input that breaks what the statement or the user has given.
    fn broken_rule(&self, input: &[u8]) -> Option<Doubt> {
        let input = if self.omits_blank_lines { &without_blank_lines(input) } else { input };
        let broken = validate(&self.known, input).err()?.constraint;
        let constraint = self.known.constraints.iter().find(|own| Some(own.id) == broken)?.text.clone();
        Some(Doubt { question: format!("this input (it seems to say {constraint})"), constraint })
    }

    /// The doubts of the checks that fail, each with its weight. Of two variants that fail, the weaker says more.
    fn broken_checks(&self, values: &mut Values) -> Vec<(u32, Doubt)> {
        let mut broken: Vec<(u32, &Check)> = Vec::new();
        for check in self.checks.iter().filter(|check| !holds(&check.spec, values)) {
            match broken.iter_mut().find(|(_, earlier)| earlier.is_variant_of(check)) {
                Some(variant) => *variant = (variant.0.max(check.concern as u32), check),
                None => broken.push((check.concern as u32, check)),
            }
        }
        broken.into_iter().map(|(weight, check)| (weight, check.doubt.clone())).collect()
    }
}

impl Extent {
    fn new(bounds: &Bounds, cases: &Cases, constraints: &Constraints) -> Option<Self> {
        let var = bounds.term.as_var()?;
        let lo = bounds.lower.value.filter(|_| bounds.lower.is_guess());
        let hi = constraints.upper(bounds).filter(|_| bounds.upper.is_guess());
        let drafted = Range::new(lo.unwrap_or(Range::ALL.lo), hi.unwrap_or(Range::ALL.hi));
        let mut firm = if bounds.seen.is_empty() { drafted } else { bounds.seen };
        // A value at a known bound is legal, even if the samples are all beyond that.
        for known in [bounds.lower, bounds.upper].into_iter().filter(|bound| !bound.is_guess()) {
            firm = known.value.map_or(firm, |value| firm.hull(Range::point(value)));
        }
        // A graph or a permutation can have any of its labels in any place.
        let is_label = constraints.adopted().any(|relation| relation.claim.labels().0.contains(&var));
        if is_label || !bounds.lower.is_guess() || cases.test_count() == Some(var) {
            firm.lo = drafted.lo;
        }
        if is_label || !bounds.upper.is_guess() {
            firm.hi = drafted.hi;
        }
        Some(Self { var, bounds: bounds.clone(), firm, drafted })
    }

    fn range_in(&self, values: &Values) -> Range {
        range_of(values.column(self.var).map(|(_, value)| value))
    }

    /// The doubts about values in this range, each with its weight.
    fn doubts(&self, own: Range, layout: &Spec) -> Vec<(u32, Doubt)> {
        let (bounds, firm) = (&self.bounds, self.firm);
        let term = bounds.term.text(layout);
        let doubt = |constraint: String, value: i128, limit: i128, concern: Concern| {
            let question = format!("{term} = {} (the samples have {})", bounds.show(value), bounds.show_seen());
            (concern as u32 + doublings(value, limit), Doubt { constraint, question })
        };
        let mut doubts = Vec::new();
        if !own.is_empty() && own.lo < firm.lo {
            let concern = match own.lo {
                _ if firm.lo < 0 => Concern::Larger,
                ..=0 => Concern::Sign,
                _ if bounds.is_repeated && !bounds.is_size => Concern::Coincidence,
                _ => Concern::Smaller,
            };
            doubts.push(doubt(format!("{} <= {term}", bounds.show(firm.lo)), own.lo, firm.lo, concern));
        }
        if !own.is_empty() && own.hi > firm.hi {
            let constraint = format!("{term} <= {}", bounds.show(firm.hi));
            doubts.push(doubt(constraint, own.hi, firm.hi, Concern::Larger));
        }
        doubts
    }
}

/// About how often the smaller of two magnitudes must be doubled to reach the larger.
fn doublings(a: i128, b: i128) -> u32 {
    let (a, b) = (a.unsigned_abs().max(1), b.unsigned_abs().max(1));
    (a.max(b) / a.min(b)).ilog2()
}

impl Check {
    fn of_relation(relation: Relation, layout: &Spec) -> Option<Self> {
        let Relation { claim, standing, .. } = relation;
        let text = claim.standalone_text(layout);
        let is_in_draft = standing == Standing::Adopted;
        let concern = match standing {
            Standing::Coincidence => Concern::Coincidence,
            Standing::Usual => Concern::Usual,
            Standing::Adopted => Concern::Rule,
        };
        let doubt = Doubt { constraint: claim.text(layout), question: claim.question(layout) };
        Some(Self {
            spec: extend(layout, &text).ok()?,
            text,
            vars: claim.vars(),
            claim: Some(claim),
            is_in_draft,
            doubt,
            concern,
        })
    }

    fn of_total(total: &Bounds, layout: &Spec) -> Option<Self> {
        let claim = Claim::Compare(total.term.clone(), Operator::AtMost, Term::Constant(total.upper.value?));
        let check = Self::of_relation(Relation { claim, source: Source::Guess, standing: Standing::Adopted }, layout)?;
        Some(Self { is_in_draft: false, ..check })
    }

    fn of_habit(Habit { constraint, question, vars }: Habit, layout: &Spec) -> Option<Self> {
        let (spec, text) = (extend(layout, &constraint).ok()?, constraint.clone());
        let doubt = Doubt { constraint, question };
        Some(Self { spec, text, claim: None, vars, is_in_draft: false, doubt, concern: Concern::Coincidence })
    }

    fn of_form(form: &Form, var: VarId, concern: Concern, layout: &Spec) -> Option<Self> {
        let name = &layout.vars[var].name;
        let text = form.text(name, layout);
        let doubt = Doubt { constraint: text.clone(), question: form.question(name, layout) };
        Some(Self {
            spec: extend(layout, &text).ok()?,
            text,
            claim: None,
            vars: vec![var],
            is_in_draft: false,
            doubt,
            concern,
        })
    }

    fn is_variant_of(&self, other: &Self) -> bool {
        self.claim.as_ref().zip(other.claim.as_ref()).is_some_and(|(own, other)| own.is_variant_of(other))
    }
}

/// The guessed forms of each string, from that of the draft to the narrowest. A generator follows the last.
fn type_checks(cases: &Cases, constraints: &Constraints) -> Vec<Check> {
    let mut checks = Vec::new();
    for own in constraints.types.iter().filter(|own| cases.spec.is_text(own.var) && own.source == Source::Guess) {
        let check = |form: &Form, concern| Check::of_form(form, own.var, concern, &cases.spec);
        checks.extend(check(&own.forms[own.chosen], Concern::Rule));
        checks.extend(own.forms[..own.chosen].iter().filter_map(|form| check(form, Concern::Smaller)));
        checks.extend(own_positions(cases, own).and_then(|code| check(&code, Concern::Coincidence)));
        checks.extend(own_words(cases, own).and_then(|words| check(&words, Concern::Usual)));
    }
    checks
}

/// A stated alphabet allows far more than the words of the cases. That matters for a string that is `suspect`.
fn word_checks(cases: &mut Cases, constraints: &Constraints, suspect: impl Fn(VarId) -> bool) -> Vec<Check> {
    let is_stated = |var: VarId| constraints.type_of(var).is_some_and(|own| own.source != Source::Guess);
    let mut checks = Vec::new();
    for own in Type::as_seen(cases).iter().filter(|own| is_stated(own.var) && suspect(own.var)) {
        let forms = own_positions(cases, own).into_iter().chain(own_words(cases, own));
        checks.extend(forms.filter_map(|form| Check::of_form(&form, own.var, Concern::Coincidence, &cases.spec)));
    }
    checks
}

/// A chance comparison says nothing if it is with the number of tests, or if the samples' ranges already imply it.
fn is_worth_a_doubt(relation: &Relation, cases: &Cases) -> bool {
    let Claim::Compare(Term::Value(left), operator, Term::Value(right)) = relation.claim else { return true };
    let (left_seen, right_seen) = (cases.seen(left), cases.seen(right));
    let follows_from_ranges = match operator {
        Operator::Less => left_seen.hi < right_seen.lo,
        Operator::AtMost => left_seen.hi <= right_seen.lo,
        Operator::Equal => false,
        Operator::Unequal => left_seen.meet(right_seen).is_empty(),
    };
    relation.standing > Standing::Coincidence || !(follows_from_ranges || cases.test_count() == Some(right))
}
