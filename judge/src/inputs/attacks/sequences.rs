//! Builds strings, or arrays, from two *blocks* that have the same hash, and points the queries at those blocks.

use super::collision::{self, Direction};
use super::roles::{Roles, Sequence, cursors};
use super::{Attack, Random, Shape, Size};
use crate::inputs::spec::{Constraint, Kind, ROOT, Spec, VarId};
use crate::inputs::values::{Cursor, Values};

/// The lengths of Thue-Morse blocks. The first is also the reverse of its partner, the second still collides modulo
/// 2^64, and the last only modulo 2^32.
const THUE_MORSE_LENGTHS: [usize; 3] = [2048, 1024, 128];
/// With less room than this, the blocks may not be each other's reverse, so each direction is a variant of its own.
const ROOM_FOR_BOTH_DIRECTIONS: usize = 256;
/// How many strings and how many queries an input has, unless its shape says. Only a few of the queries ask for just the blocks.
const STRINGS: i128 = 3;
const QUERIES: i128 = 300;
/// How often the positions of one query are drawn before it is left as it was.
const MAX_TRIES: usize = 50;

/// How the blocks are laid out.
#[derive(Clone, Copy)]
struct Arrangement {
    /// How many blocks the first name has, and how many each of the others.
    first: usize,
    others: usize,
    /// A string has both blocks in turn. Otherwise it repeats one, and the next string has the other.
    alternates: bool,
}

/// Substrings to compare, whole strings to compare, a text with its pattern, and a pattern with its text.
const ARRANGEMENTS: [Arrangement; 4] = [
    Arrangement { first: 2, others: 2, alternates: true },
    Arrangement { first: 1, others: 1, alternates: false },
    Arrangement { first: 2, others: 1, alternates: false },
    Arrangement { first: 1, others: 2, alternates: false },
];

pub struct Blocks {
    /// Each letter is an index in the alphabet.
    pair: [Vec<usize>; 2],
    arrangement: Arrangement,
    attack: Attack,
    variant: usize,
    seed: u64,
}

/// The longest block that every sequence has room for. A single sequence must hold both.
pub fn room(roles: &Roles) -> usize {
    let longest = roles.sequences.iter().map(|sequence| sequence.lengths.hi).min().unwrap_or(0);
    let is_alone = matches!(&roles.sequences[..], [only] if !only.is_repeated);
    usize::try_from(longest).unwrap_or(usize::MAX) / if is_alone { 2 } else { 1 }
}

/// With one name, only the first two arrangements differ much.
fn arrangements(roles: &Roles) -> &'static [Arrangement] {
    &ARRANGEMENTS[..if roles.sequences.len() > 1 { 4 } else { 2 }]
}

pub fn variants(attack: Attack, roles: &Roles) -> u64 {
    let directions = match (attack, room(roles)) {
        (_, 0) => 0,
        (Attack::ThueMorse, room) => THUE_MORSE_LENGTHS.iter().any(|&length| length <= room).into(),
        (_, room) => 1 + usize::from(room < ROOM_FOR_BOTH_DIRECTIONS),
    };
    (directions * arrangements(roles).len()) as u64
}

/// How far a letter may be from the first, if only letters with neighbouring codes are used. Two letters always do.
fn spread(sequence: &Sequence) -> i8 {
    let in_a_row = sequence.letters.windows(2).take(25).take_while(|pair| pair[0] + 1 == pair[1]).count();
    in_a_row.max(1) as i8
}

impl Blocks {
    /// `None` if no collision is short enough.
    pub fn new(attack: Attack, roles: &Roles, variant: usize, seed: u64, room: usize) -> Option<Self> {
        let arrangements = arrangements(roles);
        let differences: Vec<i8> = if let Attack::Collision(first, second) = attack {
            let hashes: Vec<_> = [first].into_iter().chain(second).collect();
            let (spread, random) = (roles.sequences.iter().map(spread).min()?, &mut Random::keyed(seed, 0));
            let one_way = [Direction::First, Direction::Last][variant / arrangements.len()];
            let mut directions = [Direction::Both, one_way].into_iter();
            directions.find_map(|direction| collision::differences(&hashes, direction, spread, room, random))?
        } else {
            let length = THUE_MORSE_LENGTHS.into_iter().find(|&length| length <= room)?;
            (0..length).map(|position| if position.count_ones() % 2 == 0 { -1 } else { 1 }).collect()
        };
        let pair =
            [1, -1].map(|sign| differences.iter().map(|difference| (difference * sign).max(0) as usize).collect());
        Some(Self { pair, arrangement: arrangements[variant % arrangements.len()], attack, variant, seed })
    }

    /// Blocks for strings that share a bound on their lengths, or that are small for another reason.
    pub fn shorter(&self, roles: &Roles) -> Option<Self> {
        Self::new(self.attack, roles, self.variant, self.seed, self.pair[0].len() / 2)
    }

    /// Chooses the sizes that have no shape of their own, so that a brute force can answer the input.
    pub fn prepare(&self, spec: &Spec, roles: &Roles, shapes: &mut [Shape]) {
        let mut set = |var: VarId, wanted: i128| {
            if shapes[var].size == Size::Any {
                shapes[var].size = Size::Above(wanted - roles.ranges[var].lo);
            }
        };
        for (number, sequence) in roles.sequences.iter().enumerate() {
            let blocks = if number == 0 { self.arrangement.first } else { self.arrangement.others };
            sequence.sizes.iter().for_each(|&var| set(var, (blocks * self.pair[0].len()) as i128));
        }
        let counts_strings = |var: VarId| {
            let mut around = roles.sequences.iter().flat_map(|sequence| spec.chain(spec.vars[sequence.var].scope));
            around.any(|scope| spec.scopes[scope].count.mentions(var))
        };
        for &var in &roles.sizes {
            set(var, if counts_strings(var) { STRINGS } else { QUERIES });
        }
    }

