//! Rewrites a formula in the TeX that the converter knows, where a macro cannot do that.

use super::escaped;
use super::tokens::take_token;
use regex::Regex;
use std::sync::LazyLock;

/// Environments that the converter lacks, with the TeX that starts and ends the nearest one that it has.
const ENVIRONMENTS: &[(&str, &str, &str)] = &[
    ("split alignedat alignat* flalign*", r"\begin{aligned}", r"\end{aligned}"),
    ("alignat flalign", r"\begin{align}", r"\end{align}"),
    ("eqnarray eqnarray*", r"\begin{darray}{rcl}", r"\end{darray}"),
    ("multline* displaymath", r"\begin{gathered}", r"\end{gathered}"),
    ("smallmatrix", r"{\scriptstyle\begin{subarray}{c}", r"\end{subarray}}"),
];

/// These options only say how an environment is aligned.
const POSITIONS: [&str; 5] = ["[t]", "[b]", "[c]", "[l]", "[r]"];

/// The commands whose argument is text, and the converter's name for each.
const TEXT_COMMANDS: &[(&str, &str)] = &[
    (r"\text \mbox \hbox \textnormal \textup \textmd \fbox", r"\text"),
    (r"\textrm", r"\textrm"),
    (r"\textbf", r"\textbf"),
    (r"\textit \textsl", r"\textit"),
    (r"\texttt", r"\texttt"),
    (r"\textsf", r"\textsf"),
    (r"\textsc", r"\textsc"),
    (r"\emph", r"\emph"),
];

/// Mathematics keeps the size of the text around it.
const SIZES: &str = r"\tiny \scriptsize \footnotesize \small \normalsize \large \Large \LARGE \huge \Huge";

/// The converter draws no frame or background. Each is written as an unlikely colour, which then becomes a class.
const FRAME_COLOUR: &str = "010203";
const FILL_COLOUR: &str = "010204";
/// An ASCII character that the converter would change or refuse passes through it moved to this private-use plane.
const LITERALS: u32 = 0xF0000;

/// The TeX for the converter, or why the formula cannot be read.
pub fn rewritten(tex: &str, is_display: bool) -> Result<String, String> {
    let mut rewriter = Rewriter::run(tex);
    if rewriter.needs_rows {
        let name = if is_display { "gather*" } else { "gathered" };
        let in_rows = format!(r"\begin{{{name}}}{tex}\end{{{name}}}");
        let again = Rewriter::run(&in_rows);
        (rewriter.out, rewriter.fault) = (again.out, again.fault);
    }
    rewriter.fault.map_or(Ok(rewriter.out), Err)
}

#[derive(Clone, Copy, PartialEq)]
enum Scope {
    Environment,
    /// Braces, or `\left` and `\right`.
    Group,
    /// The braces that the rewriter puts around a switch such as `\color`, which would run past the end of a cell.
    Switch,
}

#[derive(Default)]
struct Rewriter<'a> {
    rest: &'a str,
    out: String,
    /// What is open, outermost first.
    scopes: Vec<Scope>,
    /// There is a `\\` or a `\tag` outside any environment, and the converter takes them only inside one.
    needs_rows: bool,
    /// This describes a mistake on which the converter would panic.
    fault: Option<String>,
}

impl<'a> Rewriter<'a> {
    fn run(tex: &'a str) -> Self {
        let mut rewriter = Self { rest: tex, ..Self::default() };
        // A `}` that closes nothing is passed on, so that the converter reports it.
        while let Some(stray) = rewriter.math(&["}"]) {
            rewriter.out += stray;
        }
        rewriter
    }

