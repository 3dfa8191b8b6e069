use super::{Error, Status};
#[derive(clap::Args)]
pub struct Args {}
pub fn report(_: &Args) -> Result<Status, Error> {
    Err(Error::Usage("this command is not built yet".into()))
}
