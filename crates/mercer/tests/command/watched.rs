//! No pass over the data follows a stop without looking at the observer.
//!
//! `MERCER_PAUSE_AT` holds the command at one of those looks, where it is sent Ctrl-C, and then lets
//! its time for measuring run out. Work that is watched must then end within a few more looks, and
//! leave its figure out. Work that is not would still print it. A fit that is stopped midway must
//! also leave its model unfinished, which shows work that prints no figure of its own.

use std::io::{BufRead, BufReader};

use mercer_nn::par_map;
use serde_json::Value;

use crate::interrupt::send;
use crate::sandbox::{Outcome, Sandbox};
use crate::stopping::{Measured, Trainer, trainers};

/// One for each of the ten pairs of five classes, and a few for leaving the solver.
const MOST_LOOKS_AFTER_STOP: usize = 16;

/// What a command prints, and its count of steps at each look after its last pause.
fn run(sandbox: &Sandbox, command: &str, pause_at: usize) -> (Value, Vec<u64>) {
    let mut child =
        sandbox.command(command).env("MERCER_PAUSE_AT", pause_at.to_string()).spawn().unwrap();
    let (mut looks, mut notes) = (Vec::new(), String::new());
    for line in BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap) {
        match line.split_once(' ') {
            Some(("look", steps)) => looks.push(steps.parse().unwrap()),
            Some(("paused", _)) => {
                send("INT", &child);
                looks.clear();
            }
            _ => notes += &line,
        }
    }
    let printed = serde_json::from_str(&Outcome::of(child).stdout);
    (printed.unwrap_or_else(|_| panic!("{command}: {notes}")), looks)
}

/// What a fit printed and what its model predicts, less what says that it was stopped.
fn result(sandbox: &Sandbox, printed: &Value) -> (Value, String) {
    let (mut figures, file) = (printed.as_object().unwrap().clone(), &printed["model_file"]);
    let endings = ["status", "model_file", "_seconds"];
    figures.retain(|name, _| !endings.iter().any(|it| name.ends_with(it)));
    let predict = format!("predict {} data --probability", file.as_str().unwrap());
    (figures.into(), sandbox.run(&predict).stdout)
}

/// The figures that depend on the weights, and so take a pass over the data: the fractions that
/// differ between a `whole` fit and a `short` one.
fn figures_of_weights<'a>(whole: &'a Value, short: &Value) -> impl Iterator<Item = &'a str> {
    let all = whole.as_object().unwrap().iter();
    let differing = all.filter(|&(name, figure)| figure.is_f64() && *figure != short[name]);
    differing.map(|(name, _)| name.as_str()).filter(|name| !name.ends_with("_seconds"))
}

#[test]
fn no_work_of_the_size_of_the_data_follows_a_stop_unwatched() {
    par_map(trainers(), |Trainer { sandbox, command, measured }| {
        let (sandbox, limited) = (sandbox(), format!("{command} --iteration-limit 2"));
        let (whole, steps) = run(&sandbox, &command, usize::MAX);
        let finished = result(&sandbox, &whole);
        let (short, short_looks) = run(&sandbox, &limited, usize::MAX);
        let figure = if let Measured::Figure(name) = measured { Some(name) } else { None };
        assert!(figure.is_none_or(|name| whole[name].is_number()), "{command}: {whole}");
        assert_eq!(short["status"], "iteration_limit", "{limited}");

        // A table's solver looks after a step, so a stop at its last must leave the last point
        // unmeasured. A network looks before, so a stop at its first must leave nothing measured.
        let is_table = command.starts_with("train") || command.starts_with("tune");
        let last_step = steps.windows(2).rposition(|pair| pair[0] < pair[1]).unwrap() + 2;
        let (printed, _) = run(&sandbox, &command, if is_table { last_step } else { 1 });
        let is_unmeasured = match is_table {
            true => result(&sandbox, &printed) != finished,
            false => figures_of_weights(&whole, &short).all(|name| printed[name].is_null()),
        };
        assert!(is_unmeasured || measured == Measured::Nothing, "{command} measured {printed}");

        // In the midst of the fit, and in what ends it, with and without the limit.
        let (all_looks, short_looks) = (steps.len(), short_looks.len());
        let stops =
            [(&command, all_looks / 2), (&command, all_looks - 1), (&limited, short_looks - 1)];
        for (number, (command, pause_at)) in stops.into_iter().enumerate() {
            let (printed, looks) = run(&sandbox, command, pause_at);
            let looks = looks.len();
            let has_stopped = match number {
                0 => printed["status"] == "cancelled" && result(&sandbox, &printed) != finished,
                _ => figure.is_none_or(|name| printed[name].is_null()),
            };
            assert!(
                has_stopped && looks <= MOST_LOOKS_AFTER_STOP,
                "{command}, at look {pause_at}: {looks} more, and {printed}"
            );
        }
    });
}
