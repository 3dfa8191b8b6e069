//! The calls that change a named set or look into it.

use super::{Parser, Term, Value};
use crate::inputs::parse::scanner::{Parsed, Scanner, suggestion};
use crate::inputs::spec::{Action, Branch, Comparison, Expr, Item, Kind, NamedSet, Node, ROOT, Relation, Rule};
use crate::inputs::spec::{ScopeId, SetUse, Spec, Var, VarId, Wording};

const MAX_USES: usize = 64;

/// The change whose name and opening parenthesis come next.
pub fn next_change(scanner: &mut Scanner) -> Option<Action> {
    Action::CHANGES.into_iter().find(|(name, _)| scanner.take(&format!("{name}("))).map(|(_, action)| action)
}

fn skip_token(scanner: &mut Scanner) {
    if scanner.name().is_none() && !matches!(scanner.quoted(), Ok(Some(_))) {
        scanner.at = scanner.text.ceil_char_boundary(scanner.skip_spaces() + 1);
    }
}

/// Declares the sets that these constraints insert into. A set can then be used before its changes are written.
pub fn declare_sets<'t>(spec: &mut Spec, constraints: impl Iterator<Item = &'t str>) {
    let mut changes = Vec::new();
    for mut scanner in constraints.map(|text| Scanner::new(text, 0)) {
        while !scanner.is_at_end() {
            let Some(action) = next_change(&mut scanner) else {
                skip_token(&mut scanner);
                continue;
            };
            let name = scanner.name().filter(|_| scanner.take(","));
            let var = scanner.name().and_then(|name| spec.find(name));
            changes.extend(name.zip(var).map(|(name, var)| (name, var, action)));
        }
    }
    changes.sort_by_key(|(_, _, action)| !action.inserts());
    for (name, var, action) in changes {
        if action.inserts() && spec.sets.iter().all(|set| set.name != name) {
            spec.sets.push(NamedSet { name: name.into(), changed_with: Vec::new(), test: ROOT, uses: Vec::new() });
        }
        if let Some(set) = spec.sets.iter().position(|set| set.name == name) {
            spec.sets[set].changed_with.push(var);
            spec.sets[set].test = test_around(spec, &spec.sets[set].changed_with);
        }
    }
}

/// The innermost block around the arrays and blocks of these variables.
fn test_around(spec: &Spec, vars: &[VarId]) -> ScopeId {
    // An array in the line of an `either` belongs to the block of that line.
    let block_of = |&var: &VarId| {
        let own = spec.vars[var].scope;
        if spec.scopes[own].branch.is_some() { spec.scopes[own].parent } else { own }
    };
    let blocks = Vec::from_iter(vars.iter().map(block_of));
    if blocks.iter().all(|&block| block == blocks[0]) {
        return spec.scopes[blocks[0]].parent;
    }
    spec.chain(blocks[0]).find(|&outer| blocks.iter().all(|&block| spec.encloses(outer, block))).unwrap_or(ROOT)
}

/// The arrays and blocks around a variable, from the outside, each as its scope and its place in the one around it.
fn path_to(var: VarId, nodes: &[Node]) -> Option<Vec<(ScopeId, [usize; 2])>> {
    nodes.iter().enumerate().find_map(|(at, node)| {
        let lines = match node {
            Node::Repeat { scope, body, .. } => return Some([vec![(*scope, [at, 0])], path_to(var, body)?].concat()),
            Node::Either { choice, .. } if *choice == var => return Some(Vec::new()),
            Node::Either { lines, .. } => &lines[..],
            Node::Line(line) => std::slice::from_ref(line),
        };
        lines.iter().flat_map(|line| line.items.iter().enumerate()).find_map(|(column, item)| match item {
            Item::Value(own) if *own == var => Some(Vec::new()),
            Item::Array(scope, vars) if vars.contains(&var) => Some(vec![(*scope, [at, column])]),
            _ => None,
        })
    })
}

