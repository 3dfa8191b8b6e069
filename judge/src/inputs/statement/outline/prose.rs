//! Reads sentences such as "each of the next m lines contains two integers u and v".
//!
//! A *marker* such as "the next m lines" says where values are. A *noun* such as "two integers" adds values without
//! names, and the names that follow are given to those.

use super::queries::Queries;
use super::{Count, Kind, Outline, Value};
use crate::inputs::statement::document::Section;
use crate::inputs::statement::passage::{DESCRIPTION, Passage, Passages};
use crate::inputs::statement::syntax::{Found, Name, Phrase, Piece, Relation, Term, pattern};

/// A noun that counts more values than this, such as "ten integers", is an array unless they all get names.
const MAX_UNNAMED: usize = 3;
const MAX_NAMED: usize = 12;

/// The phrasings that say where values are. Each is a group of the pattern `marker`.
const MARKERS: [&str; 5] = [
    r"(?<count>[CNT]) ((more|subsequent|following|next|input|other|nonempty|additional|separate) )?(lines|rows)( each)?|(next|following|follows?|followed by) (?<strings>[NT]) (line|strings? ,)",
    r"(?<things>[NT]) ([a-z]+ ){1,2}follows?",
    r"follows? (the )?(descriptions? of )?(the )?(?<followers>[NT]) (queries|operations|descriptions|test|blocks|events|requests|edges)",
    r"(each|every|ith|this|such|these|those|following|next)( [a-z]+){0,3} lines|(each|every|ith|this|such|that)( of the input| such| input| following| next)? line|(each|ith)( line| C)? of (them|these|those|which)",
    r"(?<new>(first|second|third|fourth|fifth|sixth|next|last|only|single|following|final|C|a|another) (input )?([a-z]+ )?line|(first|second|third|next) (string )?contains|^(the )?input( data| file)? (contains?|consists?|is|will|has|begins|starts))",
];

const NOUN: &str = r"(?:(?<count>[CNT]) |(?<pair>pairs? of) )?(?:(?:space|separated|single|given|distinct|positive|nonnegative|nonempty|nonzero|lowercase|uppercase|latin|english|binary|decimal|natural|even|odd|prime|integer|non[a-z]+|more|other|(?<real>real|floating point|fractional)|(?<pairs>pairs of)) (?:, |or )?)*(?:(?<integers>integer (numbers?|values?)|integers?)|(?<numbers>numbers?|values?|elements|coordinates|reals?)|(?<strings>strings?|words?|names?|text|sequence of (\w+ ){0,3}(characters|letters|digits|brackets))|(?<letters>characters?|letters?|digits?|symbol))";

struct Reader<'a> {
    passages: &'a Passages<'a>,
    outline: Outline,
    /// The names that some formula is about.
    bounded: Vec<&'a Name>,
    queries: Queries,
    /// The passage that is being read.
    index: usize,
    /// A marker has announced a line, and no value of it has come yet. It has the number of such lines.
    announced: Option<Option<Count>>,
    announced_in: usize,
    /// The first value that the last noun has added.
    noun_start: usize,
}

pub fn read(passages: &Passages) -> Outline {
    let formulas = passages.all.iter().flat_map(|passage| passage.whole().pieces).filter_map(|piece| piece.formula());
    let bounds = formulas.filter(|formula| formula.is_bound());
    let bounded = bounds.flat_map(|formula| formula.subjects()).flat_map(Term::names).collect();
    let queries = Queries::find(passages);
    let mut reader = Reader {
        passages,
        outline: Outline::default(),
        bounded,
        queries,
        index: 0,
        announced: None,
        announced_in: 0,
        noun_start: 0,
    };
    for (index, passage) in passages.all.iter().enumerate().filter(|(_, passage)| passage.section == Section::Input) {
        reader.index = index;
        reader.sentence(passage);
    }
    reader.end_noun();
    reader.end_announced_line();
    reader.outline
}

