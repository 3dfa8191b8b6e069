//! Replaces the integers of an array, or of a list of queries, with keys that are bad for a table, a sort or a tree.

use super::roles::{Key, Roles};
use super::steady::SteadySet;
use super::tables::{self, KeyRequest, LibstdcxxUse, PythonUse};
use super::{Attack, Random, Shape, orders};
use crate::inputs::choice::{Flow, Style};
use crate::inputs::range::Range;
use crate::inputs::spec::{Spec, VarId};
use crate::inputs::values::Values;
use std::collections::HashMap;

/// Keys from a smaller range are too few in any one bucket to matter.
const MIN_TABLE_RANGE: i128 = 99_999;
/// The keys of a set are planned for at most so many rows, since a spec need not bound their number.
const MAX_ROWS: i128 = 10_000_000;

/// A variable, and one of its rows.
type Place = (VarId, usize);

pub struct Keys {
    attack: Attack,
    /// Which of the attack's own `models` it is.
    model: usize,
    /// The variables of a group share one list of keys, which they take in turn.
    groups: Vec<Vec<VarId>>,
    /// The group that a named set holds, and its keys. They serve one attempt, since a rule of the spec may forbid so
    /// few different keys. The next attempt then gives each value a key of its own.
    steady: Option<(Vec<VarId>, SteadySet)>,
}

/// How many kinds of table or of pivot an attack knows.
fn models(attack: Attack) -> usize {
    match attack {
        Attack::UnorderedMap => tables::LIBSTDCXX_USES.len(),
        Attack::PythonDict => tables::PYTHON_USES.len(),
        Attack::PairHash => tables::PAIR_FACTORS.len(),
        Attack::Quicksort => orders::PIVOTS.len() * 2,
        _ => 1,
    }
}

fn is_for_tables(attack: Attack) -> bool {
    matches!(attack, Attack::UnorderedMap | Attack::PythonDict | Attack::JavaMap | Attack::Multiples(_))
}

fn is_for_pairs(attack: Attack) -> bool {
    matches!(attack, Attack::PairHash | Attack::Circle)
}

/// The ways to group the variables that an attack applies to. A table may hold the values of one name or of several.
fn groupings(attack: Attack, roles: &Roles) -> Vec<Vec<Vec<VarId>>> {
    if is_for_pairs(attack) {
        let is_wide = |key: &Key| roles.ranges[key.var].hi >= MIN_TABLE_RANGE;
        let mut pairs = roles.keys.windows(2).filter(|pair| pair[0].scope == pair[1].scope && pair.iter().all(is_wide));
        return Vec::from_iter(pairs.next().map(|pair| pair.iter().map(|key| vec![key.var]).collect()));
    }
    let fits = |key: &&Key| match attack {
        Attack::Cycle => key.is_position,
        _ if is_for_tables(attack) => roles.ranges[key.var].hi >= MIN_TABLE_RANGE,
        _ => roles.ranges[key.var].width() >= 100,
    };
    let keys: Vec<&Key> = roles.keys.iter().filter(fits).collect();
    let vars: Vec<VarId> = keys.iter().map(|key| key.var).collect();
    // The names of one set must get the same key for the same value.
    let with_its_set = |key: &&Key| {
        let partners = keys.iter().filter(|other| other.var == key.var || other.set.is_some() && other.set == key.set);
        Some(Vec::from_iter(partners.map(|other| other.var))).filter(|group| group[0] == key.var)
    };
    let apart: Vec<_> = keys.iter().filter_map(with_its_set).collect();
    let mut by_range = vars.clone();
    by_range.sort_by_key(|&var| roles.ranges[var].hi);
    let together = by_range.chunk_by(|&a, &b| roles.ranges[a].hi == roles.ranges[b].hi).map(<[_]>::to_vec);
    let together: Vec<_> = together.collect();
    match apart.len() {
        0 => Vec::new(),
        count if is_for_tables(attack) && together.len() < count => vec![together, apart],
        _ => vec![apart],
    }
}

pub fn variants(attack: Attack, roles: &Roles) -> u64 {
    (models(attack) * groupings(attack, roles).len()) as u64
}

impl Keys {
    pub fn new(attack: Attack, roles: &Roles, variant: usize) -> Self {
        let mut groupings = groupings(attack, roles);
        let (model, groups) = (variant / groupings.len(), groupings.swap_remove(variant % groupings.len()));
        let keys = Self { attack, model, groups, steady: None };
        Self { steady: keys.steady_set(roles), ..keys }
    }

    fn steady_set(&self, roles: &Roles) -> Option<(Vec<VarId>, SteadySet)> {
        let holds_the_values = match self.attack {
            Attack::UnorderedMap => !matches!(tables::LIBSTDCXX_USES[self.model], LibstdcxxUse::PrefixSums),
            Attack::PythonDict => tables::PYTHON_USES[self.model] != PythonUse::PrefixSums,
            // The other attacks lose nothing when the set grows.
            _ => false,
        };
        let group_of = |key: &Key| self.groups.iter().find(|group| group.contains(&key.var));
        let mut members = roles.keys.iter().filter(|key| holds_the_values && key.set.is_some());
        let (key, group) = members.find_map(|key| Some((key, group_of(key)?)))?;
        let count = key.most_rows.min(MAX_ROWS) as usize;
        let request = KeyRequest { count, range: roles.ranges[key.var], are_distinct: false };
        Some((group.clone(), SteadySet::new(self.keys(group, request, &mut Random::keyed(0, 0))?)?))
    }

