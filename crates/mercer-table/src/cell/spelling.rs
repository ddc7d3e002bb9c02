//! What makes two spellings the same name, or the same category.

use unicode_normalization::UnicodeNormalization;

use super::plain_number;

/// `text` on one line: accents composed, and each run of spaces or control characters one space.
pub(crate) fn tidy(text: &str) -> String {
    let is_gap = |char: char| char.is_whitespace() || char.is_control() || char == '\u{feff}';
    let words: Vec<_> = text.split(is_gap).filter(|word| !word.is_empty()).collect();
    words.join(" ").nfc().collect()
}

fn folded(text: &str) -> String {
    tidy(text).nfkc().flat_map(char::to_lowercase).collect()
}

/// Equal for `Body Mass`, `body_mass` and `bodyMass`.
pub fn name_key(name: &str) -> String {
    folded(name).replace([' ', '_', '-', '.'], "")
}

/// Equal for `Yes` and `Yes.`, though not for `YES`.
pub(crate) fn exact_key(cell: &str) -> String {
    let text: String = tidy(cell).nfkc().collect();
    Some(text.trim_end_matches('.')).filter(|word| !word.is_empty()).unwrap_or(&text).into()
}

/// Equal for `Yes`, `YES` and `yes.`; and for `1` and `1.0`, though not for `01`.
pub(crate) fn category_key(cell: &str) -> String {
    let word: String = exact_key(cell).chars().flat_map(char::to_lowercase).collect();
    plain_number(&word).map_or(word, |number| (number.value + 0.0).to_string())
}
