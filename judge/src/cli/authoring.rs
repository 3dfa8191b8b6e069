use super::{Error, Status};
use crate::process::Cancel;
#[derive(clap::Args)]
pub struct GenArgs {}
pub fn generate(_: &GenArgs, _: Cancel) -> Result<Status, Error> {
    Err(Error::Usage("this command is not built yet".into()))
}
#[derive(clap::Args)]
pub struct NewArgs {}
pub fn new(_: &NewArgs) -> Result<Status, Error> {
    Err(Error::Usage("this command is not built yet".into()))
}
/// The exit status, before findings are counted.
pub fn status(_: &crate::model::Report) -> Status {
    Status::CouldNotJudge
}
