//! How formulas are found, rendered and exported.

use super::{body, rendered, with_statement};
use crate::support::{Folder, Outcome};
use std::process::Command;

/// Each statement must give the same page as its plainer spelling.
fn assert_same_pages(pairs: &[(&str, &str)]) {
    let page = |statements: Vec<&str>| rendered(&statements.join("\n\n***\n\n"));
    let (written, plain) = pairs.iter().copied().unzip();
    let (written, plain) = (page(written), page(plain));
    assert_eq!(written.split("<hr />").count(), pairs.len());
    for ((written, plain), (statement, _)) in written.split("<hr />").zip(plain.split("<hr />")).zip(pairs) {
        assert!(plain.contains("<math"), "{plain}");
        assert_eq!(written, plain, "{statement}");
    }
}

#[test]
fn markdown_does_not_read_the_lines_of_a_formula() {
    assert_same_pages(&[
        ("$$\nx\n=\na\n+ b\n- c\n* d\n> e\n1. f\n# g\n$$", r"$$x = a + b - c * d > e 1. f \# g$$"),
        ("Let $a\n- b$ be.", "Let $a - b$ be."),
        ("$$\na\n\n    + b\n$$", "$$a + b$$"),
        ("> $$\n> a\n> > b\n> $$", "> $$a > b$$"),
        ("- $$\n  a\n  - b\n  $$\n- c", "- $$a - b$$\n- c"),
        ("|$|a|$|\n|-|\n|\\(b|c\\)|", "|$\\vert a\\vert$|\n|-|\n|$b\\vert c$|"),
    ]);
}

#[test]
fn every_common_delimiter_gives_a_formula() {
    assert_same_pages(&[
        (r"\(a_1 * b_2 * c\) \[ x \]", "$a_1 * b_2 * c$ $$x$$"),
        ("$$$a$$$ $$$$$$b$$$$$$ $`c`$", "$a$ $$b$$ $c$"),
        ("```math\na\n+ b\n```", "$$a + b$$"),
        ("\\begin{align*}\na &= b \\\\[2pt]\n&+ c\n\\end{align*}", r"$$\begin{align*}a &= b \\ &+ c\end{align*}$$"),
        (r"\({{most}}^{{most}}\)", "${{most}}^{{most}}$"),
    ]);
}

#[test]
fn common_latex_means_what_it_does_elsewhere() {
    assert_same_pages(&[
        ("$a % b = 50%$", r"$a \% b = 50\%$"),
        ("$$a %\n+ b$$", "$$a + b$$"),
        (r"$\text{if $x$ \textbf{or \(y\)}}$", r"${\text{if }{x}\text{ }{\textbf{or }{y}}}$"),
        (r"$\mbox{a} \textcolor{#f00}{b} \alpha*2$", r"$\text{a} {\color{red}b} \alpha * 2$"),
        (r"$\begin{cases}\color{red}a & b\end{cases}$", r"$\begin{cases}{\color{red}a} & b\end{cases}$"),
        (r"$\begin{array}{l}\textstyle a \\ b\end{array}$", r"$\begin{array}{l}{\textstyle a} \\ b\end{array}$"),
        (r"$\sum_{\substack{i \\ j}}$", r"$\sum_{\begin{subarray}{c}i \\ j\end{subarray}}$"),
        (r"$$\begin{split}a &= b\end{split}$$", r"$$\begin{aligned}a &= b\end{aligned}$$"),
        (r"$\newcommand{\f}[1]{\lfloor#1\rfloor} \f{a}$ $\f b$", r"$\lfloor a\rfloor$ $\lfloor b\rfloor$"),
    ]);
    let page = rendered(r#"$\boxed{2}$ $\text{5\% of a_b}$ $\texttt{"<i>"}$ $$a \\ b \tag{7}$$"#);
    for part in ["<mrow class=\"boxed\"><mn>2", "5%\u{a0}of\u{a0}a_b", "&#34;&lt;i&gt;&#34;", "(7)"] {
        assert!(page.contains(part), "{part} is not in {page}");
    }
}

#[test]
fn a_line_ends_inside_a_long_formula_and_not_before_its_punctuation() {
    assert_eq!(
        rendered("($n$), $i$-th"),
        "<p><span class=\"unbroken\">(<math><mi>n</mi></math>),</span> \
         <span class=\"unbroken\"><math><mi>i</mi></math>-th</span></p>"
    );
    let long = rendered(&format!("$${}1$$", "x+".repeat(40)));
    assert_eq!(long.matches("<math").count(), 41);
    assert!(rendered(&format!("$$\\frac{{{}1}}{{2}}$$", "x+".repeat(25))).contains("font-size:"));
}

#[test]
fn a_formula_shows_in_a_title_and_below_an_image() {
    let folder = with_statement("# Sum of $n$\n\n![A $k$-tree](a.svg \"<Big>\")\n");
    folder.write("sum/problem.toml", "").write("sum/a.svg", "<svg/>").judge("statement -p sum -o set.html").exits(0);
    for part in ["<h1>Sum of <math><mi>n</mi></math></h1>", "<math><mi>k</mi></math>-tree", "<br>&#60;Big&#62;"] {
        assert!(body(&folder).contains(part), "{part}");
    }
}

#[test]
fn a_broken_formula_of_a_published_package_is_a_warning_on_the_page() {
    let folder = Folder::with_package("kattis-2025");
    folder.write("p/data/sample/1.interaction", "<7\n>17\n").write("p/statement/problem.sv.md", "$\\lee$\n");
    folder.judge("statement -p p --language sv -o set.html").exits(1).says("warning[broken-formula]");
}

#[test]
fn an_export_has_plain_formulas_and_the_right_images() {
    let folder =
        with_statement("# Sum\n\n\\(a % b\\), $$$c$$$, 2*n*m\n\n> $$\n> x\n> + y\n> $$\n\n![](a/x.svg) ![](x.svg)\n");
    folder.write("sum/a/x.svg", "<svg>1</svg>").write("sum/x.svg", "<svg>2</svg>");
    folder.judge("export -p sum --format kattis -o out").exits(0);
    assert_eq!(
        folder.read("out/statement/problem.en.md"),
        "$a \\% b$, $c$, 2\\*n\\*m\n\n> $$x + y$$\n\n![](x.svg) ![](x-2.svg)\n"
    );
    assert_eq!(folder.read("out/statement/x-2.svg"), "<svg>2</svg>");
}

/// The limit on CPU time is many times what this needs, and far below what quadratic time would.
#[test]
fn a_long_line_is_read_in_linear_time_and_has_a_bounded_number_of_findings() {
    let folder = with_statement(&["Costs $n$ and ", "\\(n ", "$a{"].map(|part| part.repeat(20_000)).concat());
    folder.write("sum/input.spec", "a b\nwhere\n    1 <= a, b <= 99\n").case("sum/data/sample/1", "20 22\n", "42\n");
    let judge = folder.command("verify -p sum --json -");
    let mut limited = Command::new("sh");
    limited.args(["-c", "ulimit -t 30; exec \"$@\"", "sh"]).arg(judge.get_program()).args(judge.get_args());
    limited.current_dir(folder.path("")).envs(judge.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let report = Outcome::of(&mut limited).exits(0).report();
    let findings = report["findings"].as_array().unwrap();
    assert_eq!(findings.iter().filter(|finding| finding["code"] == "broken-formula").count(), 100);
}