    /// Uniform values show how large a key may be in this input, which can depend on its sizes.
    pub fn prepare(&mut self, shapes: &mut [Shape]) {
        for &var in self.groups.iter().flatten() {
            (shapes[var].style, shapes[var].order) = (Style::Uniform, None);
        }
        // A shape that names its own kinds of query keeps them.
        self.steady.take_if(|_| shapes[0].flow != Flow::Mixed);
        if let Some((_, set)) = &self.steady {
            shapes.iter_mut().for_each(|shape| shape.flow = set.flow());
        }
    }

    /// Returns whether the range had room for the keys of some test.
    pub fn rewrite(&mut self, spec: &Spec, roles: &Roles, values: &mut Values, random: &mut Random) -> bool {
        let steady = self.steady.take();
        let mut is_placed = steady.is_some();
        for test in roles.each_test(spec, values) {
            for group in &self.groups {
                let places_of =
                    |&var: &VarId| roles.rows_in_test(spec, values, &test, var).into_iter().map(move |row| (var, row));
                let places: Vec<Place> = group.iter().flat_map(places_of).collect();
                match steady.as_ref().filter(|(members, _)| members == group) {
                    Some((_, set)) => rewrite_steady_set(set, places, roles, values),
                    None => is_placed |= self.rewrite_group(group, places, roles, values, random).is_some(),
                }
            }
        }
        is_placed
    }

    fn rewrite_group(
        &self,
        group: &[VarId],
        places: Vec<Place>,
        roles: &Roles,
        values: &mut Values,
        random: &mut Random,
    ) -> Option<()> {
        let old: Vec<i128> = places.iter().filter_map(|&(var, row)| values.get(var, row)).collect();
        let own: Vec<&Key> = roles.keys.iter().filter(|key| group.contains(&key.var)).collect();
        let drawn = old.iter().copied().map(Range::point).reduce(Range::hull)?;
        let least = own.iter().map(|key| key.floor.unwrap_or(drawn.lo)).max()?;
        // No position need have been drawn as the last one.
        let last_position = (group.len() == 1 && own[0].is_position).then(|| least + old.len() as i128 - 1);
        let range = Range::new(least, last_position.unwrap_or(least).min(roles.ranges[group[0]].hi).max(drawn.hi));

        // Where equality matters, each old value is replaced by the same key wherever it is.
        let keeps_equality = own.iter().any(|key| key.keeps_equality);
        let are_distinct = keeps_equality && !is_for_pairs(self.attack);
        let mut numbers = HashMap::new();
        let number_of = |(position, &value): (usize, &i128)| {
            let next = numbers.len();
            *numbers.entry(if are_distinct { value } else { position as i128 }).or_insert(next)
        };
        let key_numbers: Vec<usize> = old.iter().enumerate().map(number_of).collect();
        let keys = self.keys(group, KeyRequest { count: numbers.len(), range, are_distinct }, random);
        let keys = keys.filter(|keys| keys.iter().all(|&key| range.contains(key)))?;
        for ((var, row), number) in places.into_iter().zip(key_numbers) {
            values.set(var, row, Some(keys[number]));
        }
        Some(())
    }

    fn keys(&self, group: &[VarId], request: KeyRequest, random: &mut Random) -> Option<Vec<i128>> {
        let KeyRequest { count, range, .. } = request;
        let spread = |ranks: Vec<usize>| {
            let last = (count as i128 - 1).max(1);
            let (step, remainder) = (range.width() / last, range.width() % last);
            ranks.into_iter().map(|rank| range.lo + step * rank as i128 + remainder * rank as i128 / last).collect()
        };
        Some(match self.attack {
            Attack::UnorderedMap => tables::for_libstdcxx(tables::LIBSTDCXX_USES[self.model], request, random),
            Attack::PythonDict => tables::for_python(tables::PYTHON_USES[self.model], request, random)?,
            Attack::JavaMap => tables::for_java(request, random),
            Attack::PairHash => tables::coordinates(tables::PAIR_FACTORS[self.model], group == self.groups[1], request),
            Attack::Circle => on_a_circle(group == self.groups[1], count, range),
            Attack::Multiples(step) => tables::multiples(step.into(), request, random),
            Attack::Quicksort => spread(orders::killer(orders::PIVOTS[self.model / 2], self.model % 2 == 1, count)),
            Attack::OrganPipe => spread(orders::organ_pipe(count)),
            Attack::Zigzag => spread(orders::zigzag(count)),
            _ => (1..=count).map(|next| range.lo + (next % count) as i128).collect(),
        })
    }
}

fn rewrite_steady_set(set: &SteadySet, mut places: Vec<Place>, roles: &Roles, values: &mut Values) {
    places.sort_by_key(|&(_, row)| row);
    let is_used_with_set = |var: VarId| roles.keys.iter().any(|key| key.var == var && key.set.is_some());
    let keys = set.keys_for(places.iter().map(|&(var, row)| values.get(var, row).filter(|_| is_used_with_set(var))));
    for ((var, row), key) in places.into_iter().zip(keys) {
        values.set(var, row, Some(key));
    }
}

/// The first or the second coordinates of points round a circle, in a shuffled order. Nearly all are on their convex hull.
fn on_a_circle(is_second: bool, count: usize, range: Range) -> Vec<i128> {
    let (radius, per_half) = ((range.width() / 2).min(i64::MAX.into()), count.div_ceil(2) as i128);
    let coordinate = |number: i128| {
        // The tangent of half the angle is `rise / per_half`, which needs no floating point.
        let rise = 2 * (number % per_half) - per_half;
        let numerator = if is_second { 2 * rise * per_half } else { per_half * per_half - rise * rise };
        let offset = radius * numerator / (per_half * per_half + rise * rise);
        range.lo + radius + if number < per_half { offset } else { -offset }
    };
    let mut coordinates: Vec<i128> = (0..count as i128).map(coordinate).collect();
    Random::keyed(0, 0).shuffle(&mut coordinates);
    coordinates
}
