//! Whether `liblinear-train` and `liblinear-predict` can stand in for LIBLINEAR's own.

use anyhow::{Result, ensure};
use mercer_libsvm::liblinear::{Solver, Task};
use mercer_linear::Loss;

use super::judge::{self, AS_GOOD};
use super::write_text;
use crate::conformance::Checks;
use crate::data::Data;
use crate::libsvm::{Folder, Side, alike};
use crate::python::Python;
use crate::rows::Split;

/// A set, how many of its rows to take, and flags.
type Case = (&'static str, usize, &'static str);

pub(crate) fn run(checks: &mut Checks, data: &Data, python: &Python) {
    for solver in Solver::ALL {
        for (set, rows, flags) in cases(solver, checks.is_full()) {
            let flags = format!("-s {} -e 1e-7 {flags}", solver.number);
            checks.check(&format!("liblinear, {set}, {}", flags.trim_end()), || {
                let split = data.svm(set)?;
                let split =
                    Split { train: split.train.sample(rows), test: split.test.sample(rows) };
                // Debian's version has neither of these.
                let newer =
                    |is_needed| if is_needed { Side::Library(python) } else { Side::Original };
                let is_one_class = solver.task == Task::OneClass;
                let trainer = newer(is_one_class || flags.contains("-R"));
                interchange(solver, &flags, &split, trainer, newer(is_one_class))
            });
        }
    }
    for (set, flags) in [
        ("heart_scale", "-q -s 0 -v 5"),
        ("heart_scale", "-q -s 6 -B 1 -v 3"),
        ("heart_scale", "-q -s 11 -v 4"),
        ("heart_scale", "-C"),
        ("heart_scale", "-C -s 0 -c 0.01 -v 3"),
        ("heart_scale", "-q -C -s 11"),
    ] {
        checks.check(&format!("liblinear, printed lines, {set}, {flags}"), || {
            same_scores(flags, &data.svm(set)?)
        });
    }
}

fn cases(solver: Solver, is_full: bool) -> Vec<Case> {
    const ALL: usize = usize::MAX;
    let mut cases = match solver.task {
        Task::Classify(..) => vec![
            ("heart_scale", ALL, ""),
            ("heart_scale", ALL, "-B 2 -c 4 -w1 3 -w-1 0.5"),
            ("letter.scale", 300, "-B 1 -w3 5"),
        ],
        Task::Regress(_) => vec![("abalone", 500, ""), ("abalone", 500, "-B 2 -c 4 -p 1")],
        Task::OneClass => vec![("abalone", 500, "-n 0.2")],
    };
    match solver.number {
        0 | 2 | 5 | 6 => cases.push(("heart_scale", ALL, "-B 1 -R")),
        11 => cases.push(("abalone", 500, "-B 1 -R")),
        _ => {}
    }
    if is_full {
        cases.extend([("a9a", 8000, ""), ("w7a", ALL, "-c 0.25"), ("reuters-acq", ALL, "")]);
    }
    cases
}

fn folder_of(split: &Split) -> Result<Folder> {
    let folder = Folder::with(&[])?;
    write_text(&split.train, &folder.path().join("train"))?;
    write_text(&split.test, &folder.path().join("test"))?;
    Ok(folder)
}

/// Both sides train, and both predict from each model.
fn interchange(
    solver: Solver,
    flags: &str,
    split: &Split,
    trainer: Side<'_>,
    predictor: Side<'_>,
) -> Result<String> {
    let folder = folder_of(split)?;
    let printed = folder.ok(Side::Ours, &format!("liblinear-train {flags} train ours"))?;
    folder.ok(trainer, &format!("liblinear-train -q {flags} train theirs"))?;
    let (ours, theirs) = (folder.read("ours")?, folder.read("theirs")?);
    let header = |model: &str| -> Vec<String> {
        let lines = model.lines().take_while(|&line| line != "w");
        lines.filter(|line| !line.starts_with("rho")).map(Into::into).collect()
    };
    ensure!(header(&ours) == header(&theirs), "{:?}, not {:?}", header(&ours), header(&theirs));

    let has_probabilities = matches!(solver.task, Task::Classify(Loss::Logistic, _));
    for model in ["ours", "theirs"] {
        // Probabilities are written with six digits.
        let modes = [("", 1e-12), ("-b 1", 2e-6)];
        for (mode, tolerance) in &modes[..1 + usize::from(has_probabilities)] {
            let line = |output| format!("liblinear-predict {mode} test {model} {output}");
            let scores = [folder.ok(Side::Ours, &line("a"))?, folder.ok(predictor, &line("b"))?];
            alike(&folder.read("a")?, &folder.read("b")?, *tolerance)?;
            if matches!(predictor, Side::Original) {
                alike(&scores[0], &scores[1], 1e-5)?;
            }
        }
    }

    // A sample may lack the last columns, which the file then does not tell of.
    let rows = crate::data::read_libsvm(&folder.path().join("train"))?;
    let objective = judge::objective(&ours, flags, &rows)?;
    let excess = judge::excess(objective, judge::objective(&theirs, flags, &rows)?);
    ensure!(excess <= AS_GOOD, "our objective is higher by {excess:.1e}");
    let stated = printed.lines().filter_map(|line| line.strip_prefix("Objective value = "));
    let stated = stated.map(str::parse::<f64>).sum::<Result<f64, _>>()?;
    let is_true = judge::excess(stated.abs(), objective.abs()).abs() <= AS_GOOD;
    ensure!(is_true, "it printed {stated} for an objective of {objective}");
    Ok(format!("same predictions; objective {objective:.6}, {excess:+.1e} from LIBLINEAR's"))
}

/// The folds and the grid are the same, so the scores are. A search may go on for longer.
fn same_scores(flags: &str, split: &Split) -> Result<String> {
    let (folder, line) = (folder_of(split)?, format!("liblinear-train -e 1e-8 {flags} train"));
    let (ours, theirs) = (folder.ok(Side::Ours, &line)?, folder.ok(Side::Original, &line)?);
    let steps = |text: &str| text.lines().filter(|line| line.starts_with("log2c")).count();
    let common = steps(&ours).min(steps(&theirs));
    ensure!((common == 0) == flags.contains("-q"), "{common} steps in common");
    let shortened = |text: &str| {
        let is_kept = |&(number, line): &(usize, &str)| {
            number <= common || line.starts_with("Best") || line.starts_with("Cross")
        };
        text.lines()
            .enumerate()
            .filter(is_kept)
            .map(|(_, line)| format!("{line}\n"))
            .collect::<String>()
    };
    alike(&shortened(&ours), &shortened(&theirs), 1e-4)?;
    Ok(ours.lines().last().unwrap_or_default().to_owned())
}
