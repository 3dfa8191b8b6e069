//! Validation by a spec, beside the same checks in a testlib validator.

use crate::bench::Bench;
use crate::row;

const NUMBERS: &str = "n\na[n]\nwhere\n1 <= n <= 5e6\n-1e9 <= a <= 1e9\n";
const GRAPH: &str = "n m\nrepeat m:\n    u v w\nwhere\n2 <= n <= 5e5\nn - 1 <= m <= 1e6\n1 <= u, v <= n\n1 <= w <= 1e9
simple(n, u, v)\nconnected(n, u, v)\n";

pub fn validation(bench: &Bench) {
    let Some(testlib) = std::env::var_os("TESTLIB").and_then(|path| std::fs::read(path).ok()) else {
        return println!("  {:34} left out: TESTLIB is not the path of testlib.h", "testlib");
    };
    bench.write("testlib.h", testlib);
    bench.write("validator.cpp", include_str!("validator.cpp"));
    bench.time("g++ -O2 -o validator validator.cpp");
    for (name, spec, size) in [("numbers", NUMBERS, "n == 4850000"), ("graph", GRAPH, "n == 5e5; m == 1e6")] {
        bench.write(&format!("{name}/input.spec"), spec);
        bench.write(&format!("{name}/one.c"), "#include <stdio.h>\nint main(void) { puts(\"1\"); }\n");
        let manifest = format!("reference = \"one.c\"\n[generated]\nlarge = {{ where = \"{size}\", seed = 1 }}\n");
        bench.write(&format!("{name}/problem.toml"), manifest);
        let generation = bench.time(&format!("judge gen -p {name}"));
        // With no program, and `-t` leaving out a case, `verify` does nothing but check this input.
        bench.write(&format!("{name}/problem.toml"), "");
        let testlib = format!("sh -c './validator {name} < {name}/large.in'");
        bench.write(&format!("{name}/other.in"), "");
        let judge = format!("judge verify --no-cache -j1 -p {name} -t large");
        let [testlib, judge] = bench.race(7, [&testlib, &judge], |_| {});
        row(&format!("{name}, testlib"), testlib, testlib);
        row(&format!("{name}, judge verify"), judge, testlib);
        row(&format!("{name}, judge gen"), generation, testlib);
    }
}
