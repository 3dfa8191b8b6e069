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
