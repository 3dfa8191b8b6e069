//! Makes formulas and tables fit the printed page. A browser breaks neither, and cuts off what is too wide.
//!
//! Widths are in em. They are estimates for DejaVu, the widest of the page's fonts.

use roxmltree::Node;
use unicode_width::UnicodeWidthStr;

/// This is a little less than a line, to allow for the indent of a list.
const LINE: f32 = 42.0;
/// An inline formula that is wider than this may be broken across lines.
const LONG_INLINE: f32 = 20.0;
/// Smaller type than this cannot be read in print.
const MIN_SCALE: f32 = 0.55;
const LETTER: f32 = 0.62;
/// This includes the space on both sides.
const OPERATOR: f32 = 1.35;
const SCRIPT_SCALE: f32 = 0.72;
pub const CELL_PADDING: f32 = 1.4;
const SPACED_OPERATORS: &str = "=<>≤≥⩽⩾≠≈≡∈→⇒⟹⟺+−±×·⋅∗⊕∧∨∪∩";

pub struct Fitted {
    pub html: String,
    /// This is the width of the widest part that cannot be broken, before it is scaled.
    pub width: f32,
}

pub fn of_text(text: &str) -> f32 {
    text.width() as f32 * LETTER
}

/// Whether something is too wide even in the smallest type.
pub fn is_cut_off(width: f32) -> bool {
    width * MIN_SCALE > LINE
}

/// The attribute that makes something of this width fit a line, if it needs one.
pub fn scaling(width: f32) -> Option<String> {
    (width > LINE).then(|| format!("style=\"font-size:{:.0}%\"", (LINE / width).max(MIN_SCALE) * 100.0))
}

/// Splits a long formula after its operators and commas, so that a line can end between the pieces.
pub fn fit_formula(mathml: String, is_display: bool) -> Fitted {
    let Ok(document) = roxmltree::Document::parse(&mathml) else { return Fitted { html: mathml, width: 0.0 } };
    let mut row = document.root_element();
    let width = of_node(row);
    if width <= if is_display { LINE } else { LONG_INLINE } {
        return Fitted { html: mathml, width };
    }
    while let Some(inner) = row.first_child().filter(|it| it.next_sibling().is_none() && is_plain_row(*it)) {
        row = inner;
    }
    let nodes: Vec<_> = row.children().collect();
    let (mut html, mut widest) = (String::new(), 0.0_f32);
    for piece in nodes.split_inclusive(|node| is_spaced_operator(*node) || matches!(node.text(), Some("," | ";"))) {
        let width = piece.iter().copied().map(of_node).sum();
        widest = widest.max(width);
        html += "<math";
        html.extend(is_display.then_some(" displaystyle=\"true\""));
        html.extend(scaling(width).map(|attribute| format!(" {attribute}")));
        html += ">";
        html.extend(piece.iter().map(|node| &mathml[node.range()]));
        html += "</math>";
    }
    Fitted { html: if is_display { format!("<span class=\"display\">{html}</span>") } else { html }, width: widest }
}

fn is_plain_row(node: Node<'_, '_>) -> bool {
    node.has_tag_name("mrow") && node.attributes().len() == 0
}

fn is_spaced_operator(node: Node<'_, '_>) -> bool {
    node.has_tag_name("mo") && node.text().is_some_and(|text| SPACED_OPERATORS.contains(text))
}

fn of_node(node: Node<'_, '_>) -> f32 {
    let mut children = node.children().map(of_node);
    match node.tag_name().name() {
        _ if node.is_text() => of_text(node.text().unwrap_or_default()),
        "mo" if is_spaced_operator(node) => OPERATOR,
        "mspace" => node.attribute("width").and_then(|it| it.strip_suffix("em")?.parse().ok()).unwrap_or(LETTER),
        "msub" | "msup" | "msubsup" => children.next().unwrap_or(0.0) + SCRIPT_SCALE * children.fold(0.0, f32::max),
        "mfrac" | "munder" | "mover" | "munderover" => children.fold(0.0, f32::max) + LETTER / 2.0,
        "mtable" => {
            let mut columns = Columns::default();
            for row in node.children() {
                row.children().enumerate().for_each(|(index, cell)| columns.widen(index, of_node(cell)));
            }
            columns.total(LETTER)
        }
        _ => children.sum(),
    }
}

/// The width that each column of a table needs.
#[derive(Default)]
pub struct Columns(Vec<f32>);

impl Columns {
    pub fn widen(&mut self, index: usize, width: f32) {
        if index >= self.0.len() {
            self.0.resize(index + 1, 0.0);
        }
        self.0[index] = self.0[index].max(width);
    }

    pub fn total(&self, padding: f32) -> f32 {
        self.0.iter().map(|width| width + padding).sum()
    }
}
