use super::{Error, Status};
use crate::process::Cancel;
#[derive(clap::Args)]
pub struct Args {}
pub fn verify(_: &Args, _: Cancel) -> Result<Status, Error> {
    Err(Error::Usage("this command is not built yet".into()))
}
/// The exit status, before findings are counted.
pub fn status(_: &crate::model::Report) -> Status {
    Status::CouldNotJudge
}
