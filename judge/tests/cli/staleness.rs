//! `gen` and `--watch` notice a change of a compiler, a library or a module.

use crate::support::*;
use std::fs::File;
use std::process::Command;

/// A change outside the problem, after which its solution prints 22 in place of 1.
struct Upgrade {
    solution: (&'static str, &'static str),
    settings: &'static str,
    /// Its text has `VALUE` in it.
    file: (&'static str, &'static str),
}

const PRINTS_K: &str = "#include <stdio.h>\nint main() { printf(\"%d\\n\", K); }\n";
const UPGRADES: [Upgrade; 5] = [
    Upgrade {
        solution: ("sol.c", PRINTS_K),
        settings: "sandbox_read = ['ROOT/lib']\n[languages.c]\nflags = '-include k.h'\nenv.CPATH = 'ROOT/lib'\n",
        file: ("lib/k.h", "#define K VALUE\n"),
    },
    Upgrade {
        solution: ("sol.c", PRINTS_K),
        settings: "",
        file: ("tools/bin/gcc", "#!/bin/sh\nexec /usr/bin/gcc -DK=VALUE \"$@\"\n"),
    },
    Upgrade {
        solution: ("sol.c", PRINTS_K),
        settings: "[languages.c]\nflags = '-IROOT/lib -include k.h'\n",
        file: ("lib/k.h", "#define K VALUE\n"),
    },
    Upgrade {
        solution: ("sol.sh", "cat ROOT/tables/k\n"),
        settings: "sandbox_read = ['ROOT/tables']\n",
        file: ("tables/k", "VALUE\n"),
    },
    Upgrade {
        solution: ("sol.py", "import installed\nprint(installed.K)\n"),
        settings: "",
        file: ("user/lib/pythonVERSION/site-packages/installed.py", "K = VALUE\n"),
    },
];

impl Upgrade {
    fn folder(&self) -> Folder {
        let folder = Folder::new();
        let filled = |text: &str| text.replace("ROOT/", folder.path("").to_str().unwrap());
        folder.write(&format!("p/{}", self.solution.0), filled(self.solution.1));
        folder.configure(&filled(self.settings));
        folder.write("p/problem.toml", format!("reference = '{}'\n", self.solution.0)).write("p/data/1.in", "0\n");
        self.install(&folder, "1");
        folder
    }

    fn install(&self, folder: &Folder, value: &str) {
        let version = Command::new("/usr/bin/python3")
            .args(["-c", "import sys; print(end='%d.%d' % sys.version_info[:2])"])
            .output();
        let name = self.file.0.replace("VERSION", str::from_utf8(&version.unwrap().stdout).unwrap());
        folder.script(&name, "").write(&name, self.file.1.replace("VALUE", value));
    }
}

fn command(folder: &Folder, args: &str) -> Command {
    let mut command = folder.command(args);
    command.env("PATH", format!("{}:/usr/bin:/bin", folder.path("tools/bin").display()));
    command.env("PYTHONUSERBASE", folder.path("user")).current_dir(folder.path("p"));
    command
}

#[test]
fn gen_writes_the_answers_again() {
    for upgrade in UPGRADES.iter().filter(|_| have("/usr/bin/gcc") && have("/usr/bin/python3")) {
        let folder = upgrade.folder();
        for value in ["1", "22"] {
            upgrade.install(&folder, value);
            Outcome::of(&mut command(&folder, "gen")).exits(0);
            assert_eq!(folder.read("p/data/1.ans").trim(), value, "{}", upgrade.file.0);
        }
    }
}

#[test]
fn watch_judges_again() {
    for upgrade in UPGRADES.iter().filter(|_| have("/usr/bin/gcc") && have("/usr/bin/python3")) {
        let folder = upgrade.folder();
        let log = File::create(folder.write("p/data/1.ans", "1\n").path("shown")).unwrap();
        let mut watch = command(&folder, &format!("run {} --watch", upgrade.solution.0));
        let mut judge = watch.stderr(log.try_clone().unwrap()).stdout(log).spawn().unwrap();
        eventually("it watches", || folder.read("shown").contains("watching"));
        assert!(folder.read("shown").contains("1 passed"), "{}", folder.read("shown"));
        upgrade.install(&folder, "22");
        eventually(upgrade.file.0, || folder.read("shown").contains("got \"22\""));
        judge.kill().and_then(|()| judge.wait()).unwrap();
    }
}
