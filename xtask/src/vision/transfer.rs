//! Ants and bees, through the command with its defaults.

use std::time::Instant;

use anyhow::Result;
use serde_json::Value;

use crate::bench::Options;
use crate::command::{mercer, number};
use crate::data::Data;
use crate::{table, workspace};

pub(super) const METHODS: [&str; 2] = ["svm", "fine-tune"];

/// What the command printed, and the seconds from its start to its end.
pub(super) fn run(method: &str, data: &Data) -> Result<(Value, f64)> {
    let (folder, mut command) = (data.unpack("images/hymenoptera.tar.xz")?, mercer("image")?);
    command.args(["train", "hymenoptera/train", "--test", "hymenoptera/val", "--method", method]);
    command.args(["--threads", &rayon::current_num_threads().to_string()]);
    let start = Instant::now();
    Ok((workspace::json_from(command.current_dir(&folder))?, start.elapsed().as_secs_f64()))
}

pub(crate) fn bench(options: &Options, data: &Data) -> Result<()> {
    let rows = METHODS.map(|method| (format!("vision-ants-{method}"), method)).into();
    let head = ("Transfer learning", &["work", "seconds", "accuracy"][..]);
    for (name, method) in options.start(head, rows, |row| &row.0) {
        table::try_row(&name, || {
            let (printed, seconds) = run(method, data)?;
            let accuracy = 100.0 * number(&printed, "accuracy")?;
            Ok(vec![name.clone(), format!("{seconds:.1}"), format!("{accuracy:.1}%")])
        })?;
    }
    Ok(())
}
