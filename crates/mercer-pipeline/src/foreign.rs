//! Models in other programs' files. They predict like Mercer's own, with their classes sorted, but
//! hold no scaling and no record of their training.

use std::sync::Arc;

use mercer_data::{Affine, ClassNames, Scaler, pair_number};
use mercer_libsvm::{liblinear, svm};
use mercer_linalg::MatrixView;

use crate::encoder::Inputs;
use crate::model::Model;
use crate::numbering::Numbering;
use crate::targets::TargetEncoding;
use crate::{Criterion, Encoder, Error, KindInfo, Origin, Pipeline, Summary, Targets, Task};

/// Enough of a file to tell whose it is.
pub(crate) const HEAD_BYTES: u64 = 64;

/// A file has its classes in the order that training met them.
struct Foreign {
    program: Program,
    task: Task,
    /// Sorted.
    labels: Vec<i32>,
    /// The place of each of those in the file.
    places: Vec<usize>,
    /// 0, 1, 2, …
    numbers: Vec<u32>,
}

enum Program {
    Libsvm(Box<svm::Model>),
    Liblinear(Box<liblinear::Model>),
}

/// Runs one expression on either program's model.
macro_rules! either {
    ($program:expr, $model:ident => $body:expr) => {
        match $program {
            Program::Libsvm($model) => $body,
            Program::Liblinear($model) => $body,
        }
    };
}

/// Whether the file that starts with `head` is LIBSVM's or LIBLINEAR's.
pub(crate) fn recognises(head: &[u8]) -> bool {
    svm::Model::recognises(head) || liblinear::Model::recognises(head)
}

pub(crate) fn read(text: &[u8]) -> Result<Pipeline, Box<dyn std::error::Error>> {
    let (task, program) = if svm::Model::recognises(text) {
        let model = svm::Model::read(text)?;
        let task = match model.kind() {
            kind if kind.is_classification() => Task::Classify,
            kind if kind.is_regression() => Task::Regress,
            _ => Task::OneClass,
        };
        (task, Program::Libsvm(model.into()))
    } else {
        let model = liblinear::Model::read(text)?;
        let task = match model.solver().task {
            liblinear::Task::Classify(..) => Task::Classify,
            liblinear::Task::Regress(_) => Task::Regress,
            liblinear::Task::OneClass => Task::OneClass,
        };
        (task, Program::Liblinear(model.into()))
    };
    let labels = either!(&program, model => model.labels());
    let mut sorted: Vec<(i32, usize)> = labels.iter().copied().zip(0..).collect();
    sorted.sort_unstable();
    let (labels, places): (Vec<_>, _) = sorted.into_iter().unzip();
    if !labels.is_sorted_by(|a, b| a < b) {
        return Err("two classes have the same label".into());
    }
    let names = ClassNames::of(&labels.iter().map(i32::to_string).collect()).0;
    let target = match task {
        Task::Classify => TargetEncoding::Classes(names),
        Task::Regress => TargetEncoding::Number(Affine::IDENTITY),
        Task::OneClass => TargetEncoding::one_class(),
    };
    let numbering = Numbering { origin: Origin::Indexed { has_index_zero: false }, cols: 0 };
    let encoder = Encoder::new(None, Inputs::Features(numbering, Scaler::default()), target);
    let model =
        Foreign { program, task, numbers: (0..labels.len() as u32).collect(), labels, places };
    Ok(Pipeline::new(encoder, Arc::new(model), None))
}

impl Model for Foreign {
    fn kind(&self) -> KindInfo {
        let (name, noun) = match self.program {
            Program::Libsvm(_) => ("libsvm", "A LIBSVM model"),
            Program::Liblinear(_) => ("liblinear", "A LIBLINEAR model"),
        };
        KindInfo { name, noun, criterion: Criterion::Tolerance }
    }

    fn task(&self) -> Task {
        self.task
    }

    fn classes(&self) -> &[u32] {
        &self.numbers
    }

    fn predict(&self, x: MatrixView<'_>) -> Result<Targets, Error> {
        // The most probable class, as with `svm-predict -b 1`.
        if matches!(&self.program, Program::Libsvm(model) if model.has_probabilities()) {
            return Ok(self.probabilities(x)?.0.into());
        }
        let said = either!(&self.program, model => model.predict(x)?);
        Ok(if self.task() == Task::Regress { said.into() } else { self.numbered(&said).into() })
    }

    fn scores_pairs(&self) -> bool {
        matches!(self.program, Program::Libsvm(_))
    }

    fn scores(&self, x: MatrixView<'_>) -> Result<Vec<f64>, Error> {
        let scores = either!(&self.program, model => model.scores(x)?);
        Ok(match &self.program {
            Program::Libsvm(_) => self.by_pair(&scores),
            Program::Liblinear(_) if self.classes().len() != 2 => self.by_class(&scores),
            // Crammer and Singer's model has a second function, which LIBLINEAR does not consult.
            Program::Liblinear(model) => {
                self.by_pair(&Vec::from_iter(scores.into_iter().step_by(model.functions().count())))
            }
        })
    }

    fn has_probabilities(&self) -> bool {
        either!(&self.program, model => model.has_probabilities())
    }

    fn probabilities(&self, x: MatrixView<'_>) -> Result<(Vec<u32>, Vec<f64>), Error> {
        self.has_probabilities().then_some(()).ok_or(Error::NoProbabilities)?;
        let (labels, probabilities) = either!(&self.program, model => model.probabilities(x)?);
        Ok((self.numbered(&labels), self.by_class(&probabilities)))
    }

    fn summary(&self) -> Summary {
        let probability = self.has_probabilities().then_some(true);
        match &self.program {
            Program::Libsvm(model) => Summary::of("svm_type", model.kind().to_string())
                .and(model.kernel().into())
                .with_some("probability", probability)
                .with("support_vectors", model.support_vectors().rows()),
            Program::Liblinear(model) => Summary::of("solver_type", model.solver().name)
                .with("features", model.features())
                .with_some("probability", probability),
        }
    }
}

impl Foreign {
    fn numbered(&self, labels: &[f64]) -> Vec<u32> {
        let number = |label: f64| self.labels.partition_point(|&known| f64::from(known) < label);
        labels.iter().map(|&label| number(label) as u32).collect()
    }

    /// Sorts rows that have a number for each class.
    fn by_class(&self, values: &[f64]) -> Vec<f64> {
        let rows = values.chunks(self.places.len().max(1));
        rows.flat_map(|row| self.places.iter().map(|&place| row[place])).collect()
    }

    /// Sorts rows that have a score for each pair of classes. The file's are positive for the first
    /// of their pair, and these for the later.
    fn by_pair(&self, scores: &[f64]) -> Vec<f64> {
        let (count, mut sources) = (self.places.len(), Vec::new());
        for (number, &earlier) in self.places.iter().enumerate() {
            for &later in &self.places[number + 1..] {
                let (first, second) = (earlier.min(later), earlier.max(later));
                let pair = pair_number(count, first, second);
                sources.push((pair, if first == later { 1.0 } else { -1.0 }));
            }
        }
        let rows = scores.chunks(sources.len().max(1));
        rows.flat_map(|row| sources.iter().map(|&(pair, sign)| sign * row[pair])).collect()
    }
}
