//! The lines before `where`.

use super::expression::Parser;
use super::scanner::{Parsed, Scanner, SpecError, suggestion};
use crate::inputs::spec::{Branch, Expr, Item, Kind, Line, Node, ROOT, Scope, ScopeId, Spec, Var, VarId};
use std::collections::BTreeMap;

const MAX_NAMES: usize = 200;
const MAX_BLOCK_DEPTH: usize = 8;
const MAX_EITHER_LINES: usize = 64;
const KEYWORDS: [&str; 9] = ["repeat", "either", "until", "where", "group", "is", "if", "and", "or"];

pub struct LayoutParser<'a, 'b> {
    pub spec: &'a mut Spec,
    /// The kinds that `is` lines give.
    pub kinds: &'a BTreeMap<&'b str, Kind>,
    /// The lines that are left, without blank ones.
    pub lines: &'a [Scanner<'b>],
}

fn indent_of(line: &Scanner) -> usize {
    line.text.chars().take_while(|c| c.is_whitespace()).map(|c| if c == '\t' { 4 } else { 1 }).sum()
}

/// Both lines, if they are different lines of one `either`.
fn merged(known: Option<Branch>, new: Option<Branch>) -> Option<Branch> {
    let (known, new) =
        known.zip(new).filter(|(known, new)| known.choice == new.choice && known.lines & new.lines == 0)?;
    Some(Branch { lines: known.lines | new.lines, ..known })
}

