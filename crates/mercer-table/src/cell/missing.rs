//! The spellings of a missing value.

/// Missing in any column.
const ANYWHERE: &[&str] = &[
    "?", "NA", "N/A", "N.A.", "NaN", "-NaN", "NaT", "null", "(null)", "<NA>", "\\N", "#N/A", "#NA",
    "#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?",
];
/// Missing among numbers and dates. Among categories, `none` or `-` is an answer like any other.
const IN_NUMERIC: &[&str] =
    &["-", "--", "---", "–", "—", ".", "..", "??", "none", "nil", "missing", "unknown", "n.d."];

/// Whether `pandas.read_csv` takes `word` for a missing value, by default.
pub(crate) fn is_missing_to_pandas(word: &str) -> bool {
    const WORDS: [&str; 18] = [
        "#N/A", "#N/A N/A", "#NA", "-1.#IND", "-1.#QNAN", "-NaN", "-nan", "1.#IND", "1.#QNAN",
        "<NA>", "N/A", "NA", "NULL", "NaN", "None", "n/a", "nan", "null",
    ];
    WORDS.contains(&word)
}

/// Tells missing cells, in any letter case. The default knows the usual words.
#[derive(Clone, Copy, Debug, Default)]
pub struct Missing<'a>(pub(crate) Option<&'a [String]>);

impl Missing<'_> {
    /// Whether `cell` is missing, in a column of categories.
    pub fn in_categorical(self, cell: &str) -> bool {
        let is = |word: &str| word.eq_ignore_ascii_case(cell);
        match self.0 {
            _ if cell.is_empty() => true,
            Some(words) => words.iter().any(|word| is(word)),
            None => ANYWHERE.iter().any(|word| is(word)),
        }
    }

    /// Whether `cell` is missing, in a column of numbers or dates.
    pub fn in_numeric(self, cell: &str) -> bool {
        let is_listed = match self.0 {
            None if cell.ends_with(|char: char| char.is_ascii_digit()) => return false,
            // A spreadsheet spells its errors in the user's language: #NV, #WERT!, #N/D.
            None if cell.starts_with('#') && !cell.contains(char::is_lowercase) => true,
            None => IN_NUMERIC.iter().any(|word| word.eq_ignore_ascii_case(cell)),
            Some(_) => cell.parse().is_ok_and(|value| self.numbers().contains(&value)),
        };
        is_listed || self.in_categorical(cell)
    }

    /// The sentinel values: -999 stands for -999.0 too.
    pub(crate) fn numbers(self) -> Vec<f64> {
        self.0.into_iter().flatten().filter_map(|word| word.parse().ok()).collect()
    }
}
