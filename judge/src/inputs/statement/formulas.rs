//! Reads the inequalities of a statement in Markdown or LaTeX, and compares them with a spec.

use crate::inputs::parse::extend;
use crate::inputs::spec::{Constraint, LinearTerms, Spec};
use regex::{Captures, Regex};
use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// Longer formulas are not bounds.
const MAX_FORMULA_BYTES: usize = 300;
const MAX_FORMULAS: usize = 2000;
/// Only this much of the sentence before a formula is read, so that a long line takes linear time.
const MAX_SENTENCE_BYTES: usize = 500;
/// What a formula may contain, and the same in a spec.
const NOTATION: [(&str, &str); 14] = [
    (r"\\(?:mathit|mathrm|text|textit|textrm|texttt|mathtt|operatorname)\s*\{(\w+)\}", " $1 "),
    (r"\\(?:leqslant|leqq|leq|le)(\b|_|\d)|≤|⩽|&le;", " <= $1"),
    (r"\\(?:geqslant|geqq|geq|ge)(\b|_|\d)|≥|⩾|&ge;", " >= $1"),
    (r"\\lt\b|&lt;", " < "),
    (r"\\gt\b|&gt;", " > "),
    (r"\\(?:cdot|times)(\b|\d)|[×·⋅]", " * $1"),
    (r"\\[lr]?vert\b", "|"),
    (r"\\left\b|\\right\b", ""),
    (r"−", "-"),
    (
        r"(\d)(?:\\[,;! ]|\{,\}|[,~ '\u{a0}\u{202f}])(\d\d\d)(?:(?:\\[,;! ]|\{,\}|[,~ '\u{a0}\u{202f}])(\d\d\d))?(?:(?:\\[,;! ]|\{,\}|[,~ '\u{a0}\u{202f}])(\d\d\d))?\b",
        "$1$2$3$4",
    ),
    (r"\\[,;! ]|~", " "),
    (r"\\(min|max)\b", "$1"),
    (r"<sup>(\d+)</sup>", "^$1"),
    // A subscript that stands for any index is dropped. `a_1` and `a_{i-1}` stay, and match no name.
    (r"([A-Za-z])_(?:[ijk]\b|\{\s*[ijk](?:\s*,?\s*[ijk])?\s*\})", "$1 "),
];

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a valid regular expression")
}

/// A formula of the statement, in the syntax of a spec as far as that is possible.
pub struct Formula {
    pub line: u64,
    pub written: String,
    pub text: String,
    /// Under a heading for the input or the constraints.
    pub is_in_input_section: bool,
    pub is_under_constraints: bool,
    /// It reads as a promise about every input, and not as a condition or as the bound of a subtask.
    pub is_promise: bool,
}

/// An inequality of the statement that bounds the same thing as a constraint, but differently.
pub struct Mismatch<'a> {
    pub line: u64,
    pub written: String,
    pub constraint: &'a Constraint,
}

