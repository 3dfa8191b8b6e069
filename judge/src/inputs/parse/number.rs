//! Number literals.

use super::scanner::{Parsed, Scanner, is_name_char};

pub const MAX_PLACES: u32 = 18;
pub const TOO_LARGE: &str =
    "numbers have up to 37 digits; describe a longer one with a pattern, as in `x is [1-9][0-9]{0,99}`";

/// A literal such as `200_000`, `2e5` or `0.25`: its digits as an integer, and how many of them follow the point.
pub fn literal(scanner: &mut Scanner) -> Parsed<(i128, u32)> {
    let start = scanner.skip_spaces();
    let mut digits = scanner.take_while(|c| c.is_ascii_digit() || c == '_').replace('_', "");
    if digits.len() > 1 && digits.starts_with('0') {
        return Err(scanner.error(
            start,
            "a number has no leading zero",
            "write thousands without commas, or as in 1e6",
        ));
    }
    let then_digit = |scanner: &Scanner, signs: &[&str]| {
        let after =
            |sign: &&&str| scanner.rest().strip_prefix(**sign).is_some_and(|it| it.starts_with(char::is_numeric));
        signs.iter().find(after).map(|sign| sign.len())
    };
    let mut places = 0;
    if then_digit(scanner, &["."]).is_some() {
        scanner.at += 1;
        let fraction = scanner.take_while(|c| c.is_ascii_digit());
        (digits, places) = (digits + fraction, fraction.len() as i64);
    }
    if let Some(length) = then_digit(scanner, &["e", "E", "e-", "E-", "e+", "E+"]) {
        let exponent_start = scanner.at + 1;
        scanner.at += length;
        scanner.take_while(|c| c.is_ascii_digit());
        places -= scanner.since(exponent_start).parse::<i16>().map_or(i16::MAX.into(), i64::from);
    }
    if scanner.rest().starts_with(is_name_char) {
        return Err(scanner.unexpected("an operator", "write `*` for a product"));
    }
    let scale = 10i128.checked_pow((-places).max(0) as u32);
    let value = digits.parse::<i128>().ok().zip(scale).and_then(|(digits, scale)| digits.checked_mul(scale));
    let (mut value, mut places) =
        (value.ok_or_else(|| scanner.error(start, "this number is too large", TOO_LARGE))?, places.max(0));
    while places > 0 && value % 10 == 0 {
        (value, places) = (value / 10, places - 1);
    }
    match places > MAX_PLACES.into() {
        true => Err(scanner.error(start, format!("a number has at most {MAX_PLACES} decimal places"), "")),
        false => Ok((value, places as u32)),
    }
}