    /// Rewrites mathematics up to one of `ends`, and returns the one that it met.
    fn math(&mut self, ends: &[&str]) -> Option<&'a str> {
        loop {
            match take_token(&mut self.rest) {
                Some("{") => self.group(Scope::Group, &["}"]),
                Some("#") => self.out += r"\#",
                // The converter reads a star after `\\` or a command as a part of its name.
                Some("*") if !self.out.ends_with(r"\operatorname") => self.out += " *",
                Some(separator @ ("&" | r"\\" | r"\cr" | r"\newline")) => self.separator(separator),
                Some(token) if !ends.contains(&token) => self.command(token),
                end => {
                    self.end_switches();
                    return end;
                }
            }
        }
    }

    /// Rewrites mathematics up to one of `ends`, and puts it in braces.
    fn group(&mut self, scope: Scope, ends: &[&str]) {
        let outer = self.scopes.len();
        self.scopes.push(scope);
        self.out += "{";
        if self.math(ends).is_some() {
            self.out += "}";
        }
        self.scopes.truncate(outer);
    }

    fn is_in_cell(&self) -> bool {
        self.scopes.iter().rfind(|scope| **scope != Scope::Switch) == Some(&Scope::Environment)
    }

    fn end_switches(&mut self) {
        while self.scopes.pop_if(|scope| *scope == Scope::Switch).is_some() {
            self.out += "}";
        }
    }

    /// Writes the end of a cell or of a row.
    fn separator(&mut self, separator: &'a str) {
        static LENGTH: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\A\[ *-?[0-9.]+ *[a-z]{2} *\]").unwrap());
        self.end_switches();
        match self.scopes.last() {
            Some(Scope::Group) => self.fault = Some(format!("`{separator}` is inside braces or after `\\left`")),
            None if separator != "&" => self.needs_rows = true,
            _ => {}
        }
        // The empty groups keep the converter from taking the separator for a missing argument or a script's base.
        self.out.extend(["{}{}", separator]);
        // The converter would print the length in `\\[2pt]`, which only moves the next row.
        if let Some(length) = LENGTH.find(self.rest).filter(|_| separator != "&") {
            self.rest = &self.rest[length.end()..];
        }
        if self.rest.trim_start().starts_with(['^', '_', '\'']) {
            self.out += "{}";
        }
    }

    /// Rewrites a command, or passes on any other token.
    fn command(&mut self, command: &'a str) {
        if !command.starts_with('\\') {
            return self.out += command;
        } else if self.styled_text(command, &mut Vec::new()) {
            return;
        }
        match command {
            r"\begin" => {
                self.scopes.push(Scope::Environment);
                self.environment(command);
            }
            r"\left" => {
                self.scopes.push(Scope::Group);
                self.out += command;
            }
            r"\end" => {
                self.end_switches();
                self.scopes.pop();
                self.environment(command);
            }
            r"\right" => {
                self.end_switches();
                self.scopes.pop();
                self.out += command;
            }
            r"\color" if !self.is_in_cell() => self.colour(),
            r"\color" => {
                self.scopes.push(Scope::Switch);
                self.out += "{";
                self.colour();
            }
            r"\displaystyle" | r"\textstyle" | r"\scriptstyle" | r"\scriptscriptstyle" if self.is_in_cell() => {
                self.scopes.push(Scope::Switch);
                self.out.extend(["{", command]);
            }
            r"\over" | r"\choose" | r"\atop" | r"\brace" | r"\brack" if self.is_in_cell() => {
                self.fault = Some(format!("in an environment, `{command}` needs braces around it and its operands"));
            }
            r"\textcolor" | r"\boxed" => {
                self.start_wrapper(command);
                self.argument();
                self.out += "}";
            }
            r"\verb" => self.verbatim(),
            r"\substack" | r"\displaylines" if self.take("{") => {
                self.out += command;
                self.group(Scope::Environment, &["}"]);
            }
            r"\tag" | r"\hspace" => {
                self.needs_rows |= command == r"\tag" && !self.scopes.contains(&Scope::Environment);
                self.out += command;
                self.take("*");
            }
            _ if SIZES.split(' ').any(|size| size == command) => self.out += " ",
            _ => self.out += command,
        }
    }

    /// Opens a group that colours or frames what is written into it.
    fn start_wrapper(&mut self, command: &str) {
        self.out += "{";
        match command {
            r"\textcolor" => self.colour(),
            _ => self.out += &format!(r"\color[HTML]{{{FRAME_COLOUR}}}"),
        }
    }

    fn argument(&mut self) {
        self.rest = self.rest.trim_start();
        match take_token(&mut self.rest) {
            Some("{") | None => self.group(Scope::Group, &["}"]),
            Some(separator @ ("&" | r"\\")) => self.fault = Some(format!("`{separator}` cannot be an argument")),
            Some(token) => self.out += token,
        }
    }

    /// Reads a colour such as `{red}`, `{#f00}` or `[rgb]{1,0,0}`, and writes the command that switches to it.
    fn colour(&mut self) {
        let model = self.take_option();
        let name = self.take_plain_argument().unwrap_or_default();
        self.out += &match (model, name.strip_prefix('#')) {
            (Some(model), _) => format!(r"\color[{model}]{{{name}}}"),
            (None, Some(short)) if short.len() == 3 => {
                format!(r"\color[HTML]{{{}}}", String::from_iter(short.chars().flat_map(|digit| [digit; 2])))
            }
            (None, Some(digits)) => format!(r"\color[HTML]{{{digits}}}"),
            (None, None) => format!(r"\color{{{name}}}"),
        };
    }

    fn environment(&mut self, command: &str) {
        let is_start = command == r"\begin";
        let Some(name) = self.take_plain_argument() else { return self.out += command };
        if is_start && (name.starts_with("alignat") || name == "alignedat") {
            // The argument is the number of columns, which the converter counts itself.
            self.take_plain_argument();
        }
        let takes_position = ["aligned", "gathered", "array"].contains(&name) || name.ends_with("matrix*");
        if is_start && takes_position && POSITIONS.iter().any(|option| self.rest.starts_with(option)) {
            self.take_option();
        }
        let name = name.strip_suffix('*').filter(|plain| plain.ends_with("matrix")).unwrap_or(name);
        match ENVIRONMENTS.iter().find(|(names, ..)| names.split(' ').any(|known| known == name)) {
            Some((_, start, end)) => self.out += if is_start { start } else { end },
            None => self.out += &format!("{command}{{{name}}}"),
        }
    }

    fn verbatim(&mut self) {
        let mut chars = self.rest.chars();
        let Some((text, rest)) = chars.next().and_then(|delimiter| chars.as_str().split_once(delimiter)) else {
            return self.out += r"\verb";
        };
        self.out += &format!(r"\texttt{{{}}}", String::from_iter(text.chars().map(literal)));
        self.rest = rest;
    }

    /// Rewrites `command` and its argument if that is text, and returns whether it is.
    fn styled_text(&mut self, command: &str, styles: &mut Vec<&'static str>) -> bool {
        if command == r"\colorbox" {
            self.out += &format!(r"{{\color[HTML]{{{FILL_COLOUR}}}{{");
            self.colour();
            self.out += r"{\color{black}";
            self.styled_text(r"\text", styles);
            self.out += "}}}";
            return true;
        }
        let Some((_, style)) = TEXT_COMMANDS.iter().find(|(names, _)| names.split(' ').any(|it| it == command)) else {
            return false;
        };
        if !self.take("{") {
            return false;
        }
        // Plain text keeps the style of the text around it.
        let outer = styles.len();
        styles.extend((outer == 0 || *style != r"\text").then_some(*style));
        if command == r"\fbox" {
            self.start_wrapper(command);
            self.text(styles);
            self.out += "}";
        } else {
            self.text(styles);
        }
        styles.truncate(outer);
        true
    }

    /// Rewrites text whose `{` has been read. The converter allows neither mathematics nor colours in text, so this
    /// writes a group of mathematics, in which each run of plain characters has all the `styles` around it.
    fn text(&mut self, styles: &mut Vec<&'static str>) {
        self.out += "{";
        loop {
            let run = self.take_plain_text(styles.contains(&r"\texttt"));
            if !run.is_empty() {
                self.out.extend(styles.iter().flat_map(|style| [style, "{"]));
                self.out += &(run + &"}".repeat(styles.len()));
            }
            match take_token(&mut self.rest) {
                None => return,
                Some("}") => return self.out += "}",
                Some("{") => self.text(styles),
                Some("$" | r"\(") => self.group(Scope::Group, &["$", r"\)"]),
                Some(r"\color") => self.colour(),
                Some(command @ r"\textcolor") => {
                    self.start_wrapper(command);
                    if self.take("{") {
                        self.text(styles);
                    }
                    self.out += "}";
                }
                Some(command) if self.styled_text(command, styles) => {}
                Some(command) => self.out += command,
            }
        }
    }

    /// Reads text for as long as the converter can take it as text.
    fn take_plain_text(&mut self, is_typewriter: bool) -> String {
        let mut text = String::new();
        loop {
            let before = self.rest;
            match take_token(&mut self.rest) {
                None => return text,
                Some(token) if ends_plain_text(token) => {
                    self.rest = before;
                    return text;
                }
                Some(token @ ("_" | "^" | "&" | "#")) => text.extend(token.chars().map(literal)),
                Some(token @ ("\"" | "'" | "`")) if is_typewriter => text.extend(token.chars().map(literal)),
                // The converter would drop a space after these.
                Some(token @ (r"\%" | r"\$" | r"\&" | r"\#" | r"\_" | r"\{" | r"\}")) => {
                    text.extend(token[1..].chars().map(literal));
                }
                Some(token @ (r"\~" | r"\^")) if self.take("{}") => text.extend(token[1..].chars().map(literal)),
                Some(r"\textasciitilde") => text.push(literal('~')),
                Some(token) => {
                    text += token;
                    // An accent needs its letter in the same run.
                    if token.starts_with('\\') && token.len() == 2 && self.rest.starts_with('{') {
                        text += &format!("{{{}}}", self.take_plain_argument().unwrap_or_default());
                    }
                }
            }
        }
    }

    /// Reads `expected` if it comes next, after any spaces.
    fn take(&mut self, expected: &str) -> bool {
        let rest = self.rest.trim_start().strip_prefix(expected);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn take_option(&mut self) -> Option<&'a str> {
        let (option, rest) = self.rest.trim_start().strip_prefix('[')?.split_once(']')?;
        self.rest = rest;
        Some(option)
    }

    /// Reads an argument that has no braces inside it.
    fn take_plain_argument(&mut self) -> Option<&'a str> {
        let (argument, rest) = self.rest.trim_start().strip_prefix('{')?.split_once('}')?;
        self.rest = rest;
        Some(argument)
    }
}

