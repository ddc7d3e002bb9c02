//! Markdown tables, printed a row at a time so that a long run shows its progress, and kept for
//! the pages that show them.

use std::sync::Mutex;

use anyhow::Result;

use crate::missing::or_skip;

static TABLES: Mutex<Vec<Table>> = Mutex::new(Vec::new());

#[derive(Clone, Default)]
pub(crate) struct Table {
    pub(crate) title: String,
    /// The two lines of the head, and then the rows.
    pub(crate) lines: Vec<String>,
    /// The peers that ran, with their versions.
    pub(crate) peers: Vec<String>,
    /// Whether some row ends early, for want of a peer.
    pub(crate) is_ragged: bool,
    width: usize,
}

/// Begins a table, which is printed only once it has a row.
pub(crate) fn start(title: &str, columns: &[&str]) {
    let (width, title) = (columns.len(), title.to_owned());
    let lines = vec![line(columns), line(&vec!["---"; width])];
    TABLES.lock().unwrap().push(Table { title, lines, width, ..Table::default() });
}

pub(crate) fn row(cells: &[String]) {
    with_last(|table| {
        if let [names, rule] = &table.lines[..] {
            println!("\n### {}\n\n{names}\n{rule}", table.title);
        }
        println!("{}", line(cells));
        table.lines.push(line(cells));
        table.is_ragged |= cells.len() < table.width;
    });
}

/// The row `name`, unless something that it needs is missing.
pub(crate) fn try_row(name: &str, cells: impl FnOnce() -> Result<Vec<String>>) -> Result<()> {
    if let Some(cells) = or_skip(name, cells)? {
        row(&cells);
    }
    Ok(())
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

fn with_last<T>(work: impl FnOnce(&mut Table) -> T) -> T {
    work(TABLES.lock().unwrap().last_mut().expect("a table has been started"))
}

fn line(cells: &[impl std::borrow::Borrow<str>]) -> String {
    format!("| {} |", cells.join(" | "))
}
