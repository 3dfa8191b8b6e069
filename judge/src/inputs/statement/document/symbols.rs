//! What the commands of TeX and the characters of Unicode are in the notation.

/// A minus sign that cannot be a dash. The last step makes it `-`.
pub const MINUS: char = '−';
/// A prime that cannot be a quotation mark. The last step makes it `'`.
pub const PRIME: char = '′';
/// A space that may separate the digits of one number.
const THIN_SPACE: char = '\u{2009}';

const GREEK: [&str; 25] = [
    "alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "iota", "kappa", "lambda", "mu", "nu", "xi",
    "omicron", "pi", "rho", "sigma", "sigma", "tau", "upsilon", "phi", "chi", "psi", "omega",
];

/// What a command with no argument stands for.
pub fn of_command(name: &str) -> Option<&'static str> {
    Some(match name {
        "le" | "leq" | "leqq" | "leqslant" => "≤",
        "ge" | "geq" | "geqq" | "geqslant" => "≥",
        "ne" | "neq" => "≠",
        "lt" | "textless" => "<",
        "gt" | "textgreater" => ">",
        "cdot" | "times" | "ast" => "⋅",
        "div" => "/",
        "ldots" | "dots" | "cdots" | "vdots" | "ddots" | "dotsc" | "dotsb" | "hdots" | "textellipsis" => "…",
        "vert" | "lvert" | "rvert" | "mid" | "|" | "textbar" => "|",
        "sum" | "Sigma" => "∑",
        "prod" => "∏",
        "in" => "∈",
        "notin" => "∉",
        "pm" => "±",
        "to" | "rightarrow" | "Rightarrow" | "implies" => "→",
        "gets" | "leftarrow" => "←",
        "leftrightarrow" | "Leftrightarrow" | "iff" => "↔",
        "equiv" => "≡",
        "approx" => "≈",
        "sim" | "textasciitilde" => "~",
        "oplus" => "⊕",
        "infty" => "∞",
        "forall" => "∀",
        "cup" => "∪",
        "cap" => "∩",
        "subset" | "subseteq" => "⊆",
        "emptyset" | "varnothing" => "∅",
        "circ" | "degree" => "°",
        "lfloor" => "⌊",
        "rfloor" => "⌋",
        "lceil" => "⌈",
        "rceil" => "⌉",
        "langle" => "(",
        "rangle" => ")",
        "lbrace" | "{" => "{",
        "rbrace" | "}" => "}",
        "lbrack" => "[",
        "rbrack" => "]",
        "prime" => "′",
        "ell" => "l",
        "varepsilon" => "ε",
        "varphi" => "φ",
        "bmod" | "mod" => " mod ",
        "colon" => ":",
        "backslash" | "textbackslash" | "setminus" => "\\",
        "%" => "%",
        "&" => "&",
        "#" => "#",
        "$" => "$",
        "_" | "textunderscore" => "_",
        "," | "thinspace" => "\u{2009}",
        " " | ";" | ":" | "quad" | "qquad" | "enspace" | "space" => " ",
        "\n" => "\n",
        "!" | "-" | "/" | "dagger" | "ddagger" => "",
        _ => return None,
    })
}

/// Writes a character in the notation. Quotation marks, dashes and raised digits depend on their neighbours, and stay.
pub fn write(symbol: char, text: &mut String) {
    let symbol = unstyled(symbol);
    let spelling = match symbol {
        '≤' | '≦' | '⩽' => " <= ",
        '≥' | '≧' | '⩾' => " >= ",
        '≠' => " != ",
        '⋅' | '·' | '×' | '∗' | '∙' => " * ",
        '÷' | '⁄' | '∕' => "/",
        '…' | '⋯' | '⋮' | '⋱' | '︙' | '‥' => "...",
        '∣' => "|",
        '∑' | 'Σ' => " sum ",
        '∏' => " prod ",
        '√' => " sqrt ",
        '∈' => " in ",
        '∉' => " not in ",
        '∀' => " for all ",
        '±' => " +- ",
        '→' | '⇒' => " -> ",
        '←' => " <- ",
        '⊕' => " xor ",
        '∞' => " infinity ",
        '⌊' => " floor(",
        '⌈' => " ceil(",
        '⌋' | '⌉' => ")",
        '⟨' => "(",
        '⟩' => ")",
        '—' | '―' => " -- ",
        '‐' | '‑' => "-",
        '、' => ", ",
        'ﬀ' => "ff",
        'ﬁ' => "fi",
        'ﬂ' => "fl",
        'ﬃ' => "ffi",
        'ﬄ' => "ffl",
        '†' | '‡' | '\u{e002}'..='\u{f8ff}' => "",
        'α'..='ω' => return write_word(GREEK[symbol as usize - 'α' as usize], text),
        'Α'..='Ω' => {
            let name = GREEK[symbol as usize - 'Α' as usize];
            return write_word(&(name[..1].to_uppercase() + &name[1..]), text);
        }
        _ if is_invisible(symbol) => "",
        _ => return text.push(symbol),
    };
    *text += spelling;
}

fn write_word(word: &str, text: &mut String) {
    if text.ends_with(char::is_alphanumeric) {
        text.push(' ');
    }
    *text += word;
}

pub fn is_invisible(symbol: char) -> bool {
    matches!(symbol, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}'..='\u{2064}' | '\u{feff}')
}

/// The ordinary form of an italic, bold or full-width character, and one form for all narrow spaces.
pub fn unstyled(symbol: char) -> char {
    let code = u32::from(symbol);
    let nth = |first: char, index: u32| char::from_u32(u32::from(first) + index).unwrap_or(symbol);
    match symbol {
        '\u{1d400}'..='\u{1d6a3}' => match (code - 0x1d400) % 52 {
            capital @ 0..26 => nth('A', capital),
            small => nth('a', small - 26),
        },
        '\u{1d6a8}'..='\u{1d7c9}' => match (code - 0x1d6a8) % 58 {
            capital @ 0..=24 => nth('Α', capital),
            small @ 26..=50 => nth('α', small - 26),
            52 => 'ε',
            55 => 'φ',
            _ => symbol,
        },
        '\u{1d7ce}'..='\u{1d7ff}' => nth('0', (code - 0x1d7ce) % 10),
        '！'..='～' => nth('!', code - u32::from('！')),
        'ℎ' => 'h',
        'ℓ' => 'l',
        'ϵ' => 'ε',
        'ϕ' => 'φ',
        '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{205f}' => THIN_SPACE,
        '\u{3000}' => ' ',
        _ => symbol,
    }
}
