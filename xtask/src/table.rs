//! Markdown tables, printed a row at a time so that a long run shows its progress.

/// Prints a title and the head of a table with these columns.
pub(crate) fn start(title: &str, columns: &[&str]) {
    println!("\n### {title}\n\n| {} |\n|{}", columns.join(" | "), " --- |".repeat(columns.len()));
}

pub(crate) fn row(cells: &[String]) {
    println!("| {} |", cells.join(" | "));
}
