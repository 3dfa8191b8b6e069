//! The attachments, and other folders that are copied as they are.

use super::names::{unused_name, valid_name};
use super::{Entry, TargetFormat, Writer};
use crate::formats::guard::check_own_file;
use crate::formats::{self, paths, task};
use crate::model::{DriverKind, Drivers, is_hidden_or_backup};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

impl Writer<'_> {
    pub(super) fn add_attachments(&mut self) {
        let folder = |name| paths::join(&self.problem.paths.root, name);
        let [solution, input, output] = ["solution", "input_visualizer", "output_visualizer"].map(folder);
        self.attach_own_folders();
        // In other formats, a folder of that name may hold programs.
        if self.problem.format.is_kattis() {
            self.add_folder(&solution, "solution", |_| true);
        }
        for visualizer in [input, output].iter().filter(|folder| folder.is_dir()) {
            match self.is_legacy() {
                true => self.leave_out(visualizer, "a visualizer"),
                false => self.add_folder(visualizer, &paths::name_of(visualizer), |_| true),
            }
        }
    }

    /// The folder of the package whose files contestants get.
    pub(super) fn attachments_folder(&self) -> &'static str {
        if self.target.format == TargetFormat::Cms { task::ATTACHMENTS } else { "attachments" }
    }

    pub(super) fn attach_own_folders(&mut self) {
        self.attach(&formats::attachments_folder(self.problem));
        self.attach(&paths::join(&self.problem.paths.root, "starter"));
        self.warn_of_constants();
    }

    fn warn_of_constants(&mut self) {
        let attached =
            self.layout.files.iter().filter(|(name, _)| Path::new(name).starts_with(self.attachments_folder()));
        let with_constant = |(_, entry): (_, &Entry)| {
            let Entry::Copy(path) = entry else { return None };
            let text = paths::read_for_searching(path, paths::MANIFEST_SIZE).ok()?;
            let mut tokens = self.problem.programs.constants.keys().map(|name| format!("{{{{{name}}}}}"));
            Some((path.clone(), tokens.find(|token| text.contains(token))?))
        };
        for (path, token) in Vec::from_iter(attached.filter_map(with_constant)) {
            self.warn(&path, format!("is attached as it is, so contestants get `{token}` and not its value"));
        }
    }

    /// Only a `2025-09` package can keep the subfolders of its source's attachments.
    pub(super) fn attach(&mut self, folder: &Path) {
        let keeps_folders = self.target.format == TargetFormat::Kattis && folder.ends_with("attachments");
        for file in self.files_in(folder, |_| true) {
            let own = paths::name_of(&file);
            let between = file.parent().and_then(|parent| parent.strip_prefix(folder).ok()).filter(|_| keeps_folders);
            let between = between.into_iter().flatten().map(|name| valid_name(&paths::text_of(name)));
            let into = Vec::from_iter([self.attachments_folder().to_owned()].into_iter().chain(between)).join("/");
            let is_taken = |name: &str| self.layout.files.contains_key(&format!("{into}/{name}"));
            let name =
                Some(valid_name(&own)).filter(|name| !is_taken(name)).unwrap_or_else(|| unused_name(&own, is_taken));
            if name != own {
                self.warn(&file, format!("is attached as `{name}`"));
            }
            if self.is_legacy() && file.metadata().is_ok_and(|file| file.len() == 0) {
                self.leave_out(&file, "an empty attachment");
            } else {
                self.add(format!("{into}/{name}"), Entry::Copy(file));
            }
        }
    }

    pub(super) fn add_folder(&mut self, from: &Path, to: &str, is_wanted: impl Fn(&Path) -> bool) {
        for file in self.files_in(from, is_wanted) {
            let name = format!("{to}/{}", file.strip_prefix(from).unwrap_or(&file).display());
            match self.layout.files.get(&name) {
                Some(Entry::Copy(other)) if std::fs::read(other).ok() != std::fs::read(&file).ok() => {
                    self.leave_out(&file, "two different files with one name");
                }
                _ => self.add(name, Entry::Copy(file)),
            }
        }
    }

    fn files_in(&mut self, folder: &Path, is_wanted: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
        let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
        let visible =
            walk.filter_entry(|it| it.depth() == 0 || !is_hidden_or_backup(&it.file_name().to_string_lossy()));
        let files = visible.flatten().filter(|it| it.depth() > 0 && it.file_type().is_file()).map(|it| it.into_path());
        let mut files: Vec<_> = files
            .map(|it| it.strip_prefix(".").map_or(it.clone(), Path::to_owned))
            .filter(|it| is_wanted(it))
            .collect();
        // Polygon's graders are in a scratch folder.
        let is_included = |drivers: &Drivers| drivers.kind == DriverKind::Included && drivers.folder == folder;
        let is_drivers = self.problem.programs.drivers.as_ref().is_some_and(is_included);
        files.retain(|file| match check_own_file(&self.problem.paths, file) {
            Err(error) if !is_drivers => {
                self.refuse(file, &format!("a file that {}", error.message), "copy it in");
                false
            }
            _ => true,
        });
        files
    }
}