fn ends_plain_text(token: &str) -> bool {
    const AS_MATHEMATICS: &str =
        r"{ } $ \( \color \textcolor \colorbox \underline \, \; \: \! \quad \qquad \dots \ldots";
    let text_commands = TEXT_COMMANDS.iter().map(|(names, _)| *names);
    token.starts_with(['\\', '{', '}', '$'])
        && text_commands.chain([AS_MATHEMATICS]).any(|names| names.split(' ').any(|name| name == token))
}

fn literal(c: char) -> char {
    match c {
        ' ' => '~',
        _ if c.is_ascii_punctuation() => char::from_u32(LITERALS + c as u32).unwrap_or(c),
        _ => c,
    }
}

/// Puts back what was disguised for the converter.
pub fn restored(mathml: &str) -> String {
    let mut restored = String::new();
    let mut mathml = mathml.to_owned();
    for (colour, class) in [(FRAME_COLOUR, "boxed"), (FILL_COLOUR, "filled")] {
        mathml = mathml.replace(&format!("style=\"color:#{colour};\""), &format!("class=\"{class}\""));
    }
    for c in mathml.chars() {
        match (c as u32).checked_sub(LITERALS).and_then(char::from_u32).filter(char::is_ascii_punctuation) {
            Some(original) => restored += &escaped(&original.to_string()),
            None => restored.push(c),
        }
    }
    restored
}