impl Parser<'_, '_> {
    /// Reads a change after its opening parenthesis, and returns what it demands.
    pub fn change(&mut self, action: Action, guards: &[Comparison], start: usize) -> Parsed<Vec<Rule>> {
        let (set, vars) = self.set_and_member(start)?;
        let conditions = Vec::from_iter(guards.iter().flat_map(Comparison::sides));
        let mut computed = (0..self.spec.vars.len()).filter(|&var| self.spec.vars[var].kind.is_of_a_set());
        if computed.any(|var| conditions.iter().any(|side| side.mentions(var))) {
            let help = "write what the set must meet as a constraint of its own";
            return Err(self.scanner.error(start, "the condition of a change cannot depend on a set", help));
        }
        if !self.spec.encloses(self.scope_of(conditions, start)?, self.spec.vars[vars[0]].scope) {
            let help = "the member must be a name of the row that the condition is about, or of a block within that";
            return Err(self.scanner.error(start, "this condition has no single value for the change", help));
        }
        let flag = self.add_use(set, action, vars, guards);
        let demand = Relation::Equal.of(Expr::Var(flag), Expr::Const((action == Action::Remove).into()));
        Ok(Vec::from_iter((action != Action::InsertCopy).then(|| Rule::Compare(demand, Wording::default()))))
    }

    /// Reads `present` or `absent` after its opening parenthesis.
    pub(super) fn membership(&mut self, is_member: bool, start: usize) -> Parsed<Term> {
        let (set, vars) = self.set_and_member(start)?;
        let same = self.spec.sets[set].uses.iter().find(|usage| usage.action == Action::Look && usage.vars == vars);
        let flag = same.map(|usage| usage.flag).unwrap_or_else(|| self.add_use(set, Action::Look, vars, &[]));
        let test = Relation::Equal.of(Expr::Var(flag), Expr::Const(is_member.into())).test();
        Ok(self.term(start, Value::Number(test, 0)))
    }

    /// Reads `size` after its opening parenthesis. It is taken in the last block that changes the set or is named beside it.
    pub(super) fn set_size(&mut self, start: usize) -> Parsed<Term> {
        let set = self.set()?;
        self.scanner.expect(")")?;
        let named = self.names_in_constraint(start);
        let last = self.spec.sets[set].changed_with.iter().copied().fold(named.unwrap_or(0), VarId::max);
        self.check_order(set, last, start)?;
        let before = self.spec.vars_of(self.spec.vars[last].scope).next().unwrap_or(last);
        let size = self.spec.derived("size", before, Kind::SetSize { set, before });
        self.spec.vars[size].name = format!("size({})", self.spec.sets[set].name);
        Ok(self.term(start, Value::Number(Expr::Var(size), 0)))
    }

    /// The last of the variables and `either` blocks that the constraint around this place names.
    fn names_in_constraint(&self, place: usize) -> Option<VarId> {
        let at = self.scanner.text[..place].rfind(';').map_or(0, |end| end + 1);
        let (mut scanner, mut last) = (Scanner { at, ..*self.scanner }, None);
        while !scanner.is_at_end() && !scanner.sees(";") {
            let start = scanner.skip_spaces();
            skip_token(&mut scanner);
            let token = scanner.since(start);
            let has_line = |var: &Var| match &var.kind {
                Kind::Choice(lines) => lines.iter().any(|line| token == format!("{line:?}")),
                _ => false,
            };
            let var = self.spec.find(token).filter(|_| !scanner.sees("(") && !scanner.sees("["));
            last = last.max(var.or_else(|| self.spec.vars.iter().position(has_line)));
        }
        last
    }

    fn set(&mut self) -> Parsed<usize> {
        let start = self.scanner.skip_spaces();
        let name = self.scanner.name().ok_or_else(|| self.scanner.unexpected("the name of a set", ""))?;
        if self.spec.find(name).is_some() {
            let help = "a set has a name of its own, as in `insert(live, x)`; an array has `count`, and a string `len`";
            return Err(self.scanner.error(start, format!("`{name}` is a value, not a set"), help));
        }
        let names = Vec::from_iter(self.spec.sets.iter().map(|set| set.name.as_str()));
        names.iter().position(|&own| own == name).ok_or_else(|| {
            let help =
                suggestion(name, &names, &format!("write `insert({name}, x)`, where `x` is a name of the input"));
            self.scanner.error(start, format!("nothing is inserted into `{name}`"), &help)
        })
    }

    fn part_of_member(&mut self) -> Parsed<VarId> {
        let start = self.scanner.skip_spaces();
        let mut ahead = *self.scanner;
        let is_plain_name = ahead.name().is_some() && (ahead.sees(",") || ahead.sees(")") || ahead.is_at_end());
        if !is_plain_name {
            let help = "write only names of the input, with commas between them; for an undirected edge, make each \
                        change with `u, v` and again with `v, u`";
            return Err(self.scanner.error(start, "a member of a set cannot be a constant or an expression", help));
        }
        self.var()
    }