impl<'b> LayoutParser<'_, 'b> {
    pub fn parse(&mut self) -> Parsed<Vec<Node>> {
        let nodes = self.nodes(ROOT, self.lines.first().map_or(0, indent_of))?;
        self.lines.first().map_or(Ok(nodes), |line| Err(Self::misaligned(*line)))
    }

    fn misaligned(mut line: Scanner) -> SpecError {
        let help = "indent the lines of a block alike, below its `repeat` or `either`";
        let start = line.skip_spaces();
        line.error(start, "this indentation matches no block", help)
    }

    fn next_at(&mut self, indent: usize) -> Parsed<Option<Scanner<'b>>> {
        match self.lines.first().filter(|line| indent_of(line) >= indent) {
            Some(line) if indent_of(line) > indent => Err(Self::misaligned(*line)),
            Some(_) => Ok(self.lines.split_off_first().copied()),
            None => Ok(None),
        }
    }

    /// Reads the end of a block's first line, and returns the indentation of its body.
    fn open_block(&self, header: &mut Scanner) -> Parsed<usize> {
        header.expect(":")?;
        header.expect_end("put the block on the next lines, indented")?;
        let indent = self.lines.first().map(indent_of).filter(|&indent| indent > indent_of(header));
        indent.ok_or_else(|| header.error(header.at - 1, "this block is empty", "indent the lines that belong to it"))
    }

    fn nodes(&mut self, scope: ScopeId, indent: usize) -> Parsed<Vec<Node>> {
        let mut nodes = Vec::new();
        while let Some(mut scanner) = self.next_at(indent)? {
            nodes.push(if scanner.take("repeat") {
                self.repeat(scanner, scope)?
            } else if scanner.take("either") {
                self.either(scanner, scope)?
            } else if scanner
                .text
                .split('#')
                .next()
                .is_some_and(|code| code.trim_end().ends_with(':') && !code.contains('"'))
            {
                let (start, word) = (scanner.skip_spaces(), scanner.take_while(|c| !" :".contains(c)));
                let help = suggestion(word, &["repeat", "either", "where"], "write `repeat COUNT:` or `either:`");
                return Err(scanner.error(start, format!("`{word}` starts no block"), &help));
            } else {
                Node::Line(self.line(scanner, scope, None)?)
            });
        }
        Ok(nodes)
    }

    fn repeat(&mut self, mut scanner: Scanner<'b>, parent: ScopeId) -> Parsed<Node> {
        let until = match scanner.take("until") {
            true => Some(
                scanner
                    .quoted()?
                    .ok_or_else(|| scanner.unexpected("the last line in quotes", "as in `repeat until \"0 0\":`"))?,
            ),
            false => None,
        };
        let is_open = until.is_some() || scanner.sees(":");
        let scope = self.scope(&mut scanner, is_open, parent, None)?;
        let indent = self.open_block(&mut scanner)?;
        let body = self.nodes(scope, indent)?;
        if is_open && until.is_none() && (parent != ROOT || !self.lines.is_empty()) {
            let help = "give it a count, or end it with `repeat until \"0\":`";
            return Err(scanner.error(scanner.at - 1, "a block that runs to the end of the file must come last", help));
        }
        self.name_count(scope);
        Ok(Node::Repeat { scope, until, body })
    }

    fn either(&mut self, mut header: Scanner<'b>, scope: ScopeId) -> Parsed<Node> {
        let indent = self.open_block(&mut header)?;
        let choice = self.add_var(&header, Var { name: "either()".into(), scope, kind: Kind::Count, branch: None })?;
        let (mut lines, mut texts) = (Vec::new(), Vec::new());
        while let Some(mut scanner) = self.next_at(indent)? {
            let (start, mut lead) = (scanner.skip_spaces(), scanner);
            let fault = match lead.quoted()? {
                _ if lines.len() == MAX_EITHER_LINES => format!("an `either` has at most {MAX_EITHER_LINES} lines"),
                Some(text) if texts.contains(&text) => format!("an earlier line starts with {text:?} too"),
                Some(text) => {
                    texts.push(text);
                    lines.push(self.line(scanner, scope, Some(Branch { choice, lines: 1 << lines.len() }))?);
                    continue;
                }
                None => "a line of an `either` must start with text in quotes".into(),
            };
            return Err(lead.error(start, fault, "each needs its own, as in `\"1\" l r` and `\"2\" x`"));
        }
        self.spec.vars[choice].kind = Kind::Choice(texts);
        Ok(Node::Either { choice, lines })
    }

    /// Reads a count, unless the scope is open.
    fn scope(
        &mut self,
        scanner: &mut Scanner<'b>,
        is_open: bool,
        parent: ScopeId,
        branch: Option<Branch>,
    ) -> Parsed<ScopeId> {
        let start = scanner.skip_spaces();
        if self.spec.chain(parent).count() == MAX_BLOCK_DEPTH {
            return Err(scanner.error(start, format!("blocks nest at most {MAX_BLOCK_DEPTH} deep"), ""));
        }
        let count = match is_open {
            true => Expr::Var(
                self.add_var(scanner, Var { name: "count()".into(), scope: parent, kind: Kind::Count, branch })?,
            ),
            false => Parser::new(self.spec, scanner).integer()?,
        };
        let spec = &mut *self.spec;
        let is_known = spec.scope_of([&count]).is_ok_and(|scope| spec.encloses(scope, parent))
            && count.folds().iter().all(|fold| !spec.encloses(fold.scope, parent))
            && spec.vars.iter().all(|var| var.kind.source().is_none());
        if !is_known {
            let help = "use names of this block or of those around it, or the `sum` of an earlier one";
            return Err(scanner.error(start, "this count has no single value here", help));
        }
        if let Some(lookup) = count.all_lookups().find(|lookup| spec.encloses(spec.vars[lookup.var].scope, parent)) {
            let name = &spec.vars[lookup.var].name;
            let help = format!("write `{name}` for the value of this row, or look into an array before the block");
            return Err(scanner.error(start, "a count cannot look into a block that is still being read", &help));
        }
        let same = spec.children(parent).find(|&it| spec.scopes[it].count == count && spec.scopes[it].branch == branch);
        Ok(same.unwrap_or_else(|| {
            spec.scopes.push(Scope { parent, count, is_open, branch });
            spec.scopes.len() - 1
        }))
    }

    /// Names the length of an open scope as a constraint would.
    fn name_count(&mut self, scope: ScopeId) {
        let spec = &mut *self.spec;
        let first = spec.vars_of(scope).map(|var| spec.vars[var].name.clone()).find(|name| !name.contains('('));
        if let Some(var) = spec.scopes[scope].count.as_var().filter(|_| spec.scopes[scope].is_open) {
            spec.vars[var].name = format!("count({})", first.unwrap_or_default());
        }
    }

    fn line(&mut self, mut scanner: Scanner<'b>, scope: ScopeId, branch: Option<Branch>) -> Parsed<Line> {
        let (line_start, mut items, mut is_over) = (scanner.skip_spaces(), Vec::new(), false);
        while !scanner.is_at_end() {
            if is_over {
                let help = "an array with no count, an empty text and a string with spaces must come last";
                return Err(scanner.unexpected("the end of the line", help));
            }
            let item = match scanner.quoted()? {
                Some(text) => Item::Text(text),
                None => self.item(&mut scanner, scope, branch)?,
            };
            let has_spaces = |var: &VarId| self.spec.vars[*var].kind == Kind::Text { has_spaces: true };
            is_over = match &item {
                Item::Text(text) => text.is_empty(),
                Item::Value(var) => has_spaces(var),
                Item::Array(_, vars) if vars.iter().any(has_spaces) => {
                    return Err(scanner.error(
                        line_start,
                        "the strings of an array cannot have spaces",
                        "remove the space from their pattern",
                    ));
                }
                Item::Array(scope, _) => self.spec.scopes[*scope].is_open,
            };
            items.push(item);
        }
        Ok(Line { items, source: (scanner.line, scanner.since(line_start).to_owned()) })
    }

    fn item(&mut self, scanner: &mut Scanner<'b>, scope: ScopeId, branch: Option<Branch>) -> Parsed<Item> {
        let (is_tuple, mut names) = (scanner.take("("), Vec::new());
        while names.is_empty() || (is_tuple && !scanner.take(")")) {
            let start = scanner.skip_spaces();
            let name = scanner.name().ok_or_else(|| Self::not_a_name(scanner))?;
            names.push((name, start, *scanner));
        }
        if !is_tuple && !scanner.rest().starts_with('[') {
            return self.declare(names[0], scope, branch).map(Item::Value);
        }
        scanner.expect("[")?;
        let is_open = scanner.sees("]");
        let array = self.scope(scanner, is_open, scope, branch)?;
        scanner.expect("]")?;
        if scanner.rest().starts_with('[') {
            return Err(scanner.unexpected("a space", "for a matrix, write `repeat n:` and below it `a[m]`"));
        }
        let vars = names.into_iter().map(|name| self.declare(name, array, branch)).collect::<Parsed<_>>()?;
        self.name_count(array);
        Ok(Item::Array(array, vars))
    }

    fn not_a_name(scanner: &Scanner) -> SpecError {
        let help = if scanner.rest().contains(['<', '>', '≤']) {
            "constraints go below a line that says `where`"
        } else {
            "separate names with spaces, and put fixed text in quotes"
        };
        scanner.unexpected("a name", help)
    }

    fn declare(
        &mut self,
        (name, start, scanner): (&str, usize, Scanner),
        scope: ScopeId,
        branch: Option<Branch>,
    ) -> Parsed<VarId> {
        if KEYWORDS.contains(&name) {
            let help = if name == "is" { "patterns go below a line that says `where`" } else { "choose another name" };
            return Err(scanner.error(start, format!("`{name}` is a keyword"), help));
        }
        let Some(var) = self.spec.find(name) else {
            let kind = self.kinds.get(name).cloned().unwrap_or(Kind::INTEGER);
            return self.add_var(&scanner, Var { name: name.into(), scope, kind, branch });
        };
        let known = &mut self.spec.vars[var];
        let both = merged(known.branch, branch).filter(|_| known.scope == scope);
        let help = "choose another name; only the lines of one `either` can share single values";
        known.branch = Some(both.ok_or_else(|| scanner.error(start, format!("`{name}` is already in use"), help))?);
        Ok(var)
    }

    fn add_var(&mut self, scanner: &Scanner, var: Var) -> Parsed<VarId> {
        if self.spec.vars.len() == MAX_NAMES {
            return Err(scanner.error(scanner.at, format!("a spec has at most {MAX_NAMES} names"), "use an array"));
        }
        self.spec.vars.push(var);
        Ok(self.spec.vars.len() - 1)
    }
}