impl<'a> Reader<'a> {
    fn sentence(&mut self, passage: &'a Passage) {
        let whole = passage.whole();
        self.outline.has_tests |= whole.has(pattern!("test|each (set|query|case)"));
        let (mut main, _) = whole.split_asides();
        let first_query =
            self.queries.0.first().filter(|query| query.passage == self.index).map(|query| query.position);
        let is_on_queries = self.queries.0.iter().any(|query| query.passage == self.index);
        if is_on_queries {
            main = Phrase::of(
                main.pieces.into_iter().filter(|piece| first_query.is_some_and(|start| piece.span.end <= start)),
            );
        } else if whole.has(pattern!("^guaranteed")) || self.conditional_query(&main) {
            return;
        }
        // "If the ith letter of the second line is L" explains a line that has been listed.
        if !is_on_queries && self.announced.is_none() && whole.has(pattern!("^(if|otherwise|for example|note|please)"))
        {
            return;
        }
        let markers = main.find_all(pattern!(MARKERS.join("|")));
        let unmarked = main.part(0..markers.first().map_or(main.pieces.len(), |marker| marker.place.start));
        if markers.is_empty() || unmarked.has(pattern!("given|follows?|contains?|consists?")) {
            self.unmarked(&unmarked);
        }
        for (at, marker) in markers.iter().enumerate() {
            let end = markers.get(at + 1).map_or(main.pieces.len(), |next| next.place.start);
            // A description may mention lines too: "-- the number of words in the next line".
            let is_described = at > 0
                && self.announced.is_none()
                && main.before(marker).has(pattern!("(--|where)( [^;,]+)*$"))
                && !main.after(marker).has(pattern!("^(contains?|containing|follows?)"));
            if !is_described {
                self.announce(marker, &main.before(marker));
            }
            if !is_on_queries {
                self.values(&main.part(marker.place.end..end));
            }
        }
        self.name_after_formulas(&whole);
        if first_query.is_some() {
            self.add_queries();
        }
    }

    fn announce(&mut self, marker: &Found, before: &Phrase) {
        let count = ["count", "strings", "things", "followers"].iter().find_map(|group| marker.group(group)?.term());
        match count {
            Some(count) if count.integer() == Some(1) => {
                if self.announced.is_none() {
                    self.announce_line(None);
                }
            }
            Some(count) => {
                let count = self.outline.count(count);
                // "Each of these n lines" speaks of the lines that have been listed or announced.
                let is_listed = self.outline.lines.last().is_some_and(|line| line.repeats == Some(count.clone()));
                let is_mention = (is_listed && before.has(pattern!("(these|those|of the)$")))
                    || self.announced == Some(Some(count.clone()));
                if !is_mention {
                    self.end_announced_line();
                    self.announce_line(Some(count));
                }
            }
            // "Each on a separate line" and "in one line" do not end a block.
            None if marker.has("new") => {
                let words = Phrase::of(marker.pieces.clone());
                if words.has(pattern!("^(a|C|single)")) && self.announced.is_some() {
                    return;
                }
                // "The first line" describes the lines that have been announced, and "the next line" comes after them.
                if !words.has(pattern!("first|only|single|input (contains?|consists?)")) {
                    self.end_announced_line();
                }
                self.announce_line(None);
            }
            None if self.announced.is_none() && (self.outline.lines.is_empty() || self.is_only_test_count()) => {
                self.announce_line(None)
            }
            None => {}
        }
    }

    fn announce_line(&mut self, repeats: Option<Count>) {
        self.announced = Some(repeats);
        self.announced_in = self.index;
    }

    /// Lines that have been announced and never described are the queries of the legend, or else left to the samples.
    fn end_announced_line(&mut self) {
        let is_in_legend = self.queries.0.first().is_some_and(|query| self.passages.all[query.passage].is_legend());
        if is_in_legend && matches!(self.announced, Some(Some(_))) {
            self.add_queries();
        }
        if self.announced.is_some() {
            let index = std::mem::replace(&mut self.index, self.announced_in);
            self.start_line();
            self.outline.add_value(self.announced_in, 0).is_undescribed = true;
            self.index = index;
        }
    }

    fn is_only_test_count(&self) -> bool {
        self.outline.values.len() == 1 && self.outline.lines[0].repeats.is_none() && !self.has_unnamed()
    }

    fn has_unnamed(&self) -> bool {
        self.outline.values[self.noun_start..].iter().any(|value| value.written.is_none() && !value.is_undescribed)
    }