    fn set_and_member(&mut self, start: usize) -> Parsed<(usize, Vec<VarId>)> {
        let (mut ahead, mut vars) = (*self.scanner, Vec::new());
        // A misspelt value keeps its set from being declared, so it is reported first.
        if ahead.name().is_some() && ahead.take(",") {
            Parser::new(self.spec, &mut ahead).part_of_member()?;
        }
        let set = self.set()?;
        self.scanner.expect(",")?;
        while vars.is_empty() || self.scanner.take(",") {
            vars.push(self.part_of_member()?);
        }
        self.scanner.expect(")")?;
        for &var in &vars {
            self.check_order(set, var, start)?;
        }
        let spec = &mut *self.spec;
        let vars = Vec::from_iter(vars.into_iter().map(|var| spec.comparable(var)));
        let units = |vars: &[VarId]| {
            Vec::from_iter(
                vars.iter().map(|&var| spec.vars[var].kind.source().is_none().then(|| spec.vars[var].kind.unit())),
            )
        };
        let (fault, help) = if vars.iter().any(|&var| spec.vars[var].scope != spec.vars[vars[0]].scope) {
            ("the parts of a member must repeat together".into(), "use names of one row")
        } else if spec.sets[set].uses.first().is_some_and(|other| units(&other.vars) != units(&vars)) {
            let fault = format!("the members of `{}` have other parts elsewhere", spec.sets[set].name);
            (fault, "give each the same number of names, with the same types")
        } else if spec.sets.iter().map(|set| set.uses.len()).sum::<usize>() == MAX_USES {
            (format!("a spec uses its sets at most {MAX_USES} times"), "")
        } else {
            return Ok((set, vars));
        };
        Err(self.scanner.error(start, fault, help))
    }

    /// A set is followed row by row, with a row's own values before its arrays. That must be the order of the file.
    fn check_order(&self, set: usize, var: VarId, start: usize) -> Parsed<()> {
        let (spec, NamedSet { name, changed_with, test, .. }) = (&*self.spec, &self.spec.sets[set]);
        if !spec.encloses(*test, spec.vars[var].scope) {
            let message = format!("`{}` is outside the test that `{name}` belongs to", spec.vars[var].name);
            return Err(self.scanner.error(start, message, "a set starts empty in the block around its changes"));
        }
        for &other in changed_with {
            let [first, last] = [var.min(other), var.max(other)];
            let [outer, inner] = [first, last].map(|var| path_to(var, &spec.layout).unwrap_or_default());
            let help = match outer.iter().zip(&inner).find(|(a, b)| a != b) {
                Some((a, b)) if a.0 >= b.0 => "blocks with the same count pair up; write the later one's as `n + 0`",
                None if outer.len() > inner.len() && spec.vars[last].branch.is_none() => {
                    "put the later value in a block of its own, `repeat 1:`"
                }
                _ => continue,
            };
            let [first, last] = [first, last].map(|var| &spec.vars[var].name);
            return Err(self.scanner.error(
                start,
                format!("`{name}` cannot be followed from `{first}` to `{last}`"),
                help,
            ));
        }
        Ok(())
    }

    /// Returns the variable that says whether the set has the value.
    fn add_use(&mut self, set: usize, action: Action, vars: Vec<VarId>, guards: &[Comparison]) -> VarId {
        let spec = &mut *self.spec;
        let branches = vars.iter().filter_map(|&var| spec.vars[var].branch);
        let branch =
            branches.reduce(|a, b| if a.choice == b.choice { Branch { lines: a.lines & b.lines, ..a } } else { a });
        let (flag, first) = (spec.vars.len(), spec.origin(vars[0]));
        let name = format!("present({})", spec.sets[set].name);
        spec.vars.push(Var { name, scope: spec.vars[first].scope, kind: Kind::IsMember(first), branch });
        let uses = &mut spec.sets[set].uses;
        let place = if action == Action::Look { 0 } else { uses.len() };
        uses.insert(place, SetUse { action, vars, flag, guards: guards.to_vec() });
        flag
    }
}
