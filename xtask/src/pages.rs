//! Writes the benchmark's tables into the pages that show them, each under the machine of its run.

use std::fs;

use anyhow::{Context, Result};
use mercer_linalg::InstructionSet;

use crate::table::{self, Table};
use crate::workspace;

const PAGES: [&str; 2] = ["README.md", "docs/speed.md"];
const END: &str = "<!-- end -->";

pub(crate) fn write() -> Result<()> {
    for name in PAGES {
        let path = workspace::root().join(name);
        let mut page = fs::read_to_string(&path).context(name)?;
        for table in table::all() {
            if let Some(outcome) = replace(&mut page, &table, &machine()) {
                println!("{name}, \"{}\": {outcome}", table.title);
            }
        }
        fs::write(&path, page).context(name)?;
    }
    Ok(())
}

/// Says what it did, or None if the page does not show this table.
fn replace(page: &mut String, table: &Table, machine: &str) -> Option<&'static str> {
    let marker = format!("<!-- bench: {} -->\n", table.title);
    let start = page.find(&marker)? + marker.len();
    let place = start..start + page[start..].find(END)?;
    // Rows of two runs are never mixed, and none is dropped.
    if table::is_partial(&table.title) {
        return Some("left as it was, since this run has only a part of it");
    }
    let against = if table.peers.is_empty() { "" } else { ", against " };
    let caption = format!("{machine}{against}{}:", table.peers.join(", "));
    page.replace_range(place, &format!("{caption}\n\n{}\n", table.lines.join("\n")));
    Some("written")
}

/// Cloud hosts hide the processor's model, but not its family's number.
pub(crate) fn machine() -> String {
    let info = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let field = |name: &str| {
        let mut fields = info.lines().filter_map(|line| line.split_once(':'));
        fields.find(|(key, _)| key.trim() == name).map(|(_, value)| value.trim())
    };
    let processor = match ["model name", "cpu family", "model"].map(field) {
        [Some(name), Some(family), Some(model)] => {
            format!("{name} (family {family}, model {model})")
        }
        _ => format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
    };
    let (threads, simd) = (rayon::current_num_threads(), InstructionSet::current());
    format!("On {processor} with {threads} threads and {simd}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::missing::Missing;

    #[test]
    fn only_a_whole_run_replaces_a_table() {
        let old = "a\n<!-- bench: T -->\nOld:\n\n| x |\n| --- |\n| 1 |\n| 2 |\n<!-- end -->\nb\n";
        let mut page = old.to_owned();
        table::start("T", &["x"]);
        table::peer("p 1");
        table::row(&["3".into()]);
        table::row(&["4".into()]);
        replace(&mut page, &table::all()[0], "New");
        let new = old.replace("| 1 |\n| 2 |", "| 3 |\n| 4 |").replace("Old", "New, against p 1");
        assert_eq!(page, new);

        table::row(&["5".into()]);
        table::try_row("6", || Err(Missing("no file".into()).into())).unwrap();
        replace(&mut page, &table::all()[0], "Newer");
        assert_eq!(page, new);
    }
}