    /// A sentence with no marker may still list values: "Then follow n integers".
    fn unmarked(&mut self, phrase: &Phrase<'a>) {
        let verb = phrase.find(pattern!("^(then|next|after that|finally|this is followed)( ,)?|(test|set|query) (contains|consists|is|starts|begins)|^you are given|^given|^input"));
        let lists_values =
            phrase.has(pattern!(NOUN)) || phrase.pieces.iter().any(|piece| !self.new_names(piece).is_empty());
        match verb {
            Some(verb) if lists_values && !phrase.has(pattern!("^(then )?the (sum|total|ith)")) => {
                if self.announced.is_none() {
                    self.announce_line(None);
                }
                self.values(&phrase.after(&verb));
            }
            _ if self.announced.is_some() => {
                let verb = phrase.find(pattern!(
                    "contains?|consists? of|describes|(described|given|represented|specified|defined) (by|as|with)|are given|(starts?|begins?) (with|from)|form|format|:"
                ));
                if let Some(verb) = verb {
                    self.values(&phrase.after(&verb));
                }
            }
            _ if self.has_unnamed() => self.values(phrase),
            _ => {}
        }
    }

    /// Reads what follows a marker.
    fn values(&mut self, phrase: &Phrase<'a>) {
        let nouns = phrase.find_all(pattern!(NOUN));
        let description = phrase.find(pattern!(DESCRIPTION)).map_or(usize::MAX, |found| found.place.start);
        let first_value = self.outline.values.len();
        // A name is being introduced if it comes right after a noun, a verb or another such name.
        let mut is_listing = true;
        let mut at = 0;
        while let Some(&piece) = phrase.pieces.get(at) {
            // In "the ith number" and "the j-th letter", the noun is one of the values that have been listed.
            let is_element = at > 0 && phrase.pieces[at - 1].label() == "ith" && self.announced.is_none();
            if let Some(noun) = nouns.iter().find(|noun| noun.place.start == at && !is_element) {
                let has_values = self.outline.values.len() > first_value;
                is_listing = self.noun(noun, &phrase.part(0..at), has_values, at < description);
                at = noun.place.end;
                continue;
            }
            if at > 0 && self.take_length_name(piece, &phrase.part(0..at)) {
                at += 1;
                continue;
            }
            let is_count = phrase.part(at..phrase.pieces.len()).has(pattern!(r"^[NT] (pairs|lines|columns|rows)"));
            is_listing = match piece.label() {
                "Q" => self.quoted_names(piece, first_value),
                "N" | "L" | "T" | "F"
                    if is_listing
                        || (!is_count
                            && (at < description || self.is_bounded_here(piece) || self.is_awaited(piece))) =>
                {
                    self.names(piece, is_listing, first_value)
                }
                "," | "and" | ":" | "?" | "--" | "-" => is_listing,
                "contains" | "contain" | "containing" | "each" | "as" | "describes" | "array" | "sequence"
                | "permutation" | "form" | "format" => at < description,
                _ => false,
            };
            at += 1;
        }
    }

