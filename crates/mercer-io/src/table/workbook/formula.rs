//! Tells the formulas of totals from those that compute data.

use crate::table::skipped::column_name;

/// Whether the `formula` is one function of the cells above or below it in its own `column`, as
/// `SUM(B2:B9)` is in column B. Excel's tables write `SUBTOTAL(109,Sales[Price])`.
pub(super) fn is_aggregate(formula: &str, column: u32) -> bool {
    let call = formula.strip_suffix(')').and_then(|it| it.split_once('('));
    let Some((function, arguments)) = call else { return false };
    let is_subtotal = function == "SUBTOTAL";
    let range = arguments.split_once(',').filter(|_| is_subtotal).map_or(arguments, |it| it.1);
    let is_own = |cell: &str| {
        let cell = cell.trim().replace('$', "");
        cell.strip_prefix(&column_name(column as usize))
            .is_some_and(|row| row.parse::<u32>().is_ok())
    };
    let is_own_range = range.split_once(':').is_some_and(|(from, to)| is_own(from) && is_own(to));
    function.bytes().all(|byte| byte.is_ascii_alphabetic() || b"._".contains(&byte))
        && (is_own_range || (is_subtotal && range.ends_with(']') && !range.contains('#')))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_function_of_its_own_column_is_an_aggregate() {
        assert_eq!([0, 25, 26, 16_383].map(column_name), ["A", "Z", "AA", "XFD"]);
        let own = ["SUM(B2:B9)", "AVERAGE($B$2:B9)", "SUBTOTAL(9,B2:B9)", "SUBTOTAL(109,T[x])"];
        assert_eq!(own.map(|formula| is_aggregate(formula, 1)), [true; 4]);
        let others =
            ["SUM(A$2:A9)", "SUM(B9:D9)", "MAX(B$2:B8)+1", "1+MAX(B2:B8)", "SUM(May!B2:B9)"];
        assert_eq!(others.map(|formula| is_aggregate(formula, 1)), [false; 5]);
    }
}
