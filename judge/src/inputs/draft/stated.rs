//! What a draft takes from the statement, and what it knows to be missing.

use super::bounds::{Bound, Side};
use super::cases::Cases;
use super::claim::{Claim, Relation, Source, Standing, Term};
use super::constraints::Constraints;
use super::forms::Form;
use super::given::{Given, declaration, free_length};
use super::lines::cite;
use crate::inputs::parse::{contradiction_in, extend};
use crate::inputs::spec::{Property, Relation as Operator, Spec, VarId};
use crate::inputs::statement::{Citation, Fact, Reading};

/// Any further facts count as not understood.
const MAX_FACTS: usize = 300;
/// How much of a sentence is quoted where the user has to read it.
const QUOTED_CHARACTERS: usize = 240;
/// The bounds of a draft on a side for which the statement gave none.
const GENEROUS_SIZE: i128 = 1_000_000;
const GENEROUS_VALUE: i128 = 10i128.pow(18);
const GENEROUS_PLACES: u32 = 15;

/// What came of a statement, besides the constraints.
#[derive(Default)]
pub struct Stated {
    /// How many of its facts hold in the cases. With none, it counts as no statement.
    pub facts: usize,
    dropped: Vec<Dropped>,
    unread: Vec<Unanswered>,
}

/// A fact that the cases or the earlier facts contradict.
struct Dropped {
    vars: Vec<VarId>,
    note: String,
}

struct Unanswered {
    /// It is empty if the sentence could be about any value.
    vars: Vec<VarId>,
    citation: Citation,
}

/// Something that may make any input illegal, as far as the draft knows.
#[derive(Clone)]
pub struct Gap {
    pub vars: Vec<VarId>,
    /// A clause such as "no upper bound was read for k".
    pub text: String,
    pub is_sentence: bool,
}

impl Unanswered {
    fn is_about_any(&self, vars: &[VarId]) -> bool {
        self.vars.is_empty() || vars.is_empty() || self.vars.iter().any(|var| vars.contains(var))
    }
}

/// Reads the cases again for each type that they keep, since it may make a number a string or give it other places.
pub fn retype(cases: &mut Cases, reading: &Reading) {
    for fact in reading.facts.iter().take(MAX_FACTS) {
        let Some((vars, form)) = declaration(&fact.constraint, &cases.spec) else { continue };
        if let Some(mut retyped) = cases.retyped(&vars, form)
            && retyped.keep(&fact.constraint)
        {
            *cases = retyped;
        }
    }
}

/// Adds the facts that all cases keep. A validator that has shown bounds has also been asked about the types and the
/// relations, so the statement then only fills in the constant bounds that it has not shown.
pub fn add_facts(constraints: &mut Constraints, cases: &mut Cases, reading: Reading) -> Stated {
    let mut sources = constraints.bounds.iter().flat_map(|bounds| [bounds.lower.source, bounds.upper.source]);
    let was_validated = sources.any(|source| source == Source::Validator);
    let mut stated = Stated::default();
    for unread in reading.unread {
        stated.add_unread(unread.citation, unread.names.iter().filter_map(|name| cases.spec.find(name)).collect());
    }
    let mut facts = Vec::new();
    for fact in reading.facts {
        match Given::parse(&fact.constraint, &cases.spec) {
            Ok(given) if facts.len() < MAX_FACTS => facts.push((given, fact)),
            // A type that the cases cannot be read with.
            Err(_) if let Some((vars, _)) = declaration(&fact.constraint, &cases.spec) => {
                stated.drop(&fact, vars, "a sample contradicts");
            }
            _ => stated.add_unread(fact.citation, Vec::new()),
        }
    }
    // The bounds of its labels say where a structure starts counting. Of two equal facts, the formula is cited.
    facts.sort_by_key(|(given, fact)| (given.is_structure(), !fact.is_explicit));
    for (given, fact) in facts {
        let mut with_fact = constraints.clone();
        if !was_validated || given.is_constant_bound() {
            let source = with_fact.source_for(&fact.citation);
            given.add_to(&mut with_fact, cases, source);
        }
        let objection = if !is_kept(&given, constraints, cases) {
            "a sample contradicts"
        } else if with_fact.known(cases).is_none_or(|known| contradiction_in(&known).is_some()) {
            "another line contradicts"
        } else {
            *constraints = with_fact;
            stated.facts += 1;
            continue;
        };
        // A bound or a type that goes leaves a gap of its own. Any other guarantee was misread, so the real one is unknown.
        if !given.is_constant_bound() && !given.is_type() {
            stated.add_unread(fact.citation.clone(), given.vars.clone());
        }
        stated.drop(&fact, given.vars, objection);
    }
    stated
}

