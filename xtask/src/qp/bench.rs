//! Mercer beside PIQP, each with its default settings and judged alike.

use std::fs;

use anyhow::Result;
use mercer_io::{Bounded, Program};
use mercer_linalg::Matrix;
use serde_json::{Value, json};

use super::judge::{Answer, OPTIMAL, judge};
use super::set::{self, TIME_LIMIT};
use crate::bench::Options;
use crate::data::Data;
use crate::python::Python;
use crate::stopwatch::{RULE, Time};
use crate::{table, workspace};

/// Added to each time before the geometric mean, so that the smallest problems do not decide it.
const SHIFT: f64 = 0.01;
const TITLE: &str = "Quadratic programs";

pub(crate) fn run(options: &Options, data: &Data, python: Option<&Python>) -> Result<()> {
    table::start("Every quadratic program", &["problem", "Mercer", "steps", "PIQP", "steps"]);
    let cases = set::all(data).map(|cases| options.select(TITLE, cases, |case| &case.name));
    let is_wanted = match &cases {
        Ok(cases) => !cases.is_empty(),
        // Without the folder, the rows' names are not known.
        Err(_) => !options.select(TITLE, vec!["qp-"], |name| name).is_empty(),
    };
    if is_wanted {
        table::or_skip("qp-", || race(&cases?, python))?;
    }
    Ok(())
}

fn race(cases: &[set::Case], python: Option<&Python>) -> Result<()> {
    let require = || python.map(|python| python.require(&["piqp"])).transpose();
    require()?;
    let programs = cases.iter().map(set::Case::read).collect::<Result<Vec<_>>>()?;
    let mut theirs = python.map(|python| piqp(python, &programs)).transpose()?.map(Vec::into_iter);
    let (mut mercer, mut peer) = (Tally::default(), Tally::default());
    for (case, program) in cases.iter().zip(&programs) {
        let mut cells = vec![case.name.clone()];
        cells.extend(mercer.add(program, case, Some(RULE.best(|| set::solve(program))?)));
        let run = theirs.as_mut().and_then(Iterator::next);
        cells.extend(run.into_iter().flat_map(|run| peer.add(program, case, run)));
        table::row(&cells);
    }
    table::start(
        TITLE,
        &["solver", "solved", "wrongly optimal", "shifted geometric mean", "where both solve"],
    );
    require()?;
    let both: Vec<_> =
        mercer.times.iter().zip(&peer.times).map(|(a, b)| a.and(*b).is_some()).collect();
    for (name, tally) in
        [("Mercer", mercer), ("PIQP", peer)].iter().filter(|it| !it.1.times.is_empty())
    {
        let all = tally.times.iter().map(|time| time.unwrap_or(TIME_LIMIT.as_secs_f64()));
        let shared =
            all.clone().zip(&both).filter(|(_, is_shared)| **is_shared).map(|(time, _)| time);
        let solved = tally.times.iter().flatten().count();
        table::row(&[
            name.to_string(),
            format!("{solved} of {}", cases.len()),
            tally.wrong.to_string(),
            mean(all),
            mean(shared),
        ]);
    }
    Ok(())
}

fn mean(times: impl Iterator<Item = f64>) -> String {
    let logarithms: Vec<_> = times.map(|time| (time + SHIFT).ln()).collect();
    let mean = (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp() - SHIFT;
    if logarithms.is_empty() { String::new() } else { Time::exact(mean).to_string() }
}

#[derive(Default)]
struct Tally {
    /// None for a problem that was not solved.
    times: Vec<Option<f64>>,
    wrong: usize,
}

impl Tally {
    /// Records a run, which is None if it was cut off, and gives its cells.
    fn add(
        &mut self,
        program: &Program,
        case: &set::Case,
        run: Option<(Time, Answer)>,
    ) -> [String; 2] {
        let Some((time, answer)) = run.filter(|(time, _)| time.seconds <= TIME_LIMIT.as_secs_f64())
        else {
            self.times.push(None);
            return ["time limit".into(), String::new()];
        };
        let verdict = judge(program, case, &answer);
        self.times.push(verdict.is_ok().then_some(time.seconds));
        self.wrong += usize::from(verdict.is_err() && answer.status == OPTIMAL);
        [
            verdict.map_or_else(|why| why.to_string(), |_| time.to_string()),
            answer.iterations.to_string(),
        ]
    }
}

fn piqp(python: &Python, programs: &[Program]) -> Result<Vec<Option<(Time, Answer)>>> {
    let rows = |matrix: &Matrix| -> Vec<Vec<_>> {
        (0..matrix.view().rows()).map(|row| matrix.view().row(row).entries().collect()).collect()
    };
    // An infinite bound becomes null.
    let bounds = |items: &Bounded| json!([items.lower, items.upper]);
    let problem = |it: &Program| {
        json!({ "p": rows(&it.quadratic), "q": it.linear, "a": rows(&it.matrix),
                "rows": bounds(&it.rows), "columns": bounds(&it.columns) })
    };
    let file = tempfile::NamedTempFile::new()?;
    let lines: Vec<_> = programs.iter().map(problem).map(|line: Value| line.to_string()).collect();
    fs::write(&file, lines.join("\n"))?;
    let race = json!({ "limit": TIME_LIMIT.as_secs_f64(), "rule": RULE });
    let mut script = python.script("qp_race.py", rayon::current_num_threads());
    workspace::json_from(script.arg(file.path()).arg(race.to_string()))
}
