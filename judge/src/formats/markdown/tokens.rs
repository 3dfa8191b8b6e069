//! Splits TeX into commands and single characters.

/// The commands and the other characters of a formula, in order.
pub fn tokens(mut tex: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || take_token(&mut tex))
}

/// Removes the first command or character from `tex`, and returns it.
pub fn take_token<'a>(tex: &mut &'a str) -> Option<&'a str> {
    let mut chars = tex.chars();
    let rest = match (chars.next()?, chars.as_str()) {
        ('\\', name) if name.starts_with(|c: char| c.is_ascii_alphabetic()) => {
            name.trim_start_matches(|c: char| c.is_ascii_alphabetic())
        }
        ('\\', _) => {
            chars.next();
            chars.as_str()
        }
        (_, rest) => rest,
    };
    let token = &tex[..tex.len() - rest.len()];
    *tex = rest;
    Some(token)
}
