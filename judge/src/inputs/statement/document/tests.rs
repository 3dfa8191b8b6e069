use super::*;
use std::time::{Duration, Instant};

const SOURCE: &str = include_str!("../../../../tests/fixtures/pastes/source.html");
/// What Chromium copies from `SOURCE`, in the layouts of three sites.
const PASTES: [&str; 3] = [
    include_str!("../../../../tests/fixtures/pastes/mathjax-2.txt"),
    include_str!("../../../../tests/fixtures/pastes/mathjax-2-symbols.txt"),
    include_str!("../../../../tests/fixtures/pastes/katex.txt"),
];
const PASTE_WITH_NO_FORMULAS: &str = include_str!("../../../../tests/fixtures/pastes/mathjax-3.txt");
const MARKUPS: [Markup; 4] = [Markup::Plain, Markup::Markdown, Markup::Html, Markup::Latex];

fn read(text: &str, markup: Markup) -> Document {
    Document::read(text, markup, &BTreeMap::from([("max_n".into(), "5000".into())]))
}

/// The sentences, with `|` between them.
fn sentences(text: &str, markup: Markup) -> String {
    Vec::from_iter(read(text, markup).sentences.into_iter().map(|sentence| sentence.text)).join(" | ")
}

/// Each sentence as `Section:line text`.
fn outline(text: &str, markup: Markup) -> Vec<String> {
    let describe = |sentence: Sentence| format!("{:?}:{} {}", sentence.section, sentence.line, sentence.text);
    read(text, markup).sentences.into_iter().map(describe).collect()
}

