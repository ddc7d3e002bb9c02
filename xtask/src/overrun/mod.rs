//! How far each subcommand that trains runs past `--time-limit`, on large generated inputs.

mod inputs;

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use self::inputs::Input;
use crate::bench::Options;
use crate::{command, table};

/// A name, the input, the arguments, and the limit in seconds.
type Row = (&'static str, Input, &'static str, f64);

#[rustfmt::skip]
const ROWS: [Row; 30] = [
    ("overrun-svm", Input::Tall, "train tall.csv -t two --ignore many,number", 2.0),
    ("overrun-svm-short", Input::Tall, "train tall.csv -t two --ignore many,number", 0.2),
    ("overrun-svm-wide", Input::Wide, "train wide.npy --labels wide.labels", 2.0),
    ("overrun-svm-classes", Input::Tall, "train tall.csv -t many --ignore two,number", 2.0),
    ("overrun-svm-probability", Input::Tall, "train tall.csv -t two --ignore many,number --probability", 2.0),
    ("overrun-svm-nu", Input::Tall, "train tall.csv -t two --ignore many,number --nu 0.5", 2.0),
    ("overrun-svm-nu-short", Input::Medium, "train medium.csv -t two --ignore many,number --nu 0.5", 0.2),
    ("overrun-svm-regress", Input::Tall, "train tall.csv -t number --ignore two,many", 2.0),
    ("overrun-svm-one-class", Input::Tall, "train tall.csv --task one-class --ignore two,many,number", 2.0),
    ("overrun-linear", Input::Wide, "train wide.npy --labels wide.labels --model linear --loss hinge -c 100", 1.0),
    ("overrun-linear-classes", Input::Tall, "train tall.csv -t many --ignore two,number --model linear --probability", 1.0),
    ("overrun-linear-joint", Input::Tall, "train tall.csv -t many --ignore two,number --model linear --loss crammer-singer", 1.0),
    ("overrun-linear-l1", Input::Wide, "train wide.npy --labels wide.labels --model linear --penalty l1", 1.0),
    ("overrun-perceptron", Input::Tall, "train tall.csv -t many --ignore two,number --model perceptron --shuffle", 1.0),
    ("overrun-perceptron-kernel", Input::Tall, "train tall.csv -t two --ignore many,number --model perceptron --kernel rbf", 2.0),
    ("overrun-nystrom", Input::Tall, "train tall.csv -t two --ignore many,number --model nystrom", 2.0),
    ("overrun-mlp", Input::Tall, "train tall.csv -t two --ignore many,number --model mlp", 2.0),
    ("overrun-mlp-categories", Input::Categories, "train categories.csv -t class --categorical code --model mlp", 1.0),
    ("overrun-folds", Input::Medium, "train medium.csv -t two --ignore many,number --model mlp --epochs 1 --folds 20", 5.0),
    ("overrun-tune", Input::Medium, "tune medium.csv -t two --ignore many,number --model svm", 4.0),
    ("overrun-tune-auto", Input::Tall, "tune tall.csv -t two --ignore many,number", 4.0),
    ("overrun-tune-linear", Input::Tall, "tune tall.csv -t two --ignore many,number --model linear", 4.0),
    ("overrun-image", Input::Pictures, "image train pictures.idx --labels pictures.labels", 2.0),
    ("overrun-image-transfer", Input::Scenes, "image train scenes --weights weights", 0.2),
    ("overrun-scene", Input::Scenes, "scene train scenes", 2.0),
    ("overrun-caption", Input::Scenes, "caption train captions --pictures scenes/images --weights weights", 2.0),
    ("overrun-text", Input::Text, "text train text --validation 0.5", 2.0),
    ("overrun-recommend", Input::Plays, "recommend train plays.csv", 2.0),
    ("overrun-sound", Input::Plays, "recommend sound train plays.csv music", 2.0),
    ("overrun-qp", Input::Program, "qp program.mps", 1.0),
];

pub(crate) fn bench(options: &Options) -> Result<()> {
    let columns = ["set", "status", "limit", "time", "overrun", "allowed", "reading and saving"];
    let rows = options.start(("Overrun of --time-limit", &columns), ROWS.to_vec(), |row| row.0);
    let (folder, mut written, mut late) = (tempfile::tempdir()?, Vec::new(), Vec::new());
    for (name, input, arguments, limit) in rows {
        if !written.contains(&input) {
            input.write(folder.path())?;
            written.push(input);
        }
        let mut run = Run::of(folder.path(), arguments, limit)?;
        // Folds report no time of their own: it is what the command takes more with them.
        if let Some((without, _)) = arguments.split_once(" --folds") {
            let outside = Run::of(folder.path(), without, limit)?.outside;
            (run.seconds, run.outside) = (run.seconds + run.outside - outside, outside);
        }
        let (overrun, allowed) = (run.seconds - limit, limit / 10.0 + 0.5);
        let times = [limit, run.seconds, overrun, allowed, run.outside];
        let times = times.map(|seconds| format!("{seconds:.2} s"));
        table::row(&[&[name.to_owned(), run.status], &times[..]].concat());
        late.extend((overrun > allowed).then_some(name));
    }
    ensure!(late.is_empty(), "{} ran past what is allowed", late.join(", "));
    Ok(())
}

struct Run {
    status: String,
    /// What the limit is for, as the command reports it.
    seconds: f64,
    /// The rest of the command's time.
    outside: f64,
}

impl Run {
    fn of(folder: &Path, arguments: &str, limit: f64) -> Result<Self> {
        let (verb, rest) = arguments.split_once(' ').context("no arguments")?;
        let mut command = command::mercer(verb)?;
        command.args(rest.split(' ')).current_dir(folder);
        command.args(["--time-limit", &limit.to_string()]);
        command.args(["--threads", &rayon::current_num_threads().to_string()]);
        let start = Instant::now();
        let output = command.output()?;
        let all = start.elapsed().as_secs_f64();
        let printed: Value = serde_json::from_slice(&output.stdout)
            .with_context(|| format!("{arguments}: {}", String::from_utf8_lossy(&output.stderr)))?;
        let parts = ["search_seconds", "encode_seconds", "fit_seconds", "solve_seconds"];
        let seconds: f64 = parts.iter().filter_map(|part| printed[part].as_f64()).sum();
        let status = printed["status"].as_str().context("no status")?.to_owned();
        Ok(Self { status, seconds, outside: all - seconds })
    }
}