    /// Returns whether the noun stands for values of the input, whose names may follow.
    fn noun(&mut self, noun: &Found, before: &Phrase, has_values: bool, is_listed: bool) -> bool {
        let count = noun.group("count").and_then(Piece::term).filter(|count| count.integer() != Some(1));
        let is_pairs = noun.has("pairs");
        let count_name = count.and_then(Term::as_name).filter(|name| self.outline.called(name).is_empty()).cloned();
        let count = count.map(|count| self.outline.count(count));
        // The k of "then k integers follow" may be in each row of a block, and the integers then continue that row.
        let continues_row = self.outline.lines.last().zip(count.as_ref()).is_some_and(|(line, count)| {
            let is_in_row = line.values.clone().last().is_some_and(|last| *count == Count::Linear(vec![(last, 1)], 0));
            is_in_row
                && (line.repeats.is_some() || has_values)
                && !noun.has("letters")
                && self.announced.as_ref().is_none_or(Option::is_none)
        });
        if continues_row {
            self.announced = None;
        }
        let kind = match () {
            () if noun.has("strings") || noun.has("letters") => Kind::Text,
            () if noun.has("real") => Kind::Real(None),
            () if noun.has("integers") => Kind::Integer,
            () => Kind::Unknown,
        };
        let is_further = before.has(pattern!("(and|then|followed by|follows?|,)( (a|an|the|then|exactly|also))*$"))
            && (count.is_some() || !before.has(pattern!("(the|,)$")) || self.has_only_nouns(noun))
            && (is_listed
                || (before.has(pattern!("(then|followed by|follows?)( \\w+)?$|and an?$")) && noun.has("integers")));
        let is_first = self.announced.is_some() && (is_listed || !has_values);
        if !is_first && !continues_row && !(is_further && has_values && !self.is_same_string(noun)) {
            // "A string s of n letters" and "an array a of n integers" say more about the last value.
            if has_values && let Some(last) = self.outline.values.last_mut() {
                match count {
                    None if noun.has("integers")
                        && last.written.is_none()
                        && before.has(pattern!("containing( an?)?$")) =>
                    {
                        last.kind = Kind::Integer
                    }
                    Some(count)
                        if noun.has("letters")
                            && last.kind != Kind::Integer
                            && last.count.is_none()
                            && !before.has(pattern!("(atmost|to|and|atleast|below)$")) =>
                    {
                        (last.kind, last.length, last.length_name) = (Kind::Text, Some(count), count_name);
                    }
                    Some(count)
                        if last.kind == Kind::Unknown
                            && last.count.is_none()
                            && count.constant().is_none()
                            && is_listed =>
                    {
                        last.count = Some(count)
                    }
                    _ if last.kind == Kind::Unknown && noun.has("strings") && is_listed => last.kind = Kind::Text,
                    _ => {}
                }
            }
            return is_listed && has_values;
        }
        self.end_noun();
        self.start_line();
        self.noun_start = self.outline.values.len();
        let (index, position) = (self.index, noun.pieces[0].span.start);
        let is_vague_count = before.has(pattern!("(atmost|to|and|atleast|below|between)$")) && noun.has("letters");
        let copies = match count.as_ref().and_then(Count::constant) {
            _ if noun.has("letters") => 1,
            _ if is_pairs || noun.has("pair") => 2,
            Some(copies @ 1..=MAX_NAMED) => copies,
            _ => 1,
        };
        let is_plural = noun.pieces[noun.pieces.len() - 1].label().ends_with('s');
        if is_pairs && let Some(line) = self.outline.lines.last_mut().filter(|line| line.repeats.is_none()) {
            line.repeats.clone_from(&count);
        }
        for _ in 0..copies {
            let value = self.outline.add_value(index, position);
            value.kind = kind;
            if noun.has("letters") {
                value.is_character = count.is_none() && !is_plural && !before.has(pattern!("(ith|each|every|first)$"));
                value.length = count.clone().filter(|_| !is_vague_count);
                value.length_name.clone_from(&count_name);
            } else if copies == 1 {
                value.count.clone_from(&count);
            }
        }
        true
    }

    /// After "and the", only a noun that names a type adds values: "the integer k", but not "the number of days".
    fn has_only_nouns(&self, noun: &Found) -> bool {
        noun.has("integers") && noun.pieces.len() == 1
    }

    /// In "a string of letters and digits", the digits are no further value.
    fn is_same_string(&self, noun: &Found) -> bool {
        noun.has("letters") && self.outline.values.last().is_some_and(|last| last.kind == Kind::Text)
    }

    fn start_line(&mut self) {
        if let Some(repeats) = self.announced.take().or(self.outline.lines.is_empty().then_some(None)) {
            self.end_noun();
            self.noun_start = self.outline.values.len();
            self.outline.add_line(repeats, None, self.passages.all[self.index].cite_all());
        }
    }

    /// Turns "five integers a_i", and many values with no names, into one array.
    fn end_noun(&mut self) {
        let values = &self.outline.values[self.noun_start..];
        let [first, others @ ..] = values else { return };
        let is_indexed = first.written.as_ref().is_some_and(|name| name.subscript.starts_with(char::is_alphabetic));
        let is_array = is_indexed || (first.written.is_none() && values.len() > MAX_UNNAMED);
        if is_array && !others.is_empty() && others.iter().all(|other| other.written.is_none()) {
            self.outline.values[self.noun_start].count = Some(Count::Linear(Vec::new(), values.len() as i128));
            self.outline.truncate(self.noun_start + 1);
        }
    }

