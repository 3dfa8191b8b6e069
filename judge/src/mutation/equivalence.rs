//! Tests with real compilers that a switched mutant does what its own source does.
//!
//! The programs have no undefined behaviour under any mutation. `assertFuel`, which its name keeps from being mutated,
//! ends endless loops.

use super::rules;
use super::schema::{Schema, VARIABLE};
use super::site::with_sites;
use super::syntax::Syntax;
use std::process::{Command, Output};
use tempfile::TempDir;

const C_HELPERS: &str = r#"#include <stdio.h>
#include <stdlib.h>
static void out(double x) { printf("%f\n", x); }
static int chosen(void) { return atoi(getenv("JUDGE_MUTANT")); }
static void assertFuel(void) { static int used; if (++used > 50) exit(3); }
"#;

const C: &str = "#define int long long
#define BOTH(x) out(x); out(-x)
#define rep(i, n) for (int i = 0; i < n; i++)
signed main(void) {
    long big = 3000000000L * 2u % 7u;
    for (int i = 0; i < 3 && big; i += 1) {
        assertFuel();
        if (i == 1) continue; else if (i) BOTH(4); // A comment.
        switch (i) { case 2: out(big); break; default: out(sizeof(char[5])); }
    }
    rep(j, 2) out(j);
    return 0;
}";

const CPP: &str = "struct Text { int size; void operator+=(int more) { size += more; } };
template <int N> int get() { if constexpr (N > 1) return N; else return 7; }
struct Early { Early() { out(8); } } early;
int main() {
    auto wide = 1LL << 20;
    Text text{2};
    text += get<2>();
    auto both = [&](int x) { return x && text.size; };
    if (int sum = both(5)) out(sum);
    out(sizeof wide + text.size);
    return 0;
}";

const JAVA_HELPERS: &str = "package help; public class Help { static int used;
    public static void out(Object x) { System.out.println(x); }
    public static void assertFuel() { if (++used > 50) System.exit(3); } }";

const JAVA: &str = "import static help.Help.*;
class A { public static void main(String[] args) {
    long big = 2000000000L * 2;
    int late;
    late = 0;
    outer: for (int i = 0; i < 2; i++) {
        assertFuel();
        while (true) { assertFuel(); if (i == late) continue outer; break; }
        out(\"at \" + big);
    }
} }";

struct Folder(TempDir);

impl Folder {
    /// A folder with the helpers' file in it, or `None` if `tool` is missing.
    fn with(tool: &str, helpers: (&str, &str)) -> Option<Self> {
        if !crate::test_support::have(tool) {
            return None;
        }
        let folder = Self(TempDir::new().unwrap());
        folder.write(helpers.0, helpers.1);
        Some(folder)
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.0.path().join(name), text).unwrap();
    }

    fn run(&self, line: &str, mutant: usize) -> Output {
        let mut shell = Command::new("sh");
        shell.args(["-c", line]).current_dir(&self.0).env(VARIABLE, mutant.to_string()).env("LC_ALL", "C");
        shell.output().unwrap()
    }

    /// Returns the sources of the original and of the mutants in the shared build, by number.
    fn build_switched(&self, syntax: Syntax, source: &str, file: &str, compile: &str) -> Vec<String> {
        let changes = rules::changes(syntax, source);
        let mut schema = Schema::new(syntax, source, with_sites(syntax, source, &changes));
        loop {
            self.write(file, &schema.text);
            let output = self.run(compile, 0);
            if output.status.success() {
                break;
            }
            let message = String::from_utf8_lossy(&output.stderr);
            let rest = schema.unblamed(&message);
            assert!(rest.len() < schema.mutants.len(), "{message}");
            let all_changes = schema.mutants.iter().map(|mutant| mutant.change);
            for change in all_changes.filter(|&change| rest.iter().all(|kept| kept.change != change)) {
                self.write(file, &change.apply(source));
                // Alone, a lambda may return any one type.
                let is_valid_alone = self.run(compile, 0).status.success() && !change.diff(source)[0].contains("[&]");
                assert!(!is_valid_alone, "{change:?} is blamed for\n{message}");
            }
            schema = Schema::new(syntax, source, rest);
        }
        assert!(3 * schema.mutants.len() > 2 * changes.len(), "{} of {}", schema.mutants.len(), changes.len());
        let mutants = schema.mutants.iter().map(|mutant| mutant.change.apply(source));
        [source.to_owned()].into_iter().chain(mutants).collect()
    }

    #[track_caller]
    fn assert_agree(&self, switched: &str, alone: &str, number: usize, source: &str) {
        let [switched, alone] = [switched, alone].map(|line| self.run(line, number));
        let shown = |run: &Output| (run.status.code(), String::from_utf8_lossy(&run.stdout).into_owned());
        assert_eq!(shown(&switched), shown(&alone), "{source}\n{}", String::from_utf8_lossy(&alone.stderr));
    }
}

fn check_native(syntax: Syntax, tool: &str, file: &str, source: &str) {
    let Some(folder) = Folder::with(tool, ("help.h", C_HELPERS)) else { return };
    let standard = if syntax == Syntax::C { "gnu17" } else { "gnu++20" };
    let compile = format!("{tool} -std={standard} -w -fwrapv -include help.h {file} -o");
    let sources = folder.build_switched(syntax, source, file, &format!("{compile} switched"));
    folder.write(file, &side_by_side(syntax, &sources));
    let output = folder.run(&format!("{compile} alone"), 0);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    for (number, source) in sources.iter().enumerate() {
        folder.assert_agree("./switched", "./alone", number, source);
    }
}

/// One source with each of these programs whole and unswitched, so that one run of the compiler builds them all.
fn side_by_side(syntax: Syntax, sources: &[String]) -> String {
    let (mut programs, mut calls) = (String::new(), String::new());
    for (number, source) in sources.iter().enumerate() {
        // The constructors of every program run, so only the chosen program may print.
        programs += &format!("#undef out\n#define out(x) (chosen() == {number} ? out(x) : (void)0)\n");
        let source = source.replace("main(", &format!("main{number}("));
        programs += &match syntax {
            Syntax::Cpp => format!("namespace m{number} {{\n{source}\n}}\nusing m{number}::main{number};\n"),
            _ => format!("{source}\n"),
        };
        calls += &format!("case {number}: return main{number}();\n");
    }
    format!("{programs}signed main(void) {{ switch (chosen()) {{\n{calls}}} }}\n")
}

#[test]
fn c() {
    check_native(Syntax::C, "gcc", "a.c", C);
}

#[test]
fn cpp() {
    check_native(Syntax::Cpp, "g++", "a.cpp", CPP);
}

#[test]
#[ignore = "starts the JVM twice for each mutant"]
fn java() {
    let Some(folder) = Folder::with("javac", ("Help.java", JAVA_HELPERS)) else { return };
    let sources = folder.build_switched(Syntax::Java, JAVA, "A.java", "javac -d . A.java Help.java");
    // A package for each lets one slow start of the compiler build them all.
    for (number, source) in sources.iter().enumerate() {
        folder.write(&format!("M{number}.java"), &format!("package m{number}; {source}"));
    }
    let output = folder.run("javac -cp . -d . M*.java", 0);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let java = "java -XX:+UseSerialGC -XX:-UsePerfData -Xint -cp .";
    for (number, source) in sources.iter().enumerate() {
        folder.assert_agree(&format!("{java} A"), &format!("{java} m{number}.A"), number, source);
    }
}
