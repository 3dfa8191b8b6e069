//! Reads the numbers and the quoted words of a source from its syntax tree.

use super::syntax::{Syntax, is_docstring, operands, text_of, walk};
use crate::inputs::Hints;
use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use tree_sitter::Node;

/// A longer source is mostly a library or a table, and only its two ends are read. This bounds the parser's time.
const MAX_SOURCE_LENGTH: usize = 64 * 1024;
/// A source gives at most this many numbers and this many words, so that a table does not crowd out other sources.
const MAX_HINTS: usize = 500;
const MAX_WORD_LENGTH: usize = 40;
/// How deep code is followed into the macros and strings of other code. Each level parses the same text again.
const MAX_EMBEDDING: usize = 2;
/// A call of one of these has the value of its argument.
const CONVERSIONS: &[&str] = &["int", "long", "ll", "int64_t", "float", "double", "round", "static_cast"];

/// The constants of these sources. A constant expression such as `1e9 + 7` gives its value and those of its parts.
pub fn hints<'a>(sources: impl IntoIterator<Item = (&'a Path, &'a str)>) -> Hints {
    let (mut numbers, mut words, mut by_source) = (Vec::new(), Vec::new(), Vec::new());
    for (path, source) in sources {
        for part in parts_to_read(source) {
            let mut reader = Reader::new(path);
            reader.read(part, 0);
            by_source.push(reader.numbers.iter().filter_map(|&number| number.try_into().ok()).collect());
            numbers.extend(reader.numbers);
            words.extend(reader.words);
        }
    }
    Hints { by_source, ..Hints::new(numbers, words) }
}

fn parts_to_read(source: &str) -> Vec<&str> {
    if source.len() <= MAX_SOURCE_LENGTH {
        return vec![source];
    }
    let head = &source[..source.floor_char_boundary(MAX_SOURCE_LENGTH / 2)];
    let tail = &source[source.floor_char_boundary(source.len() - MAX_SOURCE_LENGTH / 2)..];
    // A line that was cut could start inside a string or a comment.
    vec![head, tail.split_once('\n').map_or(tail, |(_, whole_lines)| whole_lines)]
}

/// Collects the constants of one source.
struct Reader {
    syntax: Syntax,
    /// Whether the source is in a language that has no grammar here, so that `syntax` only resembles it.
    is_foreign: bool,
    numbers: BTreeSet<i128>,
    words: BTreeSet<String>,
}

impl Reader {
    fn new(path: &Path) -> Self {
        let own_syntax = Syntax::of(path);
        // Of the five grammars, Java's loses the fewest literals when it recovers from another language's syntax.
        let syntax = own_syntax.unwrap_or(Syntax::Java);
        Self { syntax, is_foreign: own_syntax.is_none(), numbers: BTreeSet::new(), words: BTreeSet::new() }
    }

    fn read(&mut self, source: &str, depth: usize) {
        let tree = self.syntax.parse(source);
        let mut nodes = Vec::new();
        walk(&tree, |node| {
            nodes.push(node);
            !is_docstring(node) && node.kind() != "preproc_include"
        });
        let has_octal = !self.is_foreign && matches!(self.syntax, Syntax::C | Syntax::Cpp | Syntax::Java);
        let mut evaluator = Evaluator { source, has_octal, values: HashMap::new() };
        // The reverse of the walk is source order, with each node after its children.
        for node in nodes.into_iter().rev() {
            if let Some(value) = evaluator.evaluate(node) {
                evaluator.values.insert(node.id(), value);
                self.add_number(value);
            } else if let Some(text) = quoted_text(node, source) {
                self.add_words(text);
            }
            if depth < MAX_EMBEDDING
                && let Some(code) = self.embedded_code(node, source)
            {
                self.read(&code, depth + 1);
            }
        }
    }

    fn add_number(&mut self, value: i128) {
        if value.unsigned_abs() <= u128::from(u64::MAX) && self.numbers.len() < MAX_HINTS {
            self.numbers.insert(value.abs());
        }
    }

