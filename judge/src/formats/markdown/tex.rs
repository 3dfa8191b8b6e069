//! Converts TeX to MathML. The converter knows less than KaTeX and MathJax do, so a formula is first rewritten in the
//! commands that it does know.

use super::rewrite::{restored, rewritten};
use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};
use std::sync::LazyLock;

/// Commands that the converter lacks, and what each stands for. Those with one meaning share a row.
const MACROS: &[(&str, &str)] = &[
    ("substack", r"\begin{subarray}{c}#1\end{subarray}"),
    ("displaylines", r"\begin{gathered}#1\end{gathered}"),
    ("dotsc dotso mathellipsis", r"\ldots"),
    ("dotsb dotsi dotsm", r"\cdots"),
    ("sdot centerdot", r"\cdot"),
    ("thicksim", r"\sim"),
    ("thickapprox", r"\approx"),
    ("shortmid", r"\mid"),
    ("nshortmid", r"\nmid"),
    ("smallsetminus", r"\setminus"),
    ("varpropto", r"\propto"),
    ("mapsfrom", r"\mathrel{↤}"),
    ("TeX", r"\text{TeX}"),
    ("LaTeX", r"\text{LaTeX}"),
    ("lparen", "("),
    ("rparen", ")"),
    ("pod", r"\quad(#1)"),
    ("set", r"\{#1\}"),
    ("Set", r"\left\{#1\right\}"),
    ("pmb", r"\boldsymbol{#1}"),
    ("mathsfit", r"\mathsf{#1}"),
    // Chromium would put the converter's own arrow over the letter before.
    ("vec", r"\overset{\rightarrow}{#1}"),
    // These only adjust the room around their argument.
    ("mathnormal smash vcenter mathclap mathllap mathrlap clap llap rlap", "{#1}"),
    ("allowbreak nobreak relax hfil hfill strut", ""),
    ("nobreakspace", "~"),
    ("enskip", r"\enspace"),
    (">", r"\:"),
    ("cr", r"\\"),
];

pub struct Source<'a> {
    pub tex: &'a str,
    pub is_display: bool,
}

/// The MathML of each formula, or why it cannot be read. The formulas share their labels and equation numbers.
pub fn to_mathml(sources: &[Source<'_>]) -> Vec<Result<String, String>> {
    static CONVERTER: LazyLock<LatexToMathML> = LazyLock::new(|| {
        let named = |&(names, tex): &(&'static str, &'static str)| names.split(' ').map(|it| (it.into(), tex.into()));
        let macros = MACROS.iter().flat_map(named).collect();
        let config = MathCoreConfig { macros, allow_unreliable_rendering: true, ..MathCoreConfig::default() };
        LatexToMathML::new(config).expect("the macros are valid")
    });
    let rewritten: Vec<_> = sources.iter().map(|source| rewritten(source.tex, source.is_display)).collect();
    let display = |source: &Source<'_>| if source.is_display { MathDisplay::Block } else { MathDisplay::Inline };
    let snippets: Vec<_> = rewritten
        .iter()
        .zip(sources)
        .map(|(tex, source)| (tex.as_deref().unwrap_or_default(), display(source)))
        .collect();
    let results = CONVERTER.convert_all(&snippets).into_iter().zip(&rewritten).map(|pair| match pair {
        (_, Err(why)) => Err(why.clone()),
        (Err(error), _) => Err(error.error_message()),
        (Ok(converted), _) if converted.warnings.has_undefined_references() => {
            Err("it refers to a label that no equation has".to_owned())
        }
        (Ok(converted), _) => Ok(restored(&converted.mathml)),
    });
    results.collect()
}
