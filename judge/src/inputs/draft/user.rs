//! The constraints that the user adds with `--where`. The cases need not meet them.

use super::cases::Cases;
use super::claim::{Source, Term};
use super::constraints::Constraints;
use super::given::{Given, declaration, free_length, uses_a_set};
use crate::inputs::parse::{SpecError, contradiction_in, extend, split_constraints};
use crate::inputs::spec::{Spec, VarId};

const MAX_CONSTRAINTS: usize = 200;
/// A constraint must still fit a line of a spec when it is indented.
const MAX_BYTES: usize = 980;

/// Why the constraints of `--where` cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("in --where: {0}")]
pub struct WhereError(String);

impl WhereError {
    fn of_syntax(error: &SpecError, layout: &Spec) -> Self {
        let names: Vec<_> = layout.input_vars().map(|var| layout.vars[var].name.as_str()).collect();
        Self(format!("{error}\nthe names of the input are {}", names.join(", ")))
    }
}

fn split(texts: &[String]) -> Result<Vec<&str>, WhereError> {
    let all: Vec<_> = texts.iter().flat_map(|text| split_constraints(text)).collect();
    if all.len() > MAX_CONSTRAINTS || all.iter().any(|constraint| constraint.len() > MAX_BYTES) {
        let limit = format!("at most {MAX_CONSTRAINTS} constraints of {MAX_BYTES} bytes each");
        return Err(WhereError(format!("it takes {limit}; put more in an input spec")));
    }
    Ok(all)
}

/// A spec with these constraints as well as its own.
pub fn narrowed(spec: &Spec, texts: &[String]) -> Result<Spec, WhereError> {
    let narrowed = extend(spec, &split(texts)?.join("\n")).map_err(|error| WhereError::of_syntax(&error, spec))?;
    contradiction_in(&narrowed).filter(|_| !texts.is_empty()).map_or(Ok(narrowed), |why| Err(WhereError(why)))
}

/// Reads the cases again for each type that makes a number a string, or gives it other decimal places.
pub fn retype(cases: &mut Cases, texts: &[String]) -> Result<(), WhereError> {
    for text in split(texts)? {
        let Some((vars, form)) = declaration(text, &cases.spec) else { continue };
        if let Some(retyped) = cases.retyped(&vars, form) {
            *cases = retyped;
        } else if form.starts_with("real(") {
            return Err(WhereError(format!(
                "the cases cannot be read with `{text}`; allow as many places as they have"
            )));
        }
    }
    Ok(())
}

/// Adds the constraints in place of the guesses and the statement's bounds, and returns them.
pub fn add(constraints: &mut Constraints, cases: &Cases, texts: &[String]) -> Result<Vec<Given>, WhereError> {
    let parse = |text| Given::parse(text, &cases.spec).map_err(|error| WhereError::of_syntax(&error, &cases.spec));
    let (of_sets, others): (Vec<_>, Vec<_>) = split(texts)?.into_iter().partition(|text| uses_a_set(text));
    let of_sets = (!of_sets.is_empty()).then(|| of_sets.join("; "));
    let all: Vec<Given> = others.into_iter().chain(of_sets.as_deref()).map(parse).collect::<Result<_, _>>()?;
    for given in &all {
        given.vars.iter().for_each(|&var| free_length(constraints, cases, var));
        constraints.named_by_user.extend(&given.vars);
        given.add_to(constraints, cases, Source::User);
    }
    match constraints.known(cases).and_then(|known| contradiction_in(&known)) {
        Some(_) if all.is_empty() => Ok(all),
        Some(why) if constraints.citations.is_empty() => Err(WhereError(why)),
        Some(why) => {
            Err(WhereError(format!("{why}; a bound of the statement holds until you give one for the same side")))
        }
        None => Ok(all),
    }
}

/// Whoever has given the constraints of some values has said how they relate, so those guesses go.
pub fn drop_answered_guesses(constraints: &mut Constraints) {
    let is_named = |var: &VarId| constraints.named_by_user.contains(var);
    constraints
        .relations
        .retain(|relation| relation.source != Source::Guess || !relation.claim.vars().iter().all(is_named));
    for bounds in constraints.bounds.iter_mut().filter(|bounds| bounds.upper.source == Source::Guess) {
        if matches!(&bounds.term, Term::Sum(var) if is_named(var)) {
            bounds.upper.source = Source::Implied;
        }
    }
}