fn is_kept(fact: &Given, constraints: &Constraints, cases: &mut Cases) -> bool {
    let mut lines = vec![fact.text.clone()];
    for bounds in fact.vars.iter().filter_map(|&var| constraints.bounds_of(var)).filter(|_| fact.is_structure()) {
        let lowest = bounds.lower.value.filter(|_| bounds.lower.source != Source::Guess);
        lines.extend(lowest.map(|lo| format!("{} <= {}", bounds.show(lo), bounds.term.text(&cases.spec))));
    }
    // The alphabet of a bracket sequence says which kinds of bracket it has.
    for own in fact.vars.iter().filter_map(|&var| constraints.type_of(var)) {
        if let [form @ Form::Stated(_)] = &own.forms[..] {
            lines.push(form.text(&cases.spec.vars[own.var].name, &cases.spec));
        }
    }
    extend(&cases.spec, &lines.join("\n")).is_ok_and(|spec| cases.meet(&spec))
}

/// Once the statement bounds a term, another upper bound that the cases keep is probably chance. This is for a draft
/// that a validator may still correct, and which therefore keeps its guesses.
pub fn demote_guessed_limits(constraints: &mut Constraints) {
    let is_stated = |source| matches!(source, Source::Statement(_));
    let by_constant = constraints.bounds.iter().filter(|bounds| is_stated(bounds.upper.source));
    let by_relation = constraints.relations.iter().filter(|relation| is_stated(relation.source));
    let mut limited: Vec<Term> = by_constant.map(|bounds| bounds.term.clone()).collect();
    limited.extend(by_relation.filter_map(|relation| relation.claim.bounded()));
    for relation in constraints.relations.iter_mut().filter(|relation| relation.source == Source::Guess) {
        if relation.claim.inequality().is_some_and(|(left, _)| limited.contains(left)) {
            relation.standing = Standing::Coincidence;
        }
    }
}

/// The statement says how long a string is, so the guessed type must not.
pub fn free_all_lengths(constraints: &mut Constraints, cases: &Cases) {
    for var in cases.named() {
        free_length(constraints, cases, var);
    }
}

impl Stated {
    fn drop(&mut self, fact: &Fact, vars: Vec<VarId>, objection: &str) {
        let note = format!("{objection} `{}`, read in {}", fact.constraint, cite(&fact.citation, QUOTED_CHARACTERS));
        self.dropped.push(Dropped { vars, note });
    }

    fn add_unread(&mut self, citation: Citation, vars: Vec<VarId>) {
        if self.unread.iter().all(|earlier| earlier.citation != citation) {
            self.unread.push(Unanswered { vars, citation });
        }
    }

    /// Forgets the sentences that the user's constraints answer. Which constraint is for which sentence is not known, so
    /// a sentence goes only if there are as many constraints on its values as there are sentences about them.
    pub fn answer_with(&mut self, added: &[Given]) {
        let answers: Vec<_> = added.iter().filter(|given| given.may_answer_a_sentence()).collect();
        let is_answered: Vec<bool> = (self.unread.iter())
            .map(|unread| {
                let rivals = self.unread.iter().filter(|other| unread.is_about_any(&other.vars)).count();
                answers.iter().filter(|answer| unread.is_about_any(&answer.vars)).count() >= rivals
            })
            .collect();
        for (unread, is_answered) in std::mem::take(&mut self.unread).into_iter().zip(is_answered) {
            if is_answered {
                let sentence = cite(&unread.citation, QUOTED_CHARACTERS);
                let note = format!("the doubt about {sentence}, which --where is taken to answer");
                self.dropped.push(Dropped { vars: Vec::new(), note });
            } else {
                self.unread.push(unread);
            }
        }
    }

    /// A gap for each sentence that was not understood.
    pub fn unread_gaps(&self, cases: &Cases) -> Vec<Gap> {
        let gap = |unread: &Unanswered| Gap {
            vars: if unread.vars.is_empty() { cases.named() } else { unread.vars.clone() },
            text: format!("a sentence was not understood, in {}", cite(&unread.citation, QUOTED_CHARACTERS)),
            is_sentence: true,
        };
        self.unread.iter().map(gap).collect()
    }

