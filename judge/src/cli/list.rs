use super::flags::{Overrides, Selection};
use super::session::Session;
use super::{Error, Status, complain, output};
use crate::{formats, report};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    overrides: Overrides,
}

pub fn list(args: &Args) -> Result<Status, Error> {
    let mut session = Session::open()?;
    let locations = formats::locate(&args.selection.problems, &[])?;
    let loaded = session.load(&locations, &args.overrides.settings(), &args.selection)?;
    output::print(|out| report::list(&loaded.problems, out))?;
    let found = if loaded.problems.iter().any(|problem| problem.cases.is_empty()) {
        Status::CouldNotJudge
    } else {
        Status::Passed
    };
    Ok(loaded.broken.into_iter().map(|(_, error)| complain(error.into())).fold(found, Status::max))
}
