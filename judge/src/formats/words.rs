//! Splits the name of a file into words.

/// `myBingo_v2` is `my`, `bingo`, `v`, `2`.
pub fn words(name: &str) -> Vec<String> {
    let chars: Vec<char> = name.chars().collect();
    let same_word = |a: &char, b: &char| {
        a.is_numeric() && b.is_numeric()
            || a.is_alphabetic() && b.is_alphabetic() && !(a.is_lowercase() && b.is_uppercase())
    };
    let words = chars.chunk_by(same_word).filter(|word| word[0].is_alphanumeric());
    words.map(|word| word.iter().collect::<String>().to_lowercase()).collect()
}
