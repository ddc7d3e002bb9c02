//! Times one solver on one set: the fit alone, and the whole command.

use std::process::Stdio;
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Result, bail, ensure};
use mercer_libsvm::liblinear::{Solver, Task};
use mercer_linear::{Classifier, Intercept, OneClass, Regressor, Report};
use serde::Deserialize;
use serde_json::json;

use super::judge::{self, AS_GOOD};
use crate::libsvm::{Folder, Side};
use crate::python::Python;
use crate::rows::Rows;
use crate::stopwatch::{RULE, Time};
use crate::svm::handover::write_rows;
use crate::workspace;

/// Some rows, which are also the folder's file `data`.
pub(super) struct Track {
    pub(super) rows: Rows,
    pub(super) folder: Folder,
}

pub(super) struct Run {
    pub(super) objective: f64,
    pub(super) fit: Time,
    pub(super) command: Time,
}

impl Track {
    /// LIBLINEAR at its defaults. The current version has no executable, so its command is the sum
    /// of its parts. Debian's older executable takes its place wherever that is quicker.
    pub(super) fn peers(&self, python: &Python, solvers: &[Solver]) -> Result<Vec<Run>> {
        #[derive(Deserialize)]
        struct Timed {
            fit: Time,
            saving_seconds: f64,
        }
        write_rows(&self.folder.path().join("train"), &self.rows)?;
        let numbers: Vec<_> = solvers.iter().map(|solver| solver.number).collect();
        let job = json!({ "columns": self.rows.cols(), "solvers": numbers, "rule": RULE });
        let mut script = python.script("linear_programs.py", rayon::current_num_threads());
        script.arg("race").arg(self.folder.path()).arg(job.to_string());
        let timed: Vec<Timed> = workspace::json_from(&mut script)?;
        // It reads the whole file before it refuses this C.
        let (reading, _) =
            RULE.best(|| self.folder.run(Side::Original, "liblinear-train -c 0 data"))?;

        let run = |(solver, timed): (&Solver, Timed)| {
            let model = format!("theirs-{}", solver.number);
            let objective = self.objective(&model, *solver)?;
            fs::remove_file(self.folder.path().join(model))?;
            let mut command =
                Time::exact(reading.seconds + timed.fit.seconds + timed.saving_seconds);
            if solver.task != Task::OneClass {
                let (older, has_ended) = RULE.best(|| self.older_ends_within(*solver, command))?;
                command =
                    if has_ended && older.seconds < command.seconds { older } else { command };
            }
            Ok(Run { objective, fit: timed.fit, command })
        };
        solvers.iter().zip(timed).map(run).collect()
    }

    fn older_ends_within(&self, solver: Solver, limit: Time) -> Result<bool> {
        let mut command = Side::Original.command("liblinear-train")?;
        command.args(["-q", "-s", &solver.number.to_string(), "data", "older"]);
        let start = Instant::now();
        let mut child = command.current_dir(self.folder.path()).stdout(Stdio::null()).spawn()?;
        while start.elapsed().as_secs_f64() < limit.seconds {
            if let Some(status) = child.try_wait()? {
                ensure!(status.success(), "LIBLINEAR ended with {status}");
                return Ok(true);
            }
            thread::sleep(Duration::from_micros(500));
        }
        child.kill()?;
        child.wait()?;
        Ok(false)
    }

    /// Mercer at the same defaults, or at the first tighter `-e` that gives an objective as good.
    pub(super) fn ours(&self, solver: Solver, theirs: Option<&Run>) -> Result<(Option<f64>, Run)> {
        let is_as_good = |objective| {
            theirs.is_none_or(|theirs| judge::excess(objective, theirs.objective) <= AS_GOOD)
        };
        let tighter =
            [0.3, 0.1, 0.03, 0.01, 3e-3, 1e-3, 1e-4].map(|share| share * solver.default_epsilon());
        for epsilon in [None].into_iter().chain(tighter.map(Some)) {
            let (fit, report) = RULE.best(|| self.fit(solver, epsilon))?;
            if !is_as_good(report.certificate.primal_objective) {
                continue;
            }
            let flag = epsilon.map(|epsilon| format!("-e {epsilon}")).unwrap_or_default();
            let line = format!("liblinear-train -q -s {} {flag} data ours", solver.number);
            // The program is built when it is first asked for, which must not be timed.
            Side::Ours.path("liblinear-train")?;
            let (command, _) = RULE.best(|| self.folder.ok(Side::Ours, &line))?;
            let objective = self.objective("ours", solver)?;
            if is_as_good(objective) {
                return Ok((epsilon, Run { objective, fit, command }));
            }
        }
        bail!("no -e gives an objective as good as LIBLINEAR's")
    }

    /// What the command does between reading and writing.
    fn fit(&self, solver: Solver, epsilon: Option<f64>) -> Result<Report> {
        let (Rows { x, y }, tolerance) = (&self.rows, solver.tolerance(epsilon));
        let gradient = solver.gradient_tolerance(epsilon).unwrap_or(f64::MIN_POSITIVE);
        Ok(match solver.task {
            Task::Classify(loss, penalty) => {
                let settings = Classifier::new(loss).penalty(penalty).intercept(Intercept::None);
                settings.tolerance(tolerance).gradient_tolerance(gradient).fit(x, y)?.report
            }
            Task::Regress(loss) => {
                let settings = Regressor::new(loss).intercept(Intercept::None);
                settings.tolerance(tolerance).gradient_tolerance(gradient).fit(x, y)?.report
            }
            Task::OneClass => OneClass::new(0.5).tolerance(tolerance).fit(x)?.report,
        })
    }

    fn objective(&self, model: &str, solver: Solver) -> Result<f64> {
        judge::objective(&self.folder.read(model)?, &format!("-s {}", solver.number), &self.rows)
    }
}