/// The formulas outside the sections on the output, the examples and the subtasks.
pub fn formulas(statement: &str, constants: &BTreeMap<String, String>) -> Vec<Formula> {
    static HEADING: LazyLock<Regex> = LazyLock::new(|| {
        regex(r"^\s*(?:#+\s|\\(?:sub)*section|\\begin\{(?:Input|Output)\}|\\(?:Input|Output)File|\*\*[^*]+\*\*:?\s*$)")
    });
    static OTHER: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?i)output|sample|example|note|scor|subtask|interact|hint|explan"));
    static COMMENT: LazyLock<Regex> = LazyLock::new(|| regex(r"(?s)<!--.*?-->|(?m:^\s*%[^\n]*)"));
    static MATH: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r"\$+([^$]+)\$+|\\\(((?:[^\\]|\\[^(])+?)\\\)|`([^`]+)`|^\s*[-*]?\s*([^$`]*[<≤][^$`]*?)\.?\s*$|\(([^()$`]*[<≤][^()$`]*)\)",
        )
    });
    static CONDITION: LazyLock<Regex> =
        LazyLock::new(|| regex(r"(?i)\d\s*\\?%|\b(?:if|when|unless|subtasks?|(?:for|worth) \w+ points)\b"));
    static PARENTHESES: LazyLock<Regex> = LazyLock::new(|| regex(r"\(([^()]*[<≤][^()]*)\)"));
    let statement = COMMENT.replace_all(statement, |found: &Captures| "\n".repeat(found[0].matches('\n').count()));
    let statement = expand(&statement, constants);
    let (mut formulas, mut is_wanted, mut heading) = (Vec::new(), true, String::new());
    for (text, line) in statement.lines().zip(1..) {
        if HEADING.is_match(text) {
            heading = text.to_lowercase();
            is_wanted = !OTHER.is_match(text);
        }
        let outer = MATH.captures_iter(text).filter(|_| is_wanted).filter_map(|it| it.iter().skip(1).flatten().next());
        for found in outer {
            if formulas.len() >= MAX_FORMULAS {
                break;
            }
            let nearby =
                &text[text.floor_char_boundary(found.start().saturating_sub(MAX_SENTENCE_BYTES))..found.start()];
            let (formula, before) = (found.as_str(), nearby.rsplit(". ").next().unwrap_or_default());
            let is_set_apart = before.trim_end_matches(['$', '`', ' ']).ends_with('(')
                || !before.replace("\\item", "").contains(char::is_alphabetic)
                || formula.contains('(');
            let is_conditional = CONDITION.is_match(before) || CONDITION.is_match(formula) || formula.contains(".000");
            // Plain text has its bounds in parentheses.
            let inner = PARENTHESES.captures_iter(formula).filter_map(|it| Some(it.get(1)?.as_str()));
            let all = [formula].into_iter().chain(inner).filter(|it| it.len() <= MAX_FORMULA_BYTES);
            formulas.extend(all.map(|it| Formula {
                line,
                written: it.trim().into(),
                text: convert(it),
                is_in_input_section: heading.contains("input") || heading.contains("constraint"),
                is_under_constraints: heading.contains("constraint"),
                is_promise: !is_conditional
                    && (convert(it).matches(['<', '>']).count() > 1
                        || (is_set_apart && ["input", "constraint"].iter().any(|it| heading.contains(it)))),
            }));
        }
        formulas.truncate(MAX_FORMULAS);
    }
    formulas
}

/// Replaces constants, and macros that the statement defines.
fn expand(statement: &str, constants: &BTreeMap<String, String>) -> String {
    static DEFINITION: LazyLock<Regex> =
        LazyLock::new(|| regex(r"\\(?:re)?newcommand\{?\\(\w+)\}?\{((?:[^{}\n]|\{[^{}\n]*\}){1,60})\}"));
    static USE: LazyLock<Regex> = LazyLock::new(|| regex(r"\{\{(\w+)\}\}|\\constant\{(\w+)\}|\\([A-Za-z]+)"));
    let macros: BTreeMap<_, _> =
        DEFINITION.captures_iter(statement).map(|it| (it[1].to_owned(), it[2].to_owned())).collect();
    let value = |found: &Captures| {
        let constant = found.get(1).or(found.get(2)).and_then(|name| constants.get(name.as_str()));
        constant.or_else(|| macros.get(found.get(3)?.as_str())).cloned().unwrap_or_else(|| found[0].to_owned())
    };
    USE.replace_all(statement, value).into_owned()
}

fn convert(formula: &str) -> String {
    static RULES: LazyLock<Vec<(Regex, &str)>> =
        LazyLock::new(|| NOTATION.iter().map(|(from, to)| (regex(from), *to)).collect());
    static SUPERSCRIPT: LazyLock<Regex> = LazyLock::new(|| regex("[⁰¹²³⁴⁵⁶⁷⁸⁹]+"));
    let text = RULES.iter().fold(formula.to_owned(), |text, (from, to)| from.replace_all(&text, *to).into_owned());
    let digit = |c| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().zip('0'..='9').find(|(raised, _)| *raised == c).map(|(_, plain)| plain);
    let text = SUPERSCRIPT
        .replace_all(&text, |it: &Captures| format!("^{}", String::from_iter(it[0].chars().filter_map(digit))));
    let text = text.replace('{', "(").replace('}', ")").split_whitespace().collect::<Vec<_>>().join(" ");
    let text = text.trim_end_matches([',', '.', ' ']);
    // One half of the parentheses around a formula is often typed inside it.
    match text.matches('(').count().cmp(&text.matches(')').count()) {
        Ordering::Less => text.strip_suffix(')'),
        Ordering::Greater => text.strip_prefix('('),
        Ordering::Equal => None,
    }
    .unwrap_or(text)
    .to_owned()
}

