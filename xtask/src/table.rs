//! Markdown tables, printed a row at a time so that a long run shows its progress, and kept for
//! the pages that show them.

use std::sync::Mutex;

use anyhow::Result;

use crate::missing::Missing;

static TABLES: Mutex<Vec<Table>> = Mutex::new(Vec::new());
/// The titles of the tables that lack a row. Some are known before their table starts.
static PARTIAL: Mutex<Vec<String>> = Mutex::new(Vec::new());

#[derive(Clone)]
pub(crate) struct Table {
    pub(crate) title: String,
    /// The two lines of the head, and then the rows.
    pub(crate) lines: Vec<String>,
    /// The peers that ran, with their versions.
    pub(crate) peers: Vec<String>,
}

/// Begins a table, which is printed only once it has a row.
pub(crate) fn start(title: &str, columns: &[&str]) {
    let lines = vec![line(columns), line(&vec!["---"; columns.len()])];
    TABLES.lock().unwrap().push(Table { title: title.into(), lines, peers: Vec::new() });
}

pub(crate) fn row(cells: &[String]) {
    with_last(|table| {
        if let [names, rule] = &table.lines[..] {
            println!("\n### {}\n\n{names}\n{rule}", table.title);
        }
        println!("{}", line(cells));
        table.lines.push(line(cells));
    });
}

/// The row `name`, unless something that it needs is missing.
pub(crate) fn try_row(name: &str, cells: impl FnOnce() -> Result<Vec<String>>) -> Result<()> {
    if let Some(cells) = or_skip(name, cells)? {
        row(&cells);
    }
    Ok(())
}

/// What `work` gives, or None once it has said that `name` is left out of the current table.
pub(crate) fn or_skip<T>(name: &str, work: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
    work().map(Some).or_else(|error| match error.downcast_ref::<Missing>() {
        Some(missing) => {
            eprintln!("skipped {name}: {missing}");
            mark_partial(&with_last(|table| table.title.clone()));
            Ok(None)
        }
        None => Err(error.context(name.to_owned())),
    })
}

/// Records that a row of the table `title` was filtered out or skipped.
pub(crate) fn mark_partial(title: &str) {
    PARTIAL.lock().unwrap().push(title.to_owned());
}

pub(crate) fn is_partial(title: &str) -> bool {
    PARTIAL.lock().unwrap().iter().any(|partial| partial == title)
}

/// Names a peer of the current table.
pub(crate) fn peer(version: &str) {
    with_last(|table| {
        if !table.peers.iter().any(|known| known == version) {
            table.peers.push(version.to_owned());
        }
    });
}

/// Those that have a row.
pub(crate) fn all() -> Vec<Table> {
    TABLES.lock().unwrap().iter().filter(|table| table.lines.len() > 2).cloned().collect()
}

pub(crate) fn megabytes(bytes: usize) -> String {
    format!("{} MB", bytes / 1_000_000)
}

fn with_last<T>(work: impl FnOnce(&mut Table) -> T) -> T {
    work(TABLES.lock().unwrap().last_mut().expect("a table has been started"))
}

fn line(cells: &[impl std::borrow::Borrow<str>]) -> String {
    format!("| {} |", cells.join(" | "))
}
