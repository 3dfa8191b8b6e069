//! The checker, the interactor and the input validators, as programs that exit with 42 and 43.

use crate::formats::export::adapter::{quoted, run_line};
use crate::formats::export::names::{split_extension, unused_name};
use crate::formats::export::{Entry, Writer};
use crate::inputs::cpp;
use crate::model::{Bundle, Code, Protocol};
use std::collections::BTreeSet;

const START: &str = "#!/bin/sh\nhere=$(cd \"$(dirname \"$0\")\" && pwd)\n";
/// DOMjudge renames an interactor's `run` to `runjury`.
const RESERVED: [&str; 6] = ["build", "run", "runjury", "checker", "interactor", "validator"];
/// The legacy format gives all validators the same arguments.
const WITHOUT_SPEC_FLAGS: &str =
    "for word; do\n    shift\n    case $word in --spec-group=*) ;; *) set -- \"$@\" \"$word\" ;; esac\ndone\n";

impl Writer<'_> {
    pub(super) fn add_output_validator(&mut self) {
        let folder = if self.is_legacy() {
            format!("output_validators/{}", self.material.id)
        } else {
            "output_validator".into()
        };
        let kind = &self.problem.kind;
        let Some(last) = kind.programs().next_back() else {
            if !self.is_compared_by_target() {
                let checker = self.comparing_checker();
                self.add_native_validator(&folder, ("checker", &checker));
            }
            return;
        };
        let needs_score = self.is_legacy() && self.gives_points;
        if needs_score && !kind.checks_output_files() {
            self.refuse(&last.source.path(), "points from an interactor or from several passes", "use --format kattis");
        }
        let programs = self.checking_programs();
        if last.protocol == Protocol::Kattis && !needs_score {
            self.add_native_validator(&folder, programs[0]);
        } else {
            let adapter = self.adapter(&programs, needs_score);
            self.add_scripted(&folder, &programs, adapter);
        }
    }

    /// For a program of the Kattis protocol. DOMjudge has its own, older commands for one that comes without scripts.
    fn add_native_validator(&mut self, folder: &str, program @ (_, bundle): (&str, &Bundle)) {
        if needs_no_scripts(bundle) && (!self.is_legacy() || bundle.language.is_none()) {
            self.add_files(folder, bundle);
        } else {
            self.add_scripted(folder, &[program], format!("exec {} \"$@\"\n", run_line(program)));
        }
    }

    pub(super) fn add_input_validators(&mut self) {
        let has_spec_flags = self.is_legacy() && self.material.spec.is_some_and(|spec| !spec.groups.is_empty());
        for validator in &self.problem.programs.validators {
            let bundle = &self.material.tools[&validator.source];
            let name = self.name_validator(split_extension(&validator.source.name).0);
            let folder = format!("input_validators/{name}");
            let is_ready = validator.only_42 && needs_no_scripts(bundle) && !has_spec_flags;
            match &bundle.main {
                Some(main)
                    if bundle.is_in(&["checktestdata"]) || (is_ready && bundle.files.len() == 1 && main != "run") =>
                {
                    self.add(folder + split_extension(main).1, Entry::Bytes(bundle.files[main].clone()));
                }
                _ if is_ready => self.add_files(&folder, bundle),
                _ => {
                    let (program, accepts) = (("validator", bundle), if validator.only_42 { "42" } else { "0 | 42" });
                    let filter = if has_spec_flags { WITHOUT_SPEC_FLAGS } else { "" };
                    let run = format!(
                        "{filter}{} \"$@\"\ncase $? in {accepts}) exit 42 ;; esac\nexit 43\n",
                        run_line(program)
                    );
                    self.add_scripted(&folder, &[program], run);
                }
            }
        }
        if let Some(spec) = self.material.spec {
            let name = self.name_validator("spec");
            self.add(format!("input_validators/{name}.cpp"), Entry::Bytes(cpp::validator(spec).into()));
        }
        if self.validators.is_empty() {
            let finding = self.problem.finding(
                Code::NoValidator,
                &self.problem.paths.root,
                "has no input validator, which the format requires",
            );
            self.report(finding);
        }
        for validator in &self.problem.programs.answer_validators {
            self.leave_out(&validator.source.path(), "an answer validator");
        }
    }

    fn name_validator(&mut self, stem: &str) -> String {
        let name = unused_name(&stem.replace('.', "_"), |name| self.validators.iter().any(|it| it == name));
        self.validators.push(name.clone());
        name
    }

    pub(super) fn add_files(&mut self, folder: &str, bundle: &Bundle) {
        for (path, content) in &bundle.files {
            let is_script =
                ["build", "run"].contains(&path.as_str()) || (bundle.language.is_none() && content.starts_with(b"#!"));
            self.add(format!("{folder}/{path}"), if is_script { Entry::Script } else { Entry::Bytes }(content.clone()));
        }
    }

    /// Each program is built in a subfolder that is named after its role. DOMjudge flattens an output validator's
    /// folder, and BAPCtools refuses one that is not flat, so the `build` script makes the subfolders.
    fn add_scripted(&mut self, folder: &str, programs: &[(&str, &Bundle)], run: String) {
        let mut build = String::from("#!/bin/sh\nset -e\n");
        for (role, bundle) in programs {
            let paths = || bundle.files.keys().map(|path| format!("{role}/{path}"));
            let folders: BTreeSet<_> = paths().filter_map(|it| Some(quoted(it.rsplit_once('/')?.0))).collect();
            build += &format!("mkdir -p {}\n", Vec::from_iter(folders).join(" "));
            for (path, content) in paths().zip(bundle.files.values()) {
                let is_taken = |name: &str| {
                    RESERVED.contains(&name) || self.layout.files.contains_key(&format!("{folder}/{name}"))
                };
                let flat = unused_name(&path, is_taken);
                build += &format!("cp {} {}\n", quoted(&flat), quoted(&path));
                if bundle.language.is_none() {
                    // A sandbox may forbid `chmod` even where it would change nothing.
                    build += &format!("[ -x {0} ] || chmod +x {0}\n", quoted(&path));
                }
                self.add(format!("{folder}/{flat}"), Entry::Bytes(content.clone()));
            }
            if !bundle.build.is_empty() {
                let command: Vec<_> = bundle.build.iter().map(|word| quoted(word)).collect();
                build += &format!("(cd {role} && {})\n", command.join(" "));
            }
        }
        self.add(format!("{folder}/build"), Entry::Script(build.into()));
        self.add(format!("{folder}/run"), Entry::Script(format!("{START}{run}").into()));
    }
}

/// Whether a program has its own `run` script, or is so simple that every judge knows how to build it.
fn needs_no_scripts(bundle: &Bundle) -> bool {
    let is_source = |path: &&String| [".c", ".cc", ".cpp", ".cxx", ".py"].contains(&split_extension(path).1);
    let has_one_source = bundle.is_in(&["c", "cpp", "python"]) && bundle.files.keys().filter(is_source).count() == 1;
    let has_own_scripts = bundle.language.is_none() && bundle.main.as_deref() == Some("run");
    (has_own_scripts || has_one_source) && bundle.files.keys().all(|path| !path.contains('/'))
}
