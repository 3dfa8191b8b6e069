//! Problems described by `problem.toml`.

mod expected;
mod generated;
mod programs;

use super::guard::PathGuard;
use super::labels::LabelScope;
use super::settings::{self, SharedKeys};
use super::{label_rules, pairing, paths, spec, statements, submissions, subtasks, toml_file};
use crate::error::FileError;
use crate::model::{
    Code, Contest, Credit, DriverKind, Drivers, Format, GeneratedCase, Package, Settings, Validation, ValidationCase,
    seeded_commands,
};
use programs::Common;
use std::path::{Path, PathBuf};

const FILE: &str = "problem.toml";
const KEYS: [&str; 14] = [
    "title",
    "url",
    "authors",
    "source",
    "license",
    "rights_owner",
    "data",
    "reference",
    "driver",
    "stress",
    "generated",
    "constants",
    "include",
    "submissions",
];
/// The subfolders that hold no cases when a problem keeps its cases in its own folder.
const OWN_FOLDERS: [&str; 4] = ["invalid", "submissions", "drivers", "starter"];

pub fn read(package: &mut Package, guard: &PathGuard) -> Result<Vec<PathBuf>, FileError> {
    let root = package.paths.root.clone();
    [FILE, label_rules::FILE].iter().try_for_each(|name| guard.check(&paths::join(&root, name)))?;
    package.format = Format::Native;
    package.paths.data = Some(paths::join(&root, "data")).filter(|data| data.is_dir()).unwrap_or(root.clone());
    let (own, common) = read_manifest(package)?;
    let data = package.paths.data.clone();
    // A data folder that `gen` has yet to make holds no cases.
    if paths::present(&data) {
        let reserved = if data == root { &OWN_FOLDERS[..] } else { &OWN_FOLDERS[..1] };
        package.cases = pairing::cases(&data, reserved, package)?;
    }
    let invalid = paths::join(&data, "invalid");
    if invalid.is_dir() {
        package.ignored.retain(|ignored| ignored.path != invalid);
        for mut case in pairing::cases(&invalid, &[], package)? {
            case.name.insert_str(0, "invalid/");
            package.validation_cases.push(ValidationCase { case, kind: Validation::InvalidInput });
        }
    }
    let groups: Vec<_> = own.subtasks.iter().map(|subtask| subtask.name.clone()).collect();
    finish(package, own, guard)?;

    let (manifest, groups) = (paths::join(&root, FILE), Vec::from_iter(groups.iter().map(String::as_str)));
    let mut found = submissions::read(package, LabelScope::Overall, None)?;
    found.iter_mut().for_each(|submission| common.add_to(&mut submission.source));
    label_rules::apply(&mut found, package)?;
    toml_file::read_key(&manifest, "submissions", |table| expected::apply(table, &groups, &mut found, package))?;
    submissions::add(package, found);
    Ok(vec![manifest, paths::join(&root, label_rules::FILE)])
}

/// The key `driver`, for the drivers in `folder`.
fn driver_kind(entry: &toml_file::Entry, folder: &Path) -> Result<DriverKind, FileError> {
    let is_mandatory = entry.choice(&[("optional", false), ("mandatory", true)])?;
    if is_mandatory && !folder.is_dir() {
        let error = entry.error("the driver is mandatory, but there is no folder `drivers`");
        return Err(error.with_help("put one for each language there, such as drivers/cpp/grader.cpp"));
    }
    Ok(if is_mandatory { DriverKind::Mandatory } else { DriverKind::Optional })
}

/// Also for a plain folder, which is the same without a manifest.
pub fn finish(package: &mut Package, own: SharedKeys, guard: &PathGuard) -> Result<(), FileError> {
    subtasks::arrange(package, &own.subtasks)?;
    settings::apply(&own.settings, package);
    package.stated = own.settings;
    package.metadata.statements = statements::find(&package.paths.root, guard);
    Ok(())
}

/// What the manifest in this folder states.
pub fn settings_of(root: &Path) -> Result<Settings, FileError> {
    let mut package = Package::default();
    package.paths.root = root.to_owned();
    Ok(read_manifest(&mut package)?.0.settings)
}

fn read_manifest(package: &mut Package) -> Result<(SharedKeys, Common), FileError> {
    let manifest = paths::join(&package.paths.root, FILE);
    let (mut shared, common) = (SharedKeys::default(), Common::read(&manifest)?);
    let (mut source, mut url) = (None, None);
    let mut drivers = Drivers { folder: paths::join(&package.paths.root, "drivers"), kind: DriverKind::Optional };
    toml_file::read(&manifest, |entry| {
        match entry.key {
            "title" => package.metadata.titles = [(String::new(), entry.get()?)].into(),
            "url" => url = Some(entry.get::<String>()?),
            "source" => source = Some(entry.get()?),
            "authors" => {
                let credit = |name| Credit { role: "authors".into(), name };
                package.metadata.credits = entry.strings()?.into_iter().map(credit).collect();
            }
            "license" => package.metadata.license = Some(entry.get()?),
            "rights_owner" => package.metadata.rights_owner = Some(entry.get()?),
            "data" => {
                package.paths.data = entry.resolve(&entry.get::<String>()?);
                if package.paths.data.is_file() {
                    return Err(entry.error("`data` names a file, not a folder"));
                }
            }
            "reference" => package.programs.reference = Some(common.program(entry)?),
            "driver" => drivers.kind = driver_kind(entry, &drivers.folder)?,
            // These are read before or after the others.
            key if KEYS.contains(&key) => {}
            _ => shared.read(entry, &KEYS)?,
        }
        Ok(())
    })?;
    package.programs.drivers = drivers.folder.is_dir().then_some(drivers);
    package.metadata.sources.extend(source.or(url.clone()).map(|name| Contest { name, url }));
    shared.conflicts().into_iter().for_each(|conflict| conflict.warn(Code::ConflictingSettings, package));
    let Settings { checker, interactor, generator, validator, .. } = &mut shared.settings;
    [checker, interactor, generator, validator].into_iter().flatten().for_each(|source| common.add_to(source));
    package.programs.constants.clone_from(&common.constants);
    read_generators(&manifest, &common, &mut shared.settings, package)?;
    Ok((shared, common))
}

fn read_generators(
    manifest: &Path,
    common: &Common,
    settings: &mut Settings,
    package: &mut Package,
) -> Result<(), FileError> {
    let has_spec = settings.spec.is_some() || paths::present(&paths::join(&package.paths.root, spec::FILE));
    let reader = generated::Reader { common, generator: settings.generator.as_ref(), has_spec };
    toml_file::read(manifest, |entry| match entry.key {
        "generated" => reader.cases(entry).map(|cases| package.generated = cases),
        "stress" => reader.stress(entry).map(|lines| package.programs.stress = lines),
        _ => Ok(()),
    })?;
    let programs = &mut package.programs;
    if programs.stress.is_empty() {
        programs.stress = seeded_commands(package.generated.iter().filter_map(GeneratedCase::recipe));
    }
    settings.generator = settings.generator.take().or(programs.stress.first().map(|it| it.generator.clone()));
    programs.generator.clone_from(&settings.generator);
    Ok(())
}
