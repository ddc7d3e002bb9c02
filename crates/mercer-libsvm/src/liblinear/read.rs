//! Reads a model file: fields in any order, but `label` after `nr_class`; then `w` and the weights.

use mercer_linear::Functions;

use super::{Model, Solver, Task};
use crate::Malformed;
use crate::tokens::{Tokens, quoted};

#[derive(Default)]
struct Fields {
    solver: Option<Solver>,
    classes: Option<u32>,
    labels: Option<Vec<i32>>,
    features: Option<u32>,
    bias: Option<f64>,
    rho: Option<f64>,
}

impl Fields {
    fn read(tokens: &mut Tokens<'_>) -> Result<Self, Malformed> {
        let mut fields = Self::default();
        loop {
            let name = tokens.word("the line \"w\"")?;
            let is_repeated = match name {
                b"w" => return Ok(fields),
                b"solver_type" => {
                    let place = tokens.choice(&Solver::ALL.map(|each| each.name), "solver_type")?;
                    fields.solver.replace(Solver::ALL[place]).is_some()
                }
                b"nr_class" => fields.classes.replace(tokens.integer("nr_class")?).is_some(),
                b"nr_feature" => fields.features.replace(tokens.integer("nr_feature")?).is_some(),
                b"bias" => fields.bias.replace(tokens.number("bias")?).is_some(),
                b"rho" => fields.rho.replace(tokens.offset("rho")?).is_some(),
                b"label" => {
                    let count =
                        fields.classes.ok_or_else(|| tokens.error("label needs nr_class"))?;
                    let labels = (0..count).map(|_| tokens.integer("a label"));
                    fields.labels.replace(labels.collect::<Result<_, _>>()?).is_some()
                }
                _ => return Err(tokens.error(format!("{} is no field of a model", quoted(name)))),
            };
            if is_repeated {
                return Err(tokens.error(format!("{} is given twice", quoted(name))));
            }
        }
    }
}

impl Model {
    /// Whether a file that starts with these bytes is meant as such a model. 16 are enough.
    pub fn recognises(head: &[u8]) -> bool {
        Tokens::new(head).next() == Some(b"solver_type")
    }

    /// Reads the bytes of a model file.
    pub fn read(text: &[u8]) -> Result<Self, Malformed> {
        let mut tokens = Tokens::new(text);
        let fields = Fields::read(&mut tokens)?;
        let missing = |name: &str| tokens.error(format!("{name} must come before w"));
        let solver = fields.solver.ok_or_else(|| missing("solver_type"))?;
        let classes = fields.classes.ok_or_else(|| missing("nr_class"))? as usize;
        let features = fields.features.ok_or_else(|| missing("nr_feature"))?;
        let bias = fields.bias.ok_or_else(|| missing("bias"))?;
        let (labels, rho) = match solver.task {
            Task::Classify(..) if classes == 0 => {
                return Err(tokens.error("nr_class must not be 0"));
            }
            Task::Classify(..) => (fields.labels.ok_or_else(|| missing("label"))?, 0.0),
            _ if classes != 2 => return Err(tokens.error("this solver_type needs nr_class 2")),
            Task::Regress(_) => (Vec::new(), 0.0),
            Task::OneClass => (Vec::new(), fields.rho.ok_or_else(|| missing("rho"))?),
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
            return Err(
                tokens.error("there are more weights than nr_feature and nr_class call for")
            );
        }
        let functions = Functions::new(columns, weights, biases)
            .map_err(|_| tokens.error("bias times its weight is too large a number"))?;
        Ok(Self { solver, labels, features: features as usize, bias, functions, infinite_rho })
    }
}
