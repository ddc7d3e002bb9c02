//! Reads a model file: fields in any order, but `label` after `nr_class`; then `w` and the weights.

use mercer_linear::Functions;

use super::{Model, Solver, Task};
use crate::Malformed;
use crate::tokens::{Tokens, quoted};

impl Model {
    /// Whether a file that starts with these bytes is meant as such a model. 16 are enough.
    pub fn recognises(head: &[u8]) -> bool {
        Tokens::new(head).next() == Some(b"solver_type")
    }

    /// Reads the bytes of a model file.
    pub fn read(text: &[u8]) -> Result<Self, Malformed> {
        let mut tokens = Tokens::new(text);
        let (mut solver, mut classes, mut labels) = (None, None::<u32>, None);
        let (mut features, mut bias, mut rho) = (None::<u32>, None, None);
        let solvers = Solver::ALL.map(|solver| solver.name);
        loop {
            let name = tokens.word("the line \"w\"")?;
            let is_repeated = match name {
                b"w" => break,
                b"solver_type" => solver.replace(tokens.choice(&solvers, "solver_type")?).is_some(),
                b"nr_class" => classes.replace(tokens.integer("nr_class")?).is_some(),
                b"nr_feature" => features.replace(tokens.integer("nr_feature")?).is_some(),
                b"bias" => bias.replace(tokens.number("bias")?).is_some(),
                b"rho" => rho.replace(tokens.offset("rho")?).is_some(),
                b"label" => {
                    let count = classes.ok_or_else(|| tokens.error("label needs nr_class"))?;
                    let all = (0..count).map(|_| tokens.integer("a label"));
                    labels.replace(all.collect::<Result<_, _>>()?).is_some()
                }
                _ => return Err(tokens.error(format!("{} is no field of a model", quoted(name)))),
            };
            if is_repeated {
                return Err(tokens.error(format!("{} is given twice", quoted(name))));
            }
        }
        let missing = |name: &str| tokens.error(format!("{name} must come before w"));
        let solver = Solver::ALL[solver.ok_or_else(|| missing("solver_type"))?];
        let classes = classes.ok_or_else(|| missing("nr_class"))? as usize;
        let features = features.ok_or_else(|| missing("nr_feature"))?;
        let bias = bias.ok_or_else(|| missing("bias"))?;
        let (labels, rho) = match solver.task {
            Task::Classify(..) if classes == 0 => {
                return Err(tokens.error("nr_class must not be 0"));
            }
            Task::Classify(..) => (labels.ok_or_else(|| missing("label"))?, 0.0),
            _ if classes != 2 => return Err(tokens.error("this solver_type needs nr_class 2")),
            Task::Regress(_) => (Vec::new(), 0.0),
            Task::OneClass => (Vec::new(), rho.ok_or_else(|| missing("rho"))?),
        };

        // The labels have been read, so the file is at least as long as this count.
        let count = solver.functions(classes);
        let (mut columns, mut weights) = (Vec::new(), Vec::new());
        for column in 1..=features {
            let start = weights.len();
            for _ in 0..count {
                weights.push(tokens.number("a weight")?);
            }
            if weights[start..].iter().any(|&weight| weight != 0.0) {
                columns.push(column);
            } else {
                weights.truncate(start);
            }
        }
        let mut biases =
            if bias < 0.0 { vec![0.0; count] } else { tokens.numbers(count, "a weight")? };
        let (rho, infinite_rho) = if rho.is_finite() { (rho, None) } else { (0.0, Some(rho)) };
        biases.iter_mut().for_each(|weight| *weight = *weight * bias - rho);
        if tokens.next().is_some() {
            let problem = "there are more weights than nr_feature and nr_class call for";
            return Err(tokens.error(problem));
        }
        let functions = Functions::new(columns, weights, biases)
            .map_err(|_| tokens.error("bias times its weight is too large a number"))?;
        Ok(Self { solver, labels, features: features as usize, bias, functions, infinite_rho })
    }
}
