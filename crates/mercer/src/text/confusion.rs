//! An evaluation's confusion matrix as a small table or, where none fits, its commonest mistakes.

use std::cmp::Reverse;

use mercer_report::words::short;
use serde::Deserialize;
use serde_json::{Map, Value};
use unicode_width::UnicodeWidthStr;

/// The widest that a table may be, and a class's name in it.
const TABLE_WIDTH: usize = 96;
const NAME_WIDTH: usize = 24;
/// Where names are too wide to head the columns, numbers do. Past this many, nothing does.
const MOST_COLUMNS: usize = 26;
const MISTAKES_SHOWN: usize = 8;

#[derive(Deserialize)]
struct Class {
    class: Option<String>,
}

type Mistake = (Option<String>, Option<String>, usize);

/// A heading, a remark to go beside it, and the lines to go under it.
pub(super) fn lines(
    summary: &Map<String, Value>,
) -> Option<(&'static str, &'static str, Vec<String>)> {
    let mistakes = match summary.get("confusion_matrix") {
        Some(matrix) => {
            let matrix = Vec::<Vec<usize>>::deserialize(matrix).ok()?;
            let classes = Vec::<Class>::deserialize(summary.get("per_class")?).ok()?;
            if let Some(table) = table(&classes, &matrix) {
                return Some(("confusion matrix", "true class down, predicted across", table));
            }
            mistakes(&classes, &matrix)
        }
        None => Vec::deserialize(summary.get("commonest_mistakes")?).ok()?,
    };
    let rows = mistakes.iter().take(MISTAKES_SHOWN).map(|(truth, said, rows)| {
        vec![format!("{} → {}", name(truth), name(said)), rows.to_string()]
    });
    let remark = if mistakes.is_empty() { "none" } else { "true class → predicted, and rows" };
    Some(("commonest mistakes", remark, aligned(rows.collect())))
}

fn table(classes: &[Class], matrix: &[Vec<usize>]) -> Option<Vec<String>> {
    let columns = Some(matrix.first()?.len()).filter(|&columns| columns <= MOST_COLUMNS)?;
    let names: Vec<_> = classes.iter().map(|class| name(&class.class)).collect();
    let headed = |top: &[String], side: &[String]| {
        let head = [String::new()].into_iter().chain(top[..columns].iter().cloned()).collect();
        let count = |&count: &usize| if count == 0 { "·".into() } else { count.to_string() };
        let rows = side.iter().zip(matrix);
        let rows = rows.map(|(name, row)| [name.clone()].into_iter().chain(row.iter().map(count)));
        let lines = aligned([head].into_iter().chain(rows.map(Vec::from_iter)).collect());
        (lines[0].width() <= TABLE_WIDTH).then_some(lines)
    };
    headed(&names, &names).or_else(|| {
        let numbers: Vec<_> = (1..=names.len()).map(|number| format!("[{number}]")).collect();
        let side = numbers.iter().zip(&names).map(|(number, name)| format!("{number} {name}"));
        headed(&numbers, &side.collect::<Vec<_>>())
    })
}

fn mistakes(classes: &[Class], matrix: &[Vec<usize>]) -> Vec<Mistake> {
    let mut mistakes = Vec::new();
    for (truth, row) in classes.iter().zip(matrix) {
        for (said, &rows) in classes.iter().zip(row) {
            if rows > 0 && truth.class != said.class {
                mistakes.push((truth.class.clone(), said.class.clone(), rows));
            }
        }
    }
    mistakes.sort_by_key(|mistake| Reverse(mistake.2));
    mistakes
}

fn name(class: &Option<String>) -> String {
    class.as_ref().map_or("(unknown)".into(), |name| short(name, NAME_WIDTH))
}

/// The first column to the left, and the others to the right.
pub(super) fn aligned(rows: Vec<Vec<String>>) -> Vec<String> {
    let widest = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
    let cell = |(column, text): (usize, &String)| {
        let padding = " ".repeat(widest(column) - text.width());
        if column == 0 { format!("{text}{padding}") } else { format!("  {padding}{text}") }
    };
    rows.iter().map(|row| row.iter().enumerate().map(cell).collect()).collect()
}
