//! Keeps the named sets while an input is built, and draws the values that must be in one or not be in it.

use super::builder::{Builder, Failure, Outcome, Run};
use super::draw::Ranges;
use super::plan::Literal;
use crate::inputs::choice::{Flow, Order, Random};
use crate::inputs::range::Range;
use crate::inputs::spec::{Action, Kind, ScopeId, SetUse, VarId};
use crate::inputs::structures::named_set::{Member, Victim};

/// How often a value moves past a run of members, when other constraints keep moving it on to another.
const MAX_MOVES: usize = 8;

/// What the current row asks of a value that it uses with a set.
#[derive(Clone, Copy)]
struct Demand<'a> {
    set: usize,
    usage: &'a SetUse,
    /// Which part of a member the value is.
    part: usize,
    /// Whether it must be a member, unless either will do.
    is_member: Option<bool>,
    is_inserted: bool,
}

impl<'a> Builder<'a, '_> {
    /// Gives the sets the contents that they have before a row, which may be tried several times, and fixes their sizes.
    pub(super) fn start_row_of_sets(&mut self, scope: ScopeId, run: &Run) -> Outcome<'a> {
        let spec = self.spec;
        for (about, set) in spec.sets.iter().zip(&mut self.sets) {
            if about.test == scope {
                set.members = Default::default();
            } else if spec.encloses(about.test, scope) {
                set.start_row(scope, run);
            }
        }
        for &var in &self.plans.scopes[scope].own {
            if let Kind::SetSize { set, .. } = spec.vars[var].kind {
                self.sets[set].allowed_sizes[scope] = self.solver.domains[var].unwrap_or(Range::COUNTS);
                let size = self.sets[set].members.len() as i128;
                self.settle(var, size, Range::point(size))?;
            }
        }
        Ok(())
    }

    /// Checks the row's values against the sets, and makes its changes.
    pub(super) fn change_sets(&mut self, scope: ScopeId, run: &Run) -> Outcome<'a> {
        for (set, usage) in self.spec.set_uses(scope) {
            let Some(parts) = self.tuple(&usage.vars) else {
                self.solver.domains[usage.flag] = None;
                continue;
            };
            let found = self.sets[set].members.find(&parts);
            let flag = found.is_some().into();
            self.settle(usage.flag, flag, Range::point(flag))?;
            let growth = if self.solver.all_hold(&usage.guards) { usage.action.growth(found.is_some()) } else { 0 };
            match found {
                Some(member) if growth < 0 => self.sets[set].members.remove(member),
                _ if growth > 0 => {
                    self.sets[set].members.insert(Member { parts, vars: usage.vars.clone(), row: run.row })
                }
                _ => {}
            }
        }
        // The next row could not repair a size that its constraints forbid.
        let is_stuck = self.sets.iter().any(|set| !set.allowed_sizes[scope].contains(set.members.len() as i128));
        if is_stuck && run.at.index + 1 < run.at.count { Err(Failure::Unmet(None)) } else { Ok(()) }
    }

    /// Draws a value that some line uses with a set.
    pub(super) fn draw_for_sets(&mut self, var: VarId, run: &Run) -> Outcome<'a> {
        let demands = self.demands(var, run)?;
        let with = |is_member| demands.iter().copied().find(|demand| demand.is_member == Some(is_member));
        if let Some(demand) = with(true) {
            let member = self.choose_member(demand, run).ok_or_else(|| self.unmet(demand))?;
            return self.copy_member(var, demand, member, run);
        }
        let inserted = demands.iter().copied().find(|demand| demand.is_inserted);
        let demand = with(false).or(inserted).unwrap_or(demands[0]);
        if let Some(member) = self.earlier_value(var, demand, run) {
            let domains = self.solver.domains.clone();
            if self.copy_member(var, demand, member, run).is_ok() {
                return Ok(());
            }
            self.solver.domains = domains;
        }
        if self.spec.is_text(var) {
            return self.draw_text(var, run);
        }
        let Ranges { possible, preferred } = self.ranges(var, run)?;
        let wanted = match inserted {
            Some(inserted) => self.pick(var, preferred, &self.among_insertions(var, inserted, run)),
            None => self.pick(var, preferred, run),
        };
        let wanted = self.meet_congruences(var, wanted, preferred, run);
        let mut value = self.settle(var, wanted, possible)?;
        if demand.is_member == Some(false) && demand.usage.vars.last() == Some(&var) {
            value = self.move_to_absent(var, demand, possible)?;
        }
        self.chooser.note_number(value, &mut self.random);
        Ok(())
    }

    fn demands(&mut self, var: VarId, run: &Run) -> Outcome<'a, Vec<Demand<'a>>> {
        let (spec, mut demands) = (self.spec, Vec::new());
        for (set, usage) in spec.set_uses(spec.vars[var].scope) {
            let Some(part) = usage.vars.iter().position(|&own| spec.origin(own) == var) else { continue };
            let exists = self.solver.is_taken(spec.vars[usage.flag].branch);
            let flag = if exists { self.ranges(usage.flag, run)?.preferred.value() } else { None };
            let is_inserted = exists && usage.action.inserts() && self.solver.all_hold(&usage.guards);
            demands.push(Demand { set, usage, part, is_member: flag.map(|flag| flag == 1), is_inserted });
        }
        Ok(demands)
    }

    fn unmet(&self, demand: Demand) -> Failure<'a> {
        Failure::Unmet(self.solver.constraints_on(demand.usage.flag).next())
    }

    /// Random numbers that are the same for each part of one member.
    fn random_for(&self, demand: Demand, run: &Run) -> Random {
        let of_row = Random::keyed(run.at.seed, run.at.index as u64).bits();
        Random::keyed(of_row ^ demand.usage.flag as u64, run.failures as u64)
    }

    fn choose_member(&self, demand: Demand, run: &Run) -> Option<usize> {
        use Victim::{Any, Greatest, Least, Newest, Oldest};
        let mut random = self.random_for(demand, run);
        let mixed = random.choose(&[Any, Any, Any, Any, Least, Greatest, Newest, Oldest]);
        // A third of the runs always take from the same end, as a stack, a queue or a heap does.
        let mut of_run = Random::keyed(run.at.seed, demand.usage.flag as u64);
        let is_steady = matches!(self.flow(), Flow::Steady { .. });
        let victim = match run.failures {
            // The members that filled a steady set must stay, because the attack makes all later ones the same key.
            0 if is_steady && demand.usage.action == Action::Remove => Newest,
            0 if of_run.one_in(3) => of_run.choose(&[Least, Greatest, Newest, Oldest]),
            0 => mixed,
            _ => Any,
        };
        self.sets[demand.set].members.choose(victim, &mut random)
    }

    /// Now and then, a value that the set has or had. A new value from a wide range would never be one.
    fn earlier_value(&self, var: VarId, demand: Demand, run: &Run) -> Option<usize> {
        let (members, mut random) = (&self.sets[demand.set].members, self.random_for(demand, run));
        let odds = match demand.is_inserted {
            true => self.flow().return_odds().filter(|_| self.shapes[var].order.is_none())?,
            false => 2,
        };
        if run.failures > 0 || !random.one_in(odds) {
            None
        } else if demand.is_member == Some(false) || demand.usage.action != Action::InsertCopy && random.one_in(3) {
            members.choose_removed(&mut random)
        } else {
            members.choose(Victim::Any, &mut random)
        }
    }

    fn copy_member(&mut self, var: VarId, demand: Demand, member: usize, run: &Run) -> Outcome<'a> {
        let Member { parts, vars, row } = &self.sets[demand.set].members.history[member];
        let value = match self.spec.is_text(var) {
            true => Literal::Text(self.values.text(self.spec.origin(vars[demand.part]), *row).to_vec()),
            false => Literal::Number(parts[demand.part]),
        };
        self.fix(var, &value, run)
    }

    /// The run as if it had only its insertions, so that these follow the shape whatever comes between them.
    fn among_insertions(&self, var: VarId, demand: Demand, run: &Run) -> Run<'a> {
        let set = &self.sets[demand.set];
        let earlier = &set.members.history[set.inserted_before_run[self.spec.vars[var].scope]..];
        let previous = earlier.last().map(|member| member.parts[demand.part]);
        run.at_index(earlier.len().min(run.at.index), var, previous)
    }

    /// Moves the last part of a member to the nearest value with which it is not in the set.
    fn move_to_absent(&mut self, var: VarId, demand: Demand, possible: Range) -> Outcome<'a, i128> {
        let Some(wanted) = self.tuple(&demand.usage.vars) else { return Err(self.unmet(demand)) };
        let is_falling = self.shapes[var].order == Some(Order::Falling);
        for is_upwards in [!is_falling, is_falling] {
            let mut parts = wanted.clone();
            for _ in 0..MAX_MOVES {
                let absent = self.sets[demand.set].members.nearest_absent(parts.clone(), is_upwards);
                let rest = if is_upwards { Range::new(absent, possible.hi) } else { Range::new(possible.lo, absent) };
                if !possible.contains(absent) {
                    break;
                }
                match self.settle(var, absent, rest) {
                    Ok(value) if value == absent => return Ok(value),
                    Ok(value) => parts[demand.part] = value,
                    Err(_) => break,
                }
            }
        }
        Err(self.unmet(demand))
    }
}
