//! Formats a list of names for a message.

pub fn listed<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    listed_up_to(3, names)
}

/// `a`, `a and b`, `a, b, c and 2 more`.
pub fn listed_up_to<T: AsRef<str>>(max: usize, names: impl IntoIterator<Item = T>) -> String {
    let mut names: Vec<_> = names.into_iter().map(|name| name.as_ref().to_owned()).collect();
    let last = match names.len() {
        0 | 1 => return names.concat(),
        count if count <= max => names.remove(count - 1),
        _ => format!("{} more", names.drain(max..).count()),
    };
    format!("{} and {last}", names.join(", "))
}

/// The entry of `known` that `word` is probably a typo for.
pub fn nearest<'a>(word: &str, known: &[&'a str]) -> Option<&'a str> {
    let word: String = word.to_lowercase().chars().take(100).collect();
    let scored = known.iter().map(|name| (strsim::jaro_winkler(&word, &name.to_lowercase()), *name));
    scored.filter(|(similarity, _)| *similarity > 0.8).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name)
}
