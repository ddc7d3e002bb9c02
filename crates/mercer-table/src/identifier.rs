//! Columns that only tell the rows apart. A model can learn nothing from one but the order of the
//! file, which is often sorted by the target.

/// Whether the name says so: `id`, `PassengerId`, `order_id`, or pandas's `Unnamed: 0`.
pub(crate) fn has_id_name(name: &str) -> bool {
    let mut words = String::new();
    for (before, char) in " ".chars().chain(name.chars()).zip(name.chars()) {
        if !char.is_alphanumeric() || (before.is_lowercase() && char.is_uppercase()) {
            words.push(' ');
        }
        words.extend(char.to_lowercase().filter(|char| char.is_alphanumeric()));
    }
    matches!(
        words.split_whitespace().collect::<Vec<_>>()[..],
        ["id", ..]
            | [.., "id" | "uuid" | "guid"]
            | ["index" | "row"]
            | ["unnamed", _]
            | ["index", "level", _]
    )
}

/// Whether it is a name that pandas gives an index with none, as it writes a table or reads it again.
pub(crate) fn is_index(name: &str) -> bool {
    name == "(index)" || name.starts_with("Unnamed: 0") || name.starts_with("__index_level_")
}

/// Whether there are too few cells to each of `distinct` values for a model to learn from them.
pub(crate) fn is_high_cardinality(distinct: usize, present: usize) -> bool {
    (present >= 20 && 2 * distinct > present) || (present >= 8 && distinct == present)
}

/// Whether the values just count the rows, in any order.
pub(crate) fn counts_rows(values: &[f64]) -> bool {
    const YEARS: std::ops::RangeInclusive<f64> = 1500.0..=2200.0;
    // Some rows may have been deleted since they were numbered.
    let span = (values.len() + values.len() / 4) as f64;
    let mut seen = foldhash::HashSet::default();
    let (mut least, mut most) = (f64::INFINITY, f64::NEG_INFINITY);
    let fits = |&value: &f64| {
        (least, most) = (least.min(value), most.max(value));
        value >= 0.0 && value.fract() == 0.0 && most - least < span && seen.insert(value as u64)
    };
    values.len() >= 20
        && values.iter().all(fits)
        && !(YEARS.contains(&least) && YEARS.contains(&most))
}

/// Whether a cell of digits is a code such as 02134, which no one writes for a quantity.
pub(crate) fn is_padded(cell: &str) -> bool {
    cell.len() >= 4 && cell.starts_with('0') && cell.bytes().all(|byte| byte.is_ascii_digit())
}