#[track_caller]
fn check(markup: Markup, examples: &[(&str, &str)]) {
    let found = Vec::from_iter(examples.iter().map(|(text, _)| sentences(text, markup)));
    let wrong = Vec::from_iter(found.iter().zip(examples).filter(|(found, (_, expected))| found != expected));
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn formulas_have_one_notation_in_every_markup() {
    let examples = [
        (r"$1 \le n \leq 2 \cdot 10^{5}$", "1 <= n <= 2 * 10^5"),
        (r"$a_{i, j} \ne a_{i+1}$", "a_{i,j} != a_{i+1}"),
        (r"$\sum\limits_{i=1}^{n} a_i \ge 10^{-6}$", "sum_{i=1}^n a_i >= 10^{-6}"),
        (r"$\frac{n(n-1)}{2}$ and $\lvert s \rvert$", "(n(n-1))/(2) and | s |"),
        (r"\(x \in \{1, 2\}\), $s_1s_2 \ldots s_n$", "x in {1, 2}, s_1 s_2 ... s_n"),
        (r"$200\,000$, $1{,}000$ and $\min(n,100)$", "200000, 1000 and min(n,100)"),
        (r"the $i$'th and $j^{th}$ $\alpha$", "the i-th and j-th alpha"),
        (r"$\texttt{YES}$ if $n \le {{max_n}}$", "\"YES\" if n <= 5000"),
    ];
    MARKUPS.into_iter().for_each(|markup| check(markup, &examples));
}

#[test]
fn code_and_quotations_get_one_pair_of_quotes() {
    check(Markup::Html, &[("'<tt>a</tt>', «b», \"<code>1 $x$</code>\" and <b>“.”</b>", r#""a", "b", "1 x" and ".""#)]);
    check(Markup::Latex, &[(r"``\texttt{no}'', `a', \verb|#| and <<b>>", r##""no", "a", "#" and "b""##)]);
    check(Markup::Markdown, &[("`*` or `n`, where `1 <= n <= 9`", r#""*" or n, where 1 <= n <= 9"#)]);
    check(Markup::Plain, &[("It's 'a' or the boys' 'b'.", r#"It's "a" or the boys' "b"."#)]);
}

#[test]
fn markup_vanishes() {
    let old_page =
        "<i>a</i><sub><i>i</i>,&thinsp;<i>j</i></sub>&thinsp;≤&thinsp;10<sup>9</sup> <img src=x><script>no</script>";
    check(Markup::Html, &[(old_page, "a_{i,j} <= 10^9 [image]"), ("<table><tr><td><p>1</p><td>2</table>", "1\t2")]);
    check(Markup::Markdown, &[("**Big** $a_1 * b_1$, 2*n or 3*m, ![x](y)", "Big a_1 * b_1, 2*n or 3*m, [image]")]);
    check(
        Markup::Markdown,
        &[("| a | $\\|s\\|$ |\n|-|-|\n| 1 | 2 |", "a\t|s| | 1\t2"), ("$5 or even $6", "$5 or even $6")],
    );
    let macros = "\\newcommand{\\maxn}{10^5}\n\\emph{Here} % no\n% nor this\n$n\\le\\maxn$ is 5\\%.";
    check(Markup::Latex, &[(macros, "Here n <= 10^5 is 5%.")]);
    check(
        Markup::Latex,
        &[("\\begin{tabular}{|l|l|}\\hline 1 & $n \\le 9$ \\\\ 2 & \\\\\\end{tabular}", "1\tn <= 9 | 2")],
    );
}

#[test]
fn a_saved_page_gives_each_formula_once() {
    let math = "<mi>n</mi><mo>≤</mo><msup><mn>10</mn><mrow><mn>5</mn></mrow></msup>";
    let mathjax_2 = r#"<span class="MathJax"><span>n≤105</span></span><script type="math/tex">n \le 10^5</script>"#;
    let mathjax_3 =
        format!(r#"<mjx-container class="MathJax"><mjx-math></mjx-math><math>{math}</math></mjx-container>"#);
    let katex =
        format!(r#"<math>{math}<annotation>n \le 10^5</annotation></math><span class="katex-html">n≤105</span>"#);
    check(Markup::Html, &[mathjax_2, &mathjax_3, &katex].map(|page| (page, "n <= 10^5")));
}

#[test]
fn a_sentence_ends_only_at_its_end() {
    let examples = [
        (
            "Take 0.5, i.e. half (or less. Or more). n is a_1 ... a_n. Done",
            "Take 0.5, i.e. half (or less. Or more). | n is a_1 ... a_n. | Done",
        ),
        ("Use \". \" for n! Ways. Is it [0, n)? Yes.", "Use \".\" for n! Ways. | Is it [0, n)? | Yes."),
        (
            "The line has a number n, which is the length of\nthe road.\nN M\nA1 ... AN\n:\n- one\n- two",
            "The line has a number n, which is the length of the road. | N M | A_1 ... A_N | : | one | two",
        ),
    ];
    check(Markup::Plain, &examples);
}

#[test]
fn typed_text_keeps_its_numbers() {
    let examples = [
        ("n <= 105, m <= 1024", "n <= 105, m <= 1024"),
        ("n ≤ 105, m ≤ 10^9", "n <= 105, m <= 10^9"),
        (
            "n ≤ 100, m ≤ 1000, k ≤ 1024, x ≤ 250, y ≤ 105,000 in room 104",
            "n <= 100, m <= 1000, k <= 1024, x <= 250, y <= 105000 in room 104",
        ),
        ("a[i] <= 2e5, 10**9, 2 x 10^5, 10⁶, 1e-6", "a_i <= 2 * 10^5, 10^9, 2 * 10^5, 10^6, 10^{-6}"),
        ("n (n <= 100 000) - the size, in [1,100]", "n (n <= 100000) -- the size, in [1,100]"),
        ("Tests 10-12 have an odd a1, as in it.", "Tests 10-12 have an odd a_1, as in it."),
    ];
    check(Markup::Plain, &examples);
}

#[test]
fn flattened_scripts_are_restored() {
    let examples = [
        (
            "1≤n≤2⋅105, |x|≤1018, y≤231−1, at most 109+7",
            "1 <= n <= 2 * 10^5, |x| <= 10^18, y <= 2^31-1, at most 10^9+7",
        ),
        ("m≤min(n(n−1)2,105), error 10−9", "m <= min((n(n-1))/(2),10^5), error 10^{-9}"),
        ("an array a1,…,an−1, and 1≤ai,k≤n", "an array a_1,...,a_{n-1}, and 1 <= a_i,k <= n"),
        ("ci,j≤9, ri<li+1, ri−li+1≤5", "c_{i,j} <= 9, r_i<l_{i+1}, r_i-l_i+1 <= 5"),
        ("has 𝑛\nn\n (1≤𝑛≤105\n1\n≤\nn\n≤\n10\n5\n) rows", "has n (1 <= n <= 10^5) rows"),
        ("has nn (1≤n≤1051≤n≤105) rows", "has n (1 <= n <= 10^5) rows"),
        (
            "a1 , a2 , . . . , an (1 ≤ ai ≤ 2 · 105 , ai 6= aj , x \u{338}= y)",
            "a_1, a_2, ..., a_n (1 <= a_i <= 2 * 10^5, a_i != a_j, x != y)",
        ),
        (r"has NNN, ai≤109a_i \leq 10^{9}ai≤109.", "has N, a_i <= 10^9."),
    ];
    check(Markup::Plain, &examples);
}

#[test]
fn a_paste_has_the_sentences_of_its_source() {
    let described = |document: Document| {
        let details = document
            .sentences
            .into_iter()
            .filter(|sentence| matches!(sentence.section, Section::Input | Section::Output));
        Vec::from_iter(details.map(|sentence| (sentence.section, sentence.text.replace(' ', ""))))
    };
    let expected = described(read(SOURCE, Markup::Html));
    assert_eq!(expected.len(), 7);
    for paste in PASTES {
        let document = read(&paste.replace('\n', "\r\n"), Markup::Plain);
        assert!(!document.has_lost_formulas() && !document.has_several_problems());
        assert!(
            document
                .sentences
                .iter()
                .filter(|sentence| sentence.section == Section::Legend)
                .all(|sentence| !sentence.text.contains("guaranteed"))
        );
        let sum = document.sentences.iter().find(|sentence| sentence.text.starts_with("The sum")).unwrap();
        assert!(paste.lines().nth(sum.line as usize - 1).unwrap().contains("The sum"));
        assert_eq!(described(document), expected);
        let trimmed = Vec::from_iter(paste.lines().map(str::trim_end)).join("\n");
        for edited in [trimmed, paste.replace('\n', "  \n")] {
            assert_eq!(described(read(&edited, Markup::Plain)), expected);
        }
        assert!(read(&paste.repeat(2), Markup::Plain).has_several_problems());
    }
    assert!(read(PASTE_WITH_NO_FORMULAS, Markup::Plain).has_lost_formulas());
}

#[test]
fn headings_give_the_sections() {
    let codeforces = "Home\ninput\nstandard input\noutput\nstandard output\nWe tell a long story.\nInput\nn\nOutput\nx\nExamples\nInput\nCopy\n1\nOutput\n2";
    let found = outline(codeforces, Markup::Plain);
    assert_eq!(
        Vec::from_iter(found.iter().filter(|line| !line.starts_with("Other"))),
        ["Legend:6 We tell a long story.", "Input:8 n", "Output:10 x"]
    );
    let usaco = "Story.\nINPUT FORMAT (file a.in):\nn\nOUTPUT FORMAT:\nx\nSAMPLE INPUT:\n1\nSCORING:\nsmall";
    assert_eq!(
        outline(usaco, Markup::Plain),
        ["Legend:1 Story.", "Input:3 n", "Output:5 x", "Other:7 1", "Scoring:9 small"]
    );
    let atcoder = "<h3>制約</h3>整数<h3>Problem Statement</h3>Add up the two numbers.\n<h3>Constraints</h3><li>a\n<h3>Partial Score</h3>b<h3>Input</h3><pre><var>N</var>\n:</pre>";
    let expected = [
        "Other:1 制約",
        "Other:1 整数",
        "Legend:1 Add up the two numbers.",
        "Constraints:2 a",
        "Scoring:3 b",
        "Input:3 N",
        "Input:4 :",
    ];
    assert_eq!(outline(atcoder, Markup::Html), expected);
    let latex = "\\begin{Input}\nOne\nline. Two.\n\\end{Input}\n\\OutputFile\nx\n\\section*{Story}\ny";
    assert_eq!(outline(latex, Markup::Latex), ["Input:2 One line.", "Input:3 Two.", "Output:6 x", "Other:8 y"]);
    let task = "## @{keyword.constraints}\n@{lang.en}\n$N \\le @{param.max_n}$\n@{lang.ja}\n整数\n@{lang.end}\n## @{keyword.input}\n### Queries\n~~~\n$N$\n~~~";
    assert_eq!(outline(task, Markup::Markdown), ["Constraints:3 N <= 5000", "Input:10 N"]);
    for markdown in ["**Input**\nn", "Input\nn"] {
        assert_eq!(outline(markdown, Markup::Markdown), ["Input:2 n"]);
    }
    assert_eq!(outline("Input: n.\nNote: it is odd.", Markup::Plain), ["Input:1 n.", "Input:2 Note: it is odd."]);
}

const PIECES: &str = "$|$$|\\(|\\)|{|}|_|^|\\|\\frac|\\text|\\begin{tabular}|\\end|\\verb|\\def|\\newcommand|\\tt|&|%|<sub>|</sub>|<pre>|<tt>|\
    <var>|<tr>|</p>|<math>|<msup>|`|``|'|\"|«|*|#|\n|\n\n| \n|\n |\n\u{200b}\n |\n\u{e020}\n=| |\t|\u{2009}|.|. |,|(|)|[|]|-|−|≤|\n≤\n|…|𝑛|é|²|∑|\
    10|5|000|1|a|ai|a1|n|th|Input|Output|Example|:|@{lang.ja}|\u{e000}|\u{1f}";

#[test]
fn any_text_is_read_into_clean_sentences() {
    let pieces: Vec<&str> = PIECES.split('|').collect();
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..1500 {
        let mut text = String::from_iter((0..random.usize(..40)).map(|_| pieces[random.usize(..pieces.len())]));
        if round % 10 == 0 {
            let paste = PASTES[round % PASTES.len()];
            let (start, end) = paste.split_at(paste.floor_char_boundary(random.usize(..paste.len())));
            text = format!("{start}{text}{end}");
        }
        let last_line = text.matches('\n').count() as u64 + 1;
        for sentence in MARKUPS.into_iter().flat_map(|markup| read(&text, markup).sentences) {
            let has_mark = sentence
                .text
                .contains(|symbol: char| (symbol.is_control() && symbol != '\t') || symbol == quotes::OPEN);
            assert!(
                !sentence.text.is_empty() && !has_mark && sentence.line <= last_line,
                "{text:?} gives {sentence:?}"
            );
        }
    }
}

#[test]
fn a_long_run_of_one_piece_takes_no_quadratic_time() {
    for piece in ["\\(", "{", "(a. ", "'a ", "<sub>", "1\n", "ai,", "≤ 105 "] {
        let (text, started) = (format!("a \n≤\n{}", piece.repeat(100_000 / piece.len())), Instant::now());
        MARKUPS.into_iter().for_each(|markup| _ = read(&text, markup));
        assert!(started.elapsed() < Duration::from_secs(20), "{piece}");
    }
}
