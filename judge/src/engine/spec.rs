//! Uses a problem's input spec as a validator and as a generator.

use super::{ProblemContext, Rejection, RejectionKind, ValidationMode};
use crate::error::{Error, FileError};
use crate::exec::cache::{Digest, Key};
use crate::inputs::{self, Closest, Shape, Spec};
use crate::judging::case::Content;
use crate::model::{CaseSettings, MIB, SpecCase, show_size};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Validation holds the input and its values in memory.
const MAX_INPUT_BYTES: u64 = 256 * MIB;
/// How many inputs are generated for one case, to find one that the validator programs accept too.
const MAX_FILTERED: u64 = 200;
const MAX_FILTERED_BYTES: usize = 200 << 20;

impl ProblemContext<'_> {
    /// Parses the spec on first use. The inner error is a fault in it.
    pub fn parse_spec(&self) -> Option<Result<&Spec, &FileError>> {
        let programs = &self.problem.programs;
        let file = programs.spec.as_ref()?;
        let parse = || {
            inputs::parse(&file.text, &programs.constants).map_err(|error| {
                let path = self.problem.paths.shown(&file.source.path());
                FileError::new(&path, error.to_string()).at_line(Some(error.line as u64))
            })
        };
        Some(self.spec.get_or_init(parse).as_ref())
    }

    pub fn spec(&self) -> Result<Option<&Spec>, Error> {
        Ok(self.parse_spec().transpose().map_err(FileError::clone)?)
    }

    /// How near a valid input comes to each bound, which is nothing without a spec. The cache is used if there is a `digest`.
    pub fn validate_with_spec(
        &self,
        input: &mut Content,
        digest: Option<Digest>,
        settings: &CaseSettings,
    ) -> Result<Result<Closest, Rejection>, Error> {
        let Some(spec) = self.spec()? else { return Ok(Ok(Closest::new())) };
        let key = digest.map(|digest| self.spec_key("spec validation").value(&(&settings.groups, digest)).digest());
        if let Some(cached) = key.and_then(|key| self.engine.read_cached(&key)) {
            return Ok(cached);
        }
        let (validator, text) = (self.problem.programs.validators.len(), input.bytes(MAX_INPUT_BYTES + 1)?);
        if text.len() as u64 > MAX_INPUT_BYTES {
            let message = format!("a spec checks inputs of up to {}", show_size(MAX_INPUT_BYTES));
            return Ok(Err(Rejection { validator, kind: RejectionKind::Crashed, message, line: None }));
        }
        let outcome = inputs::validate(&spec.select(&settings.groups), &text).map_err(|invalid| Rejection {
            validator,
            kind: RejectionKind::Invalid,
            message: invalid.to_string(),
            line: Some(invalid.line),
        });
        if let Some(key) = key.filter(|_| input.is_unchanged()) {
            self.engine.write_cached(&key, &outcome);
        }
        Ok(outcome)
    }

    pub(super) fn spec_key(&self, purpose: &str) -> Key {
        let programs = &self.problem.programs;
        Key::new(purpose).value(&(programs.spec.as_ref().map(|it| &it.text), &programs.constants))
    }

    /// Covers the spec and the validator programs.
    pub(super) fn validators_key(&self, purpose: &str, settings: &[&CaseSettings]) -> Result<Key, Error> {
        let mut key = self.spec_key(purpose);
        for validator in &self.problem.programs.validators {
            key = key.value(&(self.build_tool(&validator.source)?.ok().map(|it| it.digest), validator.only_42));
        }
        settings.iter().try_fold(key, |key, it| {
            super::keys::with_files(key.value(&(&it.validator_args, &it.validator_variables, &it.groups)), &it.files)
        })
    }

    /// Caches what depends only on `question`, the spec and the validator programs under these settings.
    pub fn remembered<T: Serialize + DeserializeOwned>(
        &self,
        question: &str,
        settings: &[&CaseSettings],
        answer: impl FnOnce() -> Result<T, Error>,
    ) -> Result<T, Error> {
        let key = || Ok::<_, Error>(self.validators_key("spec probe", settings)?.bytes(question).digest());
        let before = key()?;
        if let Some(cached) = self.engine.read_cached(&before) {
            return Ok(cached);
        }
        let answer = answer()?;
        if key()? == before {
            self.engine.write_cached(&before, &answer);
        }
        Ok(answer)
    }

    /// The first input for the seed that the validator programs accept under all these settings. The inner error says why there is none.
    pub(super) fn generate_from_spec(
        &self,
        case: &SpecCase,
        seed: u64,
        settings: &[CaseSettings],
    ) -> Result<Result<Content, String>, Error> {
        let Some(spec) = self.spec()? else { return Ok(Err("there is no input spec".into())) };
        let extended = inputs::extend(spec, &case.constraints).map_err(|error| format!("in `where`: {error}"));
        let (spec, shape) =
            match extended.and_then(|spec| Ok((spec.select(&settings[0].groups), Shape::parse(&case.shape)?))) {
                Ok(both) => both,
                Err(why) => return Ok(Err(why)),
            };
        let (mut bytes, mut tried) = (0, 0);
        loop {
            // Other cases have the neighbouring seeds.
            let input = match inputs::generate(&spec, shape, seed.wrapping_add(tried << 40)) {
                Ok(input) => input,
                Err(why) => return Ok(Err(why.to_string())),
            };
            (bytes, tried) = (bytes + input.len(), tried + 1);
            let mut input = Content::of_bytes(input);
            let rejection = |it| self.program_rejections(&mut input, None, it, ValidationMode::New).next();
            let rejection = settings.iter().find_map(rejection).transpose()?;
            match rejection {
                Some(it) if it.is_invalid() && (tried == MAX_FILTERED || bytes > MAX_FILTERED_BYTES) => {
                    let name = &self.problem.programs.input_validator(it.validator).name;
                    return Ok(Err(format!(
                        "{name} rejects all {tried} inputs that the spec gave; for the last it says: {}",
                        it.message
                    )));
                }
                Some(rejection) if rejection.is_invalid() => {}
                _ => return Ok(Ok(input)),
            }
        }
    }
}