impl Formula {
    /// The names in it, in order.
    pub fn names(&self) -> Vec<&str> {
        static NAME: LazyLock<Regex> = LazyLock::new(|| regex(r"(\\?\b[A-Za-z]+)(?:_\([^)]*\)|_\w+)?"));
        let names = NAME.captures_iter(&self.text).filter_map(|it| Some(it.get(1)?.as_str()));
        names.filter(|name| !name.starts_with('\\') && !["min", "max"].contains(name)).collect()
    }

    /// Each link of its chain of inequalities, with the names of `spec`. A name may differ in letter case.
    pub fn links(&self, spec: &Spec) -> Vec<String> {
        static RELATION: LazyLock<Regex> = LazyLock::new(|| regex("<=|>=|<|>"));
        static NAME: LazyLock<Regex> = LazyLock::new(|| regex(r"\|\s*([A-Za-z]\w*)\s*\||\b([A-Za-z]\w*)"));
        let rename = |found: &Captures| {
            let name = found.get(1).or(found.get(2)).map_or("", |it| it.as_str());
            let var = spec.find(name).or_else(|| spec.vars.iter().position(|it| it.name.eq_ignore_ascii_case(name)));
            let own = var.map_or(name, |var| &spec.vars[var].name);
            match found.get(1) {
                Some(_) => format!("{}({own})", if var.is_some_and(|var| spec.is_text(var)) { "len" } else { "abs" }),
                None => own.to_owned(),
            }
        };
        let sides: Vec<_> = RELATION.split(&self.text).map(|side| NAME.replace_all(side.trim(), rename)).collect();
        let links = RELATION
            .find_iter(&self.text)
            .zip(sides.windows(2))
            .map(|(it, two)| format!("{} {} {}", two[0], it.as_str(), two[1]));
        links.filter(|link| !link.contains(['#', ';', '"'])).collect()
    }
}

/// A statement may bound a name several times, so it is wrong only if none of its bounds is the spec's.
pub fn mismatches<'a>(spec: &'a Spec, statement: &str) -> Vec<Mismatch<'a>> {
    let is_stated = |constraint: &&Constraint| constraint.wording().is_some_and(|wording| wording.is_bound);
    let linear = |it: &'a Constraint| Some((it, it.comparison()?.linear()?));
    let own: Vec<_> = spec.constraints.iter().filter(is_stated).filter_map(linear).collect();
    let formulas = formulas(statement, &spec.constants);
    let mut stated: BTreeMap<LinearTerms, Vec<(i128, &Formula)>> = BTreeMap::new();
    for formula in &formulas {
        for extended in formula.links(spec).iter().filter_map(|link| extend(spec, link).ok()) {
            for (terms, limit) in
                extended.constraints[spec.constraints.len()..].iter().filter_map(|it| it.comparison()?.linear())
            {
                stated.entry(terms).or_default().push((limit, formula));
            }
        }
    }
    // In "the sum of $n \le 10^5$", the formula is only a part of the bound.
    let is_of_fold = |terms: &LinearTerms| terms.keys().any(|term| !term.folds().is_empty());
    let mismatch = |(terms, limits): (&LinearTerms, &Vec<(i128, &Formula)>)| {
        let agrees = |(_, (own_terms, own_limit)): &(_, (LinearTerms, i128))| {
            (own_terms == terms || is_of_fold(own_terms)) && limits.iter().any(|(limit, _)| limit == own_limit)
        };
        let (constraint, _) =
            own.iter().find(|(it, (own, _))| own == terms && it.group.is_none() && it.guards.is_empty())?;
        let formula = limits.iter().map(|(_, formula)| *formula).find(|it| it.is_promise)?;
        (!own.iter().any(agrees)).then(|| Mismatch { line: formula.line, written: formula.written.clone(), constraint })
    };
    let mut found: Vec<_> = stated.iter().filter_map(mismatch).collect();
    found.sort_by_key(|it| it.line);
    found.dedup_by_key(|it| (it.line, it.constraint.line));
    found
}