    /// Adds each line of a string that is a single word. Text with spaces is a message rather than a value.
    fn add_words(&mut self, text: &str) {
        for word in text.split("\\n") {
            let is_word = word.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\');
            if is_word && (1..=MAX_WORD_LENGTH).contains(&word.len()) && self.words.len() < MAX_HINTS {
                self.words.insert(word.to_owned());
                if let Ok(number) = word.parse() {
                    self.add_number(number);
                }
            }
        }
    }

    /// The code that the grammar leaves unparsed in this node, as a source of its own.
    fn embedded_code(&self, node: Node, source: &str) -> Option<String> {
        match node.kind() {
            "preproc_def" | "preproc_function_def" => {
                let body = text_of(node.child_by_field_name("value")?, source);
                Some(format!("void f() {{ {body}\n; }}"))
            }
            "macro_invocation" => {
                let bracketed = text_of(*operands(node).last()?, source);
                let arguments = bracketed.get(1..bracketed.len().checked_sub(1)?)?;
                Some(format!("fn f() {{ [{arguments}]; }}"))
            }
            // A shell script may hold a whole program in a string, as in `awk '...'`.
            _ if self.is_foreign => quoted_text(node, source).map(str::to_owned),
            _ => None,
        }
    }
}

/// The text between the quotes of a string or a character.
fn quoted_text<'a>(node: Node, source: &'a str) -> Option<&'a str> {
    let text = text_of(node, source);
    match node.kind() {
        "string_content" | "string_fragment" | "raw_string_content" => Some(text),
        "char_literal" | "character_literal" => text.split_once('\'')?.1.strip_suffix('\''),
        _ => None,
    }
}

/// Computes constant expressions exactly, whatever their types are in the program.
struct Evaluator<'a> {
    source: &'a str,
    /// Whether a leading zero makes a number octal.
    has_octal: bool,
    /// The value of each constant node so far, by the node's id.
    values: HashMap<usize, i128>,
}

impl Evaluator<'_> {
    /// The value of a node whose children have been evaluated, if it is a constant whole number.
    fn evaluate(&self, node: Node) -> Option<i128> {
        let field = |name| self.value(node.child_by_field_name(name)?);
        match node.kind() {
            "integer" | "float" | "number_literal" => self.literal(node),
            kind if kind.ends_with("integer_literal") => self.literal(node),
            "float_literal" | "decimal_floating_point_literal" => self.literal(node),
            "binary_expression" | "binary_operator" => {
                apply(node.child_by_field_name("operator")?.kind(), field("left")?, field("right")?)
            }
            "unary_expression" | "unary_operator" if node.child(0)?.kind() == "-" => {
                self.value(*operands(node).last()?)?.checked_neg()
            }
            "parenthesized_expression" => self.value(*operands(node).last()?),
            "cast_expression" | "type_cast_expression" => field("value"),
            "call" | "call_expression" | "method_invocation" => self.call(node),
            _ => None,
        }
    }

    fn value(&self, node: Node) -> Option<i128> {
        self.values.get(&node.id()).copied()
    }

    fn literal(&self, node: Node) -> Option<i128> {
        let mut text = text_of(node, self.source);
        // A grammar without ranges reads the end of `1..100` as the fraction `.100`.
        if self.source.get(..node.start_byte())?.ends_with('.') {
            text = text.trim_start_matches('.');
        }
        // The grammars of C and C++ make a sign part of the number.
        match text.strip_prefix('-') {
            Some(magnitude) => whole_number(magnitude, self.has_octal).map(|value| -value),
            None => whole_number(text.trim_start_matches('+'), self.has_octal),
        }
    }

    /// The value of a conversion such as `int(1e9)`, or of a power such as `pow(10, 9)` or `10i64.pow(9)`.
    fn call(&self, node: Node) -> Option<i128> {
        let arguments = operands(node.child_by_field_name("arguments")?);
        let arguments: Vec<i128> = arguments.into_iter().map(|argument| self.value(argument)).collect::<Option<_>>()?;
        let function = node.child_by_field_name("function").or(node.child_by_field_name("name"))?;
        let name = text_of(function, self.source);
        match arguments[..] {
            [base, exponent] if name.ends_with("pow") => apply("**", base, exponent),
            [exponent] if name.ends_with(".pow") => apply("**", self.value(function.named_child(0)?)?, exponent),
            // The grammar cannot tell the cast `(ll)(1e9)` from a call, so parentheses around the name are ignored.
            [value] => CONVERSIONS.contains(&name.trim_matches(['(', ')']).split('<').next()?).then_some(value),
            _ => None,
        }
    }
}