    /// The names in a piece that no value has yet.
    fn new_names(&self, piece: &'a Piece) -> Vec<&'a Name> {
        let mut names = introduced_by(piece);
        names.retain(|name| self.outline.called(name).is_empty() && self.is_bounded(name));
        names
    }

    fn is_bounded(&self, name: &Name) -> bool {
        let is_index = name.subscript.is_empty() && ["i", "j"].contains(&name.base.as_str());
        !is_index
            && self
                .bounded
                .iter()
                .any(|bounded| bounded.base == name.base && bounded.subscript.is_empty() == name.subscript.is_empty())
    }

    /// Whether a piece has a subscript, while a value still lacks its name, as in "n integers, of which the ith is a_i".
    fn is_awaited(&self, piece: &Piece) -> bool {
        let name = piece.term().and_then(Term::as_name);
        self.announced.is_none() && self.has_unnamed() && name.is_some_and(|name| !name.subscript.is_empty())
    }

    /// In "n integers (1 <= a_i <= 9)" and "a_i = 0 if it is red", only a formula has the name.
    fn name_after_formulas(&mut self, whole: &Phrase<'a>) {
        for &piece in &whole.pieces {
            for name in piece.formula().iter().flat_map(|formula| formula.subjects()).filter_map(Term::as_name) {
                let is_index = name.subscript.is_empty() && ["i", "j"].contains(&name.base.as_str());
                let is_length = self.outline.values.iter().any(|value| value.length_name.as_ref() == Some(name));
                let is_new = self.outline.called(name).is_empty() && !self.is_family(name) && !is_index && !is_length;
                let awaits_number = self.outline.values.last().is_some_and(|last| last.kind != Kind::Text);
                if is_new && self.announced.is_none() && self.has_unnamed() && awaits_number {
                    self.add_name(name, piece);
                }
            }
        }
    }

    fn is_bounded_here(&self, piece: &Piece) -> bool {
        let formulas = self.passages.all[self.index].whole().pieces.into_iter().filter_map(Piece::formula);
        let bounded: Vec<_> = formulas
            .filter(|formula| formula.is_bound())
            .flat_map(|formula| formula.subjects())
            .flat_map(Term::names)
            .collect();
        introduced_by(piece).iter().any(|name| bounded.iter().any(|own| own.base == name.base))
    }

    /// In "a string s of length n", an n that is not in the input is a name for the length.
    fn take_length_name(&mut self, piece: &Piece, before: &Phrase) -> bool {
        let name = piece.term().and_then(Term::as_name).filter(|name| self.outline.called(name).is_empty());
        let is_length = before.has(pattern!("(of|with|has|its) (the )?(length|size)( of| is)?$"));
        let last = self
            .outline
            .values
            .last_mut()
            .filter(|last| last.kind == Kind::Text && is_length && self.announced.is_none());
        last.zip(name).map(|(last, name)| last.length_name = Some(name.clone())).is_some()
    }

    fn is_family(&self, name: &Name) -> bool {
        let mut written = self.outline.values.iter().filter_map(|value| value.written.as_ref());
        ["i", "j", "k"].contains(&name.subscript.as_str())
            && !self.has_unnamed()
            && written.any(|own| own.base == name.base && !own.digits().is_empty())
    }

    /// Takes the names of a piece, and returns whether it had any that are values.
    fn names(&mut self, piece: &'a Piece, is_listing: bool, first_value: usize) -> bool {
        let mut is_any_taken = false;
        for name in introduced_by(piece) {
            let namesakes = self.outline.called(name);
            let is_on_this_line = self.announced.is_none()
                && namesakes
                    .iter()
                    .any(|value| self.outline.lines.last().is_some_and(|line| line.values.contains(value)));
            let has_room = self.announced.is_none() && self.has_unnamed();
            let is_new = match namesakes.is_empty() {
                // "m_1, m_2 and m_3, where m_i is" names no fourth value.
                true if self.is_family(name) => false,
                true => is_listing || self.is_bounded(name) || self.is_awaited(piece),
                // A name may come again in a later block, as `x_j` does after `x_i`.
                false => {
                    is_listing
                        && !is_on_this_line
                        && self.outline.values.len() > first_value
                        && (has_room || self.is_after_name(first_value))
                }
            };
            if is_new {
                self.add_name(name, piece);
            } else if is_on_this_line && piece.label() == "L" {
                self.take_count(namesakes[namesakes.len() - 1], piece);
            }
            is_any_taken |= is_new;
        }
        is_any_taken
    }

    /// Whether the values since `first_value` came from a noun with no number, as in "integers x and y".
    fn is_after_name(&self, first_value: usize) -> bool {
        let is_plural_without_number =
            self.outline.values.len() == self.noun_start + 1 && self.noun_start >= first_value;
        is_plural_without_number && self.outline.lines.last().is_some_and(|line| line.repeats.is_some())
    }

    /// A form such as `"x y"` lists the names of a line.
    fn quoted_names(&mut self, piece: &Piece, first_value: usize) -> bool {
        let names: Vec<Name> = (piece.quoted().unwrap_or_default().split_whitespace())
            .map(|word| {
                word.split_once('_').map_or(Name::plain(word), |(base, subscript)| Name {
                    base: base.into(),
                    subscript: subscript.replace(['{', '}'], ""),
                })
            })
            .collect();
        let is_form = names.len() > 1
            && names.iter().any(|name| self.is_bounded(name) || !name.subscript.is_empty())
            && names.iter().all(|name| {
                name.base.chars().all(|letter| letter.is_ascii_alphanumeric())
                    && name.base.starts_with(char::is_alphabetic)
            });
        let is_awaited = self.announced.is_some() || self.has_unnamed() || self.outline.values.len() > first_value;
        if is_form
            && is_awaited
            && names.iter().all(|name| self.announced.is_some() || self.outline.called(name).is_empty())
        {
            names.iter().for_each(|name| self.add_name(name, piece));
        }
        is_form
    }

    fn add_name(&mut self, name: &Name, piece: &Piece) {
        // The elements of an array may be listed without dots, or in a chain of inequalities.
        let is_of_array =
            |last: &Value| last.count.is_some() && last.written.as_ref().is_some_and(|own| own.base == name.base);
        if self.announced.is_none()
            && !self.has_unnamed()
            && let Some(array) = self.outline.values.last_mut().filter(|last| is_of_array(last))
        {
            array.written = Some(name.generic());
            return;
        }
        self.start_line();
        let (index, position) = (self.index, piece.span.start);
        let unnamed =
            (self.noun_start..self.outline.values.len()).find(|&value| self.outline.values[value].written.is_none());
        let value = unnamed.unwrap_or_else(|| {
            let last = self.outline.values[self.noun_start..].last().map(|last| (last.kind, last.count.clone()));
            // "Then follow m lines of integers u_i, v_i" has a row for each index, not an array of each name.
            if let Some((_, Some(count))) = &last
                && piece.label() == "N"
                && self.outline.values.len() == self.noun_start + 1
                && !name.subscript.is_empty()
                && let Some(line) =
                    self.outline.lines.last_mut().filter(|line| line.repeats.is_none() && line.values.len() == 1)
            {
                line.repeats = Some(count.clone());
                self.outline.values[self.noun_start].count = None;
            }
            let is_like_last = last.as_ref().is_some_and(|(kind, _)| *kind != Kind::Text);
            self.outline.add_value(index, position).kind =
                last.filter(|_| is_like_last).map_or(Kind::Unknown, |(kind, _)| kind);
            self.outline.values.len() - 1
        });
        let own = &mut self.outline.values[value];
        (own.written, own.is_undescribed) = (Some(name.clone()), false);
        if own.passage == index {
            own.position = position;
        }
        if piece.label() == "L" {
            self.take_count(value, piece);
        }
    }

    /// A list with dots gives the count of an array or the length of a string, unless its noun has.
    fn take_count(&mut self, value: usize, piece: &Piece) {
        let Some(Term::List(list)) = piece.term() else { return };
        let count = list.count.as_ref().map_or(Count::Unknown, |count| self.outline.count(count));
        if self.outline.values[value + 1..].iter().all(|later| later.written.is_none()) && value >= self.noun_start {
            self.outline.truncate(value + 1);
        }
        let is_one_per_row = self.outline.lines.last().is_some_and(|line| line.repeats == Some(count.clone()))
            && !list.first.subscript.contains(',')
            && list.first.subscript.len() == 1;
        let own = &mut self.outline.values[value];
        own.first_index = list.first_index;
        if own.kind == Kind::Text
            && own.count.is_none()
            && !is_one_per_row
            && (own.length.is_some() || list.is_joined || count == Count::Unknown)
        {
            own.length_name =
                list.count.as_ref().and_then(|count| count.as_name()).filter(|_| count == Count::Unknown).cloned();
            own.length.get_or_insert(count);
        } else if own.count.as_ref().is_none_or(|known| *known == Count::Unknown)
            && !(is_one_per_row && own.count.is_none())
        {
            own.count = Some(count);
        }
    }

    /// "If t = 1, then two integers l and r follow" describes one type of query.
    fn conditional_query(&mut self, phrase: &Phrase<'a>) -> bool {
        let condition =
            pattern!(r"^(if|for|when|in case) ((?<formula>F)|(\S+ ){1,8}?(is|equals|equal to|type) (?<type>[CQ]))");
        let Some(found) = phrase.find(condition) else { return false };
        let rest = phrase.after(&found);
        let equation =
            found.group("formula").and_then(Piece::formula).filter(|formula| formula.relations == [Relation::Equal]);
        let lead = match equation.map(|formula| &formula.sides[1][0]).or(found.group("type").and_then(Piece::term)) {
            Some(Term::Number(text) | Term::Quoted(text)) => Some(text.as_str()),
            _ => found.group("type").and_then(Piece::quoted),
        };
        let is_listing = rest.has(pattern!(r"follow\w*|contains?|given|line"))
            && rest.has(pattern!(r"(integers?|numbers?|string|character) (: )?[NL]"));
        let Some(lead) = lead.filter(|lead| is_listing && super::queries::can_lead(lead)) else { return false };
        let Some(repeats) = self.query_count() else { return false };
        self.outline.add_line(Some(repeats), Some(lead.into()), self.passages.all[self.index].cite_all());
        self.noun_start = self.outline.values.len();
        if let Some(noun) = rest.find(pattern!(NOUN)) {
            let listed = rest.after(&noun);
            let names = listed.pieces.iter().take_while(|piece| ["N", ",", "and", ":"].contains(&piece.label()));
            for piece in names.filter(|piece| piece.label() == "N") {
                self.outline.add_value(self.index, piece.span.start).written = Some(piece.names()[0].clone());
            }
        }
        true
    }

    /// The number of queries. A line that only says that each starts with its type is taken back.
    fn query_count(&mut self) -> Option<Count> {
        if let Some(Some(count)) = self.announced.take() {
            return Some(count);
        }
        let last = self.outline.lines.last()?;
        if last.lead.is_some() {
            return last.repeats.clone();
        }
        let Some(count) = last.repeats.clone() else {
            return Some(Count::Linear(vec![(last.values.clone().last()?, 1)], 0));
        };
        let start = last.values.start;
        self.outline.truncate(start);
        self.outline.lines.pop();
        self.noun_start = start;
        Some(count)
    }

    fn add_queries(&mut self) {
        let has_them = self.outline.lines.iter().any(|line| line.lead.is_some());
        self.end_noun();
        if !has_them
            && !self.queries.0.is_empty()
            && let Some(count) = self.query_count()
        {
            self.queries.add_to(&mut self.outline, self.passages, count);
            self.noun_start = self.outline.values.len();
        }
    }
}

/// The names that a piece can introduce: those of a name, a list or a pair, or the subjects of a formula.
fn introduced_by(piece: &Piece) -> Vec<&Name> {
    match (piece.term(), piece.formula()) {
        (Some(Term::Tuple(parts)), _) => parts.iter().filter_map(Term::as_name).collect(),
        (Some(term), _) => term.as_name().into_iter().collect(),
        (_, Some(formula)) if !formula.is_equation() => {
            formula.subjects().into_iter().filter_map(Term::as_name).collect()
        }
        _ => Vec::new(),
    }
}
