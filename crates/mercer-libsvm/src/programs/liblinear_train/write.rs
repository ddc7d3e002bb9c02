//! Writes a model file.

use std::io::{self, Write};

use crate::liblinear::{Model, Task};
use crate::programs::decimal::g17;
use crate::programs::output::write_lines;

impl Model {
    /// Writes the model as LIBLINEAR reads it.
    pub fn write(&self, sink: &mut dyn Write) -> io::Result<()> {
        let (functions, labels) = (&self.functions, &self.labels);
        writeln!(sink, "solver_type {}", self.solver.name)?;
        writeln!(sink, "nr_class {}", if labels.is_empty() { 2 } else { labels.len() })?;
        if !labels.is_empty() {
            let labels: Vec<_> = labels.iter().map(i32::to_string).collect();
            writeln!(sink, "label {}", labels.join(" "))?;
        }
        writeln!(sink, "nr_feature {}\nbias {}", self.features, g17(self.bias))?;
        let is_one_class = self.solver.task == Task::OneClass;
        if is_one_class {
            writeln!(sink, "rho {}", g17(self.infinite_rho.unwrap_or(-functions.biases()[0])))?;
        }
        writeln!(sink, "w")?;

        let zeros = vec![0.0; functions.count()];
        let has_weight = self.bias > 0.0 && !is_one_class;
        let weight = |b: &f64| if has_weight { b / self.bias } else { 0.0 };
        let constant: Vec<f64> = functions.biases().iter().map(weight).collect();
        write_lines(sink, self.features + usize::from(self.bias >= 0.0), |line, text| {
            let is_feature = line < self.features;
            let weights =
                if is_feature { functions.weights_at(line + 1) } else { Some(&*constant) };
            // The fewest digits that read back the same: several times quicker than all 17.
            let mut buffer = zmij::Buffer::new();
            for &weight in weights.unwrap_or(&zeros) {
                text.extend(if weight == 0.0 { b"0" } else { buffer.format(weight).as_bytes() });
                text.push(b' ');
            }
            text.push(b'\n');
        })
    }
}
