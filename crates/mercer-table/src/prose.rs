//! Tells free text from names, addresses and codes, which also differ from row to row.

use crate::cell::Missing;
use crate::cells::Cells;

/// Whether a sample of the cells reads as sentences: a few words each that are mostly not
/// capitalised, or more words than a name or an address has.
pub(crate) fn is_prose(cells: &Cells, missing: Missing<'_>) -> bool {
    const SAMPLE: usize = 500;
    let spread = (0..cells.rows()).step_by(cells.rows() / SAMPLE + 1).chain(0..cells.rows());
    let present = spread.map(|row| cells.text(row)).filter(|it| !missing.in_categorical(it));
    let (mut count, mut words, mut plain) = (0.0, 0.0, 0.0);
    for cell in present.take(SAMPLE) {
        let tokens =
            cell.split_whitespace().map(|it| it.trim_matches(|c| !char::is_alphanumeric(c)));
        for word in tokens.filter(|token| is_word(token)) {
            // Where no spaces are written, about two characters make a word.
            let length =
                (word.chars().filter(|&char| is_unspaced(char)).count() as f64 / 2.0).max(1.0);
            words += length;
            plain += if word.starts_with(char::is_uppercase) { 0.0 } else { length };
        }
        count += 1.0;
    }
    words > 7.0 * count || (words > 2.5 * count && 2.0 * plain > words)
}

fn is_word(token: &str) -> bool {
    token.contains(is_unspaced)
        || (token.starts_with(char::is_alphabetic) && !token.contains(char::is_numeric))
}

/// Thai, Lao, Burmese, Khmer, Japanese and Chinese.
fn is_unspaced(char: char) -> bool {
    matches!(char as u32, 0xe00..=0xeff | 0x1000..=0x109f | 0x1780..=0x17ff | 0x3040..=0x9fff)
}
