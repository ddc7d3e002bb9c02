//! Writes a model with LIBSVM's order of fields, digits and spaces.

use std::fmt::Display;
use std::io::{self, Write};

use mercer_kernel::StandardKernel;

use crate::programs::decimal::{General, g17, push_integer};
use crate::programs::output::write_lines;
use crate::svm::file::{Header, ModelFile, Probability};
use crate::svm::kernel;

const FEATURE_DIGITS: usize = 8;

impl ModelFile {
    pub(super) fn write(&self, sink: &mut dyn Write) -> io::Result<()> {
        let (vectors, width) = (self.vectors.view(), self.header.classes() - 1);
        self.header.write(sink, vectors.rows())?;
        write_lines(sink, vectors.rows(), |row, text| {
            for &coefficient in &self.coefficients[row * width..][..width] {
                g17(coefficient).push_to(text);
                text.push(b' ');
            }
            if self.header.kernel == StandardKernel::Precomputed {
                text.extend(format!("0:{} ", kernel::serial(vectors.row(row))).bytes());
            } else {
                vectors.row(row).for_each(|index, value| {
                    push_integer(text, index as u64);
                    text.push(b':');
                    General { value, digits: FEATURE_DIGITS }.push_to(text);
                    text.push(b' ');
                });
            }
            text.push(b'\n');
        })
    }
}

impl Header {
    fn write(&self, sink: &mut dyn Write, total: usize) -> io::Result<()> {
        let (number, degree, gamma, coef0) = match self.kernel {
            StandardKernel::Linear => (0, None, None, None),
            StandardKernel::Polynomial { degree, gamma, coef0 } => {
                (1, Some(degree), Some(gamma), Some(coef0))
            }
            StandardKernel::Rbf { gamma } => (2, None, Some(gamma), None),
            StandardKernel::Sigmoid { gamma, coef0 } => (3, None, Some(gamma), Some(coef0)),
            StandardKernel::Precomputed => (4, None, None, None),
            other => return Err(io::Error::other(format!("LIBSVM has no kernel like {other:?}"))),
        };
        writeln!(sink, "svm_type {}\nkernel_type {}", self.kind, kernel::NAMES[number])?;
        for (name, value) in [("degree", degree.map(f64::from)), ("gamma", gamma), ("coef0", coef0)]
        {
            value.map_or(Ok(()), |value| numbers(sink, name, &[value]))?;
        }
        writeln!(sink, "nr_class {}\ntotal_sv {total}", self.classes())?;
        numbers(sink, "rho", &self.rho)?;
        if self.kind.is_classification() {
            field(sink, "label", &self.labels)?;
        }
        match &self.probability {
            Some(Probability::Sigmoids { a, b }) => {
                numbers(sink, "probA", a)?;
                numbers(sink, "probB", b)?;
            }
            Some(Probability::Marks(marks)) => numbers(sink, "prob_density_marks", marks)?,
            Some(Probability::Laplace(scale)) => numbers(sink, "probA", &[*scale])?,
            None => {}
        }
        if self.kind.is_classification() {
            field(sink, "nr_sv", &self.class_sizes)?;
        }
        writeln!(sink, "SV")
    }
}

fn numbers(sink: &mut dyn Write, name: &str, values: &[f64]) -> io::Result<()> {
    field(sink, name, &Vec::from_iter(values.iter().copied().map(g17)))
}

fn field(sink: &mut dyn Write, name: &str, values: &[impl Display]) -> io::Result<()> {
    write!(sink, "{name}")?;
    values.iter().try_for_each(|value| write!(sink, " {value}"))?;
    writeln!(sink)
}
