//! The commands that start a program's runtime as a `Server`. The servers' sources are in `templates/warm`.

use super::language::{pattern, words};
use super::{BuildContext, Compiler, Program};
use crate::exec::cache::Key;
use crate::exec::process::Launch;
use crate::model::{Imports, Limits, Source, WarmServer};
use std::ffi::OsString;
use std::sync::Arc;

const PYTHON_SERVER: &str = include_str!("../../../templates/warm/server.py");
const JVM_SERVER: &str = include_str!("../../../templates/warm/JudgeServer.java");

impl Compiler {
    /// The program's own command, with the server's words before the last one, which names the program. So a server
    /// has the same runtime, flags and limits as an ordinary run. `None` if the program cannot have a server.
    pub fn server_launch(&self, program: &Program, limits: Limits, context: &BuildContext) -> Option<Launch> {
        let entry = &program.language.as_ref()?.entry;
        if pattern(&entry.warm_unless).is_some_and(|unless| unless.regex().is_match(&program.source_text())) {
            return None;
        }
        let mut launch = program.launch(None::<OsString>, limits);
        let server: Vec<OsString> = match program.server {
            WarmServer::None => return None,
            WarmServer::Python => {
                vec!["-c".into(), PYTHON_SERVER.into(), words(&entry.standard_modules).join(",").into()]
            }
            WarmServer::Jvm => {
                let classes = self.jvm_server.get_or_init(|| self.build_jvm_server(context)).as_ref()?.folder()?;
                launch.readable.push(classes.into());
                let mut boot_path = OsString::from("-Xbootclasspath/a:");
                boot_path.push(classes);
                // The optimizing compiler would spend its time on classes that are used for only one input.
                vec![boot_path, "-XX:TieredStopAtLevel=1".into(), "JudgeServer".into()]
            }
        };
        let main = launch.argv.pop();
        launch.argv.extend(server.into_iter().chain(main));
        Some(launch)
    }

    /// `None` if there is no `javac`, or it is too old.
    fn build_jvm_server(&self, context: &BuildContext) -> Option<Arc<Program>> {
        const NAME: &str = "JudgeServer.java";
        let key = Key::new("server").bytes(JVM_SERVER).digest();
        let publish = || self.cache.publish(&key, |files| std::fs::write(files.join(NAME), JVM_SERVER)).ok();
        let entry = self.cache.get(&key).or_else(publish)?;
        let source = Source { imports: Imports::None, ..Source::at(entry.files.join(NAME)).of_user() };
        self.build(&source, context).ok()?.ok()
    }
}
