//! What earlier rows leave for later ones to aim at.

use crate::inputs::choice::Line;
use crate::inputs::spec::VarId;
use std::ops::Range;

#[derive(Default)]
pub struct Targets {
    pub polygon: Option<Polygon>,
    /// The line, with the first variable of the pair that it was made for.
    pub line: Option<(VarId, Line)>,
}

#[derive(Clone)]
pub struct Polygon {
    pub coordinates: [VarId; 2],
    pub rows: Range<usize>,
}
