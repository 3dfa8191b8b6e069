//! A list of items in an input, and edits that keep its count and its labels consistent.

use super::layout::{Layout, Number, Span, Splice};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// A guess at a part of the input's format. Only the validator can tell whether it is right.
#[derive(Clone, Debug)]
pub struct List {
    /// Each sequence has one span per item. An array is one sequence; a list of a grid's columns has one sequence per
    /// row.
    pub sequences: Vec<Vec<Span>>,
    /// The number in the input that changes with the number of items.
    pub count: Option<Number>,
    pub labels: Labels,
}

/// What else refers to the items.
#[derive(Clone, Debug)]
pub enum Labels {
    None,
    /// Later numbers are positions in the list, as in range queries or an array of parents.
    Positions,
    /// The items are a permutation.
    Values,
    /// The items are edges. Removing one merges its ends, which keeps a tree a tree.
    Graph(Graph),
}

#[derive(Clone, Debug)]
pub struct Graph {
    pub vertices: Number,
    pub edges: Vec<[Number; 2]>,
    /// A word for every vertex, or none.
    pub weights: Vec<Span>,
}

impl List {
    pub fn new(sequences: Vec<Vec<Span>>, count: Option<&Number>) -> Self {
        Self { sequences, count: count.cloned(), labels: Labels::None }
    }

    pub fn len(&self) -> usize {
        self.sequences[0].len()
    }

    pub fn bytes(&self) -> usize {
        self.sequences.iter().map(|sequence| sequence[sequence.len() - 1].end - sequence[0].start).sum()
    }

    pub fn without(&self, layout: &Layout, items: Range<usize>) -> Vec<u8> {
        let mut splices: Vec<Splice> =
            self.sequences.iter().map(|sequence| remove_items(layout, sequence, items.clone())).collect();
        splices.extend(self.recount(layout, -(items.len() as i128)));
        match &self.labels {
            Labels::None => {}
            Labels::Positions => splices.extend(self.relabel(layout, items.map(|item| item as i128 + 1).collect())),
            Labels::Values => {
                let removed = self.sequences[0][items.start].start..self.sequences[0][items.end - 1].end;
                let values = layout.numbers().filter(|number| removed.contains(&number.span.start));
                splices.extend(self.relabel(layout, values.map(|number| number.value).collect()));
            }
            Labels::Graph(graph) => splices.extend(graph.contract(layout, items)),
        }
        layout.spliced(splices)
    }

    /// The text with the list replaced by the items at the indices in `order`, which must not be empty.
    pub fn rearranged(&self, layout: &Layout, order: &[usize]) -> Vec<u8> {
        let rewrite = |sequence: &Vec<Span>| {
            let is_word = layout.text[sequence[0].end - 1] != b'\n' && sequence[0].len() > 1;
            let default_separator = if is_word { &b" "[..] } else { b"" };
            let separator = sequence.get(1).map_or(default_separator, |next| &layout.text[sequence[0].end..next.start]);
            let items: Vec<&[u8]> = order.iter().map(|&item| &layout.text[sequence[item].clone()]).collect();
            (sequence[0].start..sequence[sequence.len() - 1].end, items.join(separator))
        };
        let recount = self.recount(layout, order.len() as i128 - self.len() as i128);
        layout.spliced(self.sequences.iter().map(rewrite).chain(recount).collect())
    }

    fn recount(&self, layout: &Layout, change: i128) -> Option<Splice> {
        self.count.as_ref().map(|count| layout.set(count, count.value + change))
    }

    /// Renumbers every later number that could be a label, to close the gaps left by the `removed` labels.
    fn relabel(&self, layout: &Layout, mut removed: Vec<i128>) -> Vec<Splice> {
        let Some(count) = &self.count else { return Vec::new() };
        removed.sort_unstable();
        // A number alone on its line is more likely the count of what follows.
        let lines = layout.lines.iter().filter(|line| line.span.start > count.span.start && line.words.len() > 1);
        let labels = lines.flat_map(|line| line.integers()).filter(|number| (1..=count.value).contains(&number.value));
        let lowest = i128::from(!removed.contains(&0));
        let renumber = |value: i128| (value - removed.partition_point(|&gap| gap <= value) as i128).max(lowest);
        labels.map(|number| layout.set(number, renumber(number.value))).collect()
    }
}

impl Graph {
    /// Merges the ends of the edges `merged`, drops the vertices that no other edge touches, and renumbers the rest.
    pub fn contract(&self, layout: &Layout, merged: Range<usize>) -> Vec<Splice> {
        let mut parents = BTreeMap::new();
        for [a, b] in &self.edges[merged.clone()] {
            let (a, b) = (root(&mut parents, a.value), root(&mut parents, b.value));
            if a != b {
                parents.insert(a.max(b), a.min(b));
            }
        }
        let first = self.edges.iter().flatten().map(|end| end.value).min().unwrap_or(1).min(1);
        let ends = self.edges[..merged.start].iter().chain(&self.edges[merged.end..]).flatten();
        let ends: Vec<(&Number, i128)> = ends.map(|end| (end, root(&mut parents, end.value))).collect();
        let kept: BTreeSet<i128> = ends.iter().map(|&(_, vertex)| vertex).chain([first]).collect();
        let kept: Vec<i128> = kept.into_iter().collect();

        let label = |vertex: i128| first + kept.partition_point(|&other| other < vertex) as i128;
        let mut splices: Vec<Splice> = ends.iter().map(|&(end, vertex)| layout.set(end, label(vertex))).collect();
        splices.push(layout.set(&self.vertices, kept.len() as i128));
        if let (Some(start), Some(end)) = (self.weights.first(), self.weights.last()) {
            let weights = kept.iter().filter_map(|vertex| self.weights.get((vertex - first) as usize));
            let words: Vec<&[u8]> = weights.map(|word| &layout.text[word.clone()]).collect();
            splices.push((start.start..end.end, words.join(&b' ')));
        }
        splices
    }
}

fn root(parents: &mut BTreeMap<i128, i128>, mut vertex: i128) -> i128 {
    while let Some(&parent) = parents.get(&vertex) {
        if let Some(&grandparent) = parents.get(&parent) {
            parents.insert(vertex, grandparent);
        }
        vertex = parent;
    }
    vertex
}

/// Removes `items` from a sequence, with the separators that are no longer needed.
fn remove_items(layout: &Layout, sequence: &[Span], items: Range<usize>) -> Splice {
    let (start, end) = (sequence[items.start].start, sequence[items.end - 1].end);
    let span = match (items.start.checked_sub(1), sequence.get(items.end)) {
        (_, Some(next)) => start..next.start,
        (Some(previous), None) => sequence[previous].end..end,
        (None, None) => start - usize::from(layout.text[..start].ends_with(b" "))..end,
    };
    (span, Vec::new())
}