/// Returns `None` for an overflow, a division by zero, and an operator that is not arithmetic.
fn apply(operator: &str, left: i128, right: i128) -> Option<i128> {
    let power_of = |base: i128| base.checked_pow(right.try_into().ok()?);
    match operator {
        "+" => left.checked_add(right),
        "-" => left.checked_sub(right),
        "*" => left.checked_mul(right),
        "/" | "//" => left.checked_div(right),
        "%" => left.checked_rem(right),
        "**" => power_of(left),
        "<<" => left.checked_mul(power_of(2)?),
        ">>" => left.checked_div_euclid(power_of(2)?),
        "&" => Some(left & right),
        "|" => Some(left | right),
        "^" => Some(left ^ right),
        _ => None,
    }
}

/// The value of an unsigned literal, which may have a base, separators, an exponent and a suffix. A fraction has none.
fn whole_number(literal: &str, has_octal: bool) -> Option<i128> {
    let literal = literal.replace(['_', '\''], "").to_ascii_lowercase();
    for (prefix, radix) in [("0x", 16), ("0o", 8), ("0b", 2)] {
        if let Some(rest) = literal.strip_prefix(prefix) {
            let digits = rest.split(|letter: char| !letter.is_digit(radix)).next()?;
            return i128::from_str_radix(digits, radix).ok();
        }
    }
    let number = literal.split(|letter: char| letter.is_alphabetic() && letter != 'e').next()?;
    if has_octal && number.starts_with('0') && !number.contains(['.', 'e']) {
        return i128::from_str_radix(number, 8).ok();
    }
    let (mantissa, exponent) = number.split_once('e').unwrap_or((number, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let fraction = fraction.trim_end_matches('0');
    let zeros = exponent.parse::<usize>().ok()?.checked_sub(fraction.len())?;
    let digits: i128 = format!("{whole}{fraction}").parse().ok()?;
    digits.checked_mul(10_i128.checked_pow(zeros.try_into().ok()?)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The numbers that are not negative and then the words, as one line.
    fn constants(file: &str, source: &str) -> String {
        let hints = hints([(Path::new(file), source)]);
        let numbers = hints.numbers.iter().filter(|number| **number >= 0).map(i128::to_string);
        let words = hints.words.iter().map(|word| format!("'{}'", String::from_utf8_lossy(word)));
        numbers.chain(words).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn every_notation_is_read() {
        const PRIME: &str = "7 1000000000 1000000007";
        const PRIME_BY_POWER: &str = "7 9 10 1000000000 1000000007";
        let table = [
            ("c cpp", "1'000'000'007", "1000000007"),
            ("py java rs", "1_000_000_007", "1000000007"),
            ("c cpp py java rs", "0x3f3f3F3F", "1061109567"),
            ("c cpp py java rs", "0b1010", "10"),
            ("c cpp java", "017", "15"),
            ("py rs", "0o17", "15"),
            ("rs", "017", "17"),
            ("c cpp", "f(5ULL, 0xFFu, 6.f, 1e3L, 0)", "0 5 6 255 1000"),
            ("java", "f(5L, 0xFFL, 6d, 1e3f)", "5 6 255 1000"),
            ("rs", "f(5usize, 0xff_u8, 6f64, 7_i64)", "5 6 7 255"),
            ("c cpp py java rs", "f(2.5e5, 1E+18, 3.0, 0.5, 1e-9)", "3 250000 1000000000000000000"),
            ("c cpp py java rs", "1e9+7", PRIME),
            ("c cpp py java rs", "-1e9 - 7", PRIME),
            ("c cpp java", "(int)1e9+7", PRIME),
            ("c cpp", "(ll)(1e9) + 7", PRIME),
            ("cpp py", "int(1e9) + 7", PRIME),
            ("cpp", "static_cast<long long>(1e9) + 7", PRIME),
            ("rs", "1e9 as i64 + 7", PRIME),
            ("rs", "vec![1_000_000_000 + 7; n]", PRIME),
            ("py", "10**9+7", PRIME_BY_POWER),
            ("c cpp py", "pow(10, 9) + 7", PRIME_BY_POWER),
            ("java", "(int) Math.pow(10, 9) + 7", PRIME_BY_POWER),
            ("rs", "10i64.pow(9) + 7", PRIME_BY_POWER),
            ("c cpp", "1LL<<40", "1 40 1099511627776"),
            ("c cpp py java rs", "(1<<31)-1", "1 31 2147483647 2147483648"),
            ("c cpp py java rs", "2 + 3 * 5", "2 3 5 15 17"),
            ("c cpp py java rs", "f(5) + x2 * 7", "5 7"),
            ("c cpp py java rs", "f(5 / 0, 1 << 64, 1 << 200, 1e99)", "0 1 5 64 200"),
            ("c cpp py java rs", r#"f('#', "YES\n", "two words", "", '\n')"#, "'#' 'YES'"),
            ("c cpp py java rs", r#"big("998244353")"#, "998244353 '998244353'"),
            ("cpp", r#"f(R"(raw)", L'x')"#, "'raw' 'x'"),
            ("py", "f(b'ab', '''cd''', f'{n % 12}')", "12 'ab' 'cd'"),
            ("c cpp java rs", "/* 9 \"no\" */ 2 + 3 // 8 'n'\n", "2 3 5"),
            ("py", "2 # 9 'no'\n'''docstring'''", "2"),
        ];
        for (extensions, expression, expected) in table {
            for extension in extensions.split(' ') {
                let source = match extension {
                    "py" => format!("x = {expression}\n"),
                    "rs" => format!("fn main() {{ x = {expression}; }}"),
                    "java" => format!("class A {{ long x = {expression}; }}"),
                    _ => format!("#include \"a.h\"\nint main() {{ x = {expression}; }}"),
                };
                let file = format!("a.{extension}");
                assert_eq!(constants(&file, &source), expected, "{file}: {source}");
                if matches!(extension, "c" | "cpp") {
                    let source = format!("#define X {expression}\n");
                    assert_eq!(constants(&file, &source), expected, "{file}: {source}");
                }
            }
        }
    }

    #[test]
    fn other_languages_give_their_numbers_and_words() {
        for (file, source, expected) in [
            ("sol", "#!/bin/sh\nread n; [ $n = 735134400 ] || echo $n\n", "735134400"),
            ("a.sh", "[ ${#s} -gt 11 ] && echo \"YES\" || echo 'NO'\n", "11 'NO' 'YES'"),
            ("a.sh", "awk 'NR > 11 { if (n == 12) print \"Bad\" }'\n", "11 12 'Bad'"),
            ("a.go", "func main() {\n\tfor i := 11; i < 1_200; i++ { fmt.Println(\"YES\") }\n}\n", "11 1200 'YES'"),
            ("a.kt", "fun main() {\n  for (i in 11..12) if (a == 13L) print('#')\n}\n", "11 12 13 '#'"),
            ("a.pas", "var a: array[11..12] of longint;\nbegin if n = 013 then write('NO') end.\n", "11 12 13 'NO'"),
        ] {
            assert_eq!(constants(file, source), expected, "{source}");
        }
    }

    #[test]
    fn deep_nesting_does_not_overflow_the_stack() {
        let nested = format!("x = {}7{} * 3;", "(".repeat(20_000), ")".repeat(20_000));
        assert_eq!(constants("a.py", &nested), "3 7 21");
        let macros = format!("fn f() {{ {}7{}; }}", "m!(".repeat(2_000), ")".repeat(2_000));
        assert_eq!(constants("a.rs", &macros), "7");
    }

    #[test]
    fn a_long_table_does_not_hide_the_code_around_it() {
        let table: String = (1000..40_000).map(|number| format!("{number},\n")).collect();
        let source = format!("int first = 7, table[] = {{\n{table}}};\nint main() {{ puts(\"YES\"); }}\n");
        let hints = hints([(Path::new("a.c"), source.as_str())]);
        assert!(hints.numbers.contains(&7) && hints.numbers.len() <= 4 * MAX_HINTS);
        assert_eq!(hints.words, [b"YES"]);
    }
}