    /// Returns whether the input has both blocks, and each of the first two names a whole one. What is left of a
    /// string is filled with the first letter.
    pub fn rewrite(&self, spec: &Spec, roles: &Roles, values: &mut Values, random: &mut Random) -> bool {
        let start = Cursor::new(spec);
        let mut are_placed = [false; 2];
        for (name_number, sequence) in roles.sequences.iter().enumerate() {
            let (var, scope) = (sequence.var, spec.vars[sequence.var].scope);
            let owner = if sequence.is_text { scope } else { spec.scopes[scope].parent };
            let mut has_block = false;
            for (number, cursor) in (name_number..).zip(cursors(spec, values, &start, [ROOT, owner])) {
                let row = cursor.rows[owner];
                let length = if sequence.is_text {
                    values.text(var, row).len()
                } else {
                    values.run(scope, row).unwrap_or_default().len()
                };
                let blocks = self.layout(number, length);
                blocks.iter().for_each(|&block| are_placed[block] = true);
                has_block |= !blocks.is_empty();
                let mut indices: Vec<usize> = blocks.into_iter().flat_map(|block| &self.pair[block]).copied().collect();
                indices.resize(length, 0);
                let letters = indices.into_iter().map(|index| sequence.letters[index]);
                if !sequence.is_text {
                    let rows = values.run(scope, row).unwrap_or_default();
                    rows.zip(letters)
                        .for_each(|(row, letter)| values.set(var, row, values.get(var, row).and(Some(letter))));
                } else if values.get(var, row).is_some() {
                    values.set_text(var, row, letters.map(|letter| letter as u8).collect());
                }
            }
            if !has_block && name_number < 2 {
                return false;
            }
        }
        for scope in 0..spec.scopes.len() {
            let positions: Vec<VarId> = spec.vars_of(scope).filter(|&var| self.is_position(var, spec, roles)).collect();
            if !positions.is_empty() {
                for mut cursor in cursors(spec, values, &start, [ROOT, scope]) {
                    self.aim_query(&positions, &mut cursor, spec, values, random);
                }
            }
        }
        // A single block that is the reverse of the other passes for a palindrome.
        let is_mirrored = self.pair[0].iter().eq(self.pair[1].iter().rev());
        are_placed == [true; 2] || is_mirrored && are_placed.contains(&true) && roles.sequences.len() == 1
    }

    /// Which block is at each place of a string, for as many as fit. The `number` of the string decides the first.
    fn layout(&self, number: usize, length: usize) -> Vec<usize> {
        let block = |position: usize| (number + if self.arrangement.alternates { position } else { 0 }) % 2;
        (0..length / self.pair[0].len()).map(block).collect()
    }

    /// Whether a variable may be a position in a sequence, or the length of a part of one.
    fn is_position(&self, var: VarId, spec: &Spec, roles: &Roles) -> bool {
        let is_sequence = roles.sequences.iter().any(|sequence| sequence.var == var);
        let longest = roles.sequences.iter().map(|sequence| sequence.lengths.hi).max().unwrap_or(0);
        let range = roles.ranges[var];
        let can_be_a_block = range.contains(self.pair[0].len() as i128) && range.lo >= 0 && range.hi - 1 <= longest;
        spec.vars[var].kind == Kind::INTEGER && !roles.sizes.contains(&var) && !is_sequence && can_be_a_block
    }

    /// Moves the positions of one row to the edges of the first two blocks. A spec does not say which of them starts a
    /// substring and which ends one, so they are drawn until the row's comparisons hold.
    fn aim_query(
        &self,
        positions: &[VarId],
        cursor: &mut Cursor,
        spec: &Spec,
        values: &mut Values,
        random: &mut Random,
    ) {
        let scope = spec.vars[positions[0]].scope;
        let (row, length) = (cursor.rows[scope], self.pair[0].len() as i128);
        let old: Vec<_> = positions.iter().filter_map(|&var| Some((var, values.get(var, row)?))).collect();
        let about_the_row = spec.constraints.iter().filter(|constraint| constraint.scope == scope);
        for _ in 0..MAX_TRIES {
            // Positions count from 0 or from 1, and an end may be the last letter or the one after it.
            let [first, end] = random.choose(&[[1, 0], [1, 0], [0, 0], [0, -1]]);
            let edges = [first, length + first, length + end, 2 * length + end, length];
            old.iter().for_each(|&(var, _)| values.set(var, row, Some(random.choose(&edges))));
            if !about_the_row.clone().any(|constraint| is_broken(constraint, cursor, spec, values)) {
                return;
            }
        }
        old.into_iter().for_each(|(var, value)| values.set(var, row, Some(value)));
    }
}

fn is_broken(constraint: &Constraint, cursor: &mut Cursor, spec: &Spec, values: &Values) -> bool {
    constraint.guards.iter().all(|guard| cursor.holds(spec, values, guard) == Ok(true))
        && constraint.comparison().is_some_and(|comparison| cursor.holds(spec, values, comparison) == Ok(false))
}