    /// The sentences that were not understood, and the values that still have no upper bound or no alphabet.
    pub fn gaps(&self, constraints: &Constraints, cases: &Cases) -> Vec<Gap> {
        let spec = &cases.spec;
        let mut gaps = self.unread_gaps(cases);
        let unbounded = constraints.bounds.iter().filter(|bounds| bounds.upper.source == Source::Guess);
        let unbounded = unbounded.filter_map(|bounds| bounds.term.as_var()).collect();
        gaps.extend(self.missing("upper bound", unbounded, |var| Term::Value(var).text(spec)));
        let untyped = constraints.types.iter().filter(|own| own.source == Source::Guess && spec.is_text(own.var));
        gaps.extend(self.missing("alphabet", untyped.map(|own| own.var).collect(), |var| spec.vars[var].name.clone()));
        gaps
    }

    fn missing(&self, what: &str, vars: Vec<VarId>, show: impl Fn(VarId) -> String) -> Option<Gap> {
        let mut text = format!("no {what} was read for {}", Vec::from_iter(vars.iter().copied().map(show)).join(", "));
        for dropped in self.dropped.iter().filter(|dropped| dropped.vars.iter().any(|var| vars.contains(var))) {
            text += &format!("; {}", dropped.note);
        }
        (!vars.is_empty()).then_some(Gap { vars, text, is_sentence: false })
    }

    /// A clause for each fact that was dropped.
    pub fn dropped(&self) -> Vec<String> {
        self.dropped.iter().map(|dropped| dropped.note.clone()).collect()
    }
}

/// A statement lists the rules, so what else the cases keep is chance. The exceptions are the relations of a value with
/// a gap, and those for which the cases are strong evidence of a rule that was not noticed.
pub fn keep_only_suspected_relations(constraints: &mut Constraints, gaps: &[Gap], layout: &Spec) {
    let adopted: Vec<Claim> = constraints.adopted().map(|relation| relation.claim.clone()).collect();
    let is_evident = |relation: &Relation| match relation.claim {
        // That the values also differ is far less certain than their order.
        Claim::Sorted(var) => relation.is_adopted() || adopted.contains(&Claim::Increasing(var)),
        Claim::Graph { property: Property::Tree, .. } | Claim::Permutation { .. } | Claim::Once { .. } => {
            relation.is_adopted()
        }
        Claim::Compare(Term::Value(text), Operator::Equal, _) => relation.is_adopted() && layout.is_text(text),
        _ => false,
    };
    let has_gap = |var: &VarId| gaps.iter().any(|gap| gap.vars.contains(var));
    constraints.relations.retain_mut(|relation| {
        if relation.source != Source::Guess || is_evident(relation) {
            relation.standing = Standing::Adopted;
            return true;
        }
        relation.claim.vars().iter().any(has_gap)
    });
}

/// The constraints with no guess that could exclude a legal input.
pub fn generous(constraints: &Constraints, cases: &Cases) -> Constraints {
    let mut generous = constraints.clone();
    generous.is_generous = true;
    generous.relations.retain(|relation| relation.source != Source::Guess);
    for own in generous.types.iter_mut().filter(|own| own.source == Source::Guess) {
        own.chosen = own.forms.len();
        own.forms.push(match own.forms[0] {
            Form::Decimal { places, .. } => Form::Decimal { min_places: 0, places: places.max(GENEROUS_PLACES) },
            _ => Form::Any,
        });
    }
    for bounds in generous.bounds.iter_mut().filter(|bounds| !bounds.is_total()) {
        let far = if bounds.is_size { GENEROUS_SIZE } else { GENEROUS_VALUE * bounds.one() };
        let is_text = bounds.term.as_var().is_some_and(|var| cases.spec.is_text(var));
        let lowest = if bounds.seen.lo < 0 { -far } else { i128::from(is_text) };
        for (side, limit) in [(Side::Lower, lowest), (Side::Upper, far)] {
            if let Bound { value: Some(value), source: Source::Guess } = bounds.side(side) {
                *value = if side == Side::Lower { limit.min(*value) } else { limit.max(*value) };
            }
        }
    }
    generous
}
