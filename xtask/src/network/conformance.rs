//! From the same weights, the outputs, gradients and ten steps are PyTorch's.

use anyhow::{Result, ensure};
use mercer_nn::{Float, Module, Parameter, Parts, Tensor, loss, parts, weights};
use serde_json::json;

use super::work::{MOMENTUM, RATE, RESNET18, ROWS, Row, Work};
use crate::conformance::Checks;
use crate::python::Python;
use crate::workspace;

const STEPS: usize = 10;

pub(crate) fn run(checks: &mut Checks<'_>) {
    for row in ROWS.into_iter().filter(|_| checks.is_full()).collect::<Vec<_>>() {
        // Rounding flips a few of a deep network's ReLUs, which leaves PyTorch's own gradient in
        // `f32` 6e-3 from its gradient in `f64`. Each step carries the difference further.
        let is_deep = row.model == RESNET18;
        let allowed = if is_deep { [1e-4, 3e-2, 3e-1] } else { [1e-4, 1e-3, 1e-3] };
        checks.check(&format!("{} in f32", row.name), || compare::<f32>(row, allowed));
        let shape = if is_deep { &[4, 96, 96, 3] } else { row.shape };
        checks.check(&format!("{} in f64", row.name), || {
            compare::<f64>(Row { shape, ..row }, [1e-9; 3])
        });
    }
}

/// A tensor in a file of its own.
pub(crate) struct Single<T: Float> {
    pub(crate) value: Parameter<T>,
}

impl<T: Float> Single<T> {
    pub(crate) fn new(tensor: &Tensor<T>) -> Self {
        Self { value: Parameter::statistic(tensor.clone()) }
    }
}

impl<T: Float> Module<T> for Single<T> {
    fn parts(&self) -> Parts<'_, T> {
        parts![self: value]
    }
}

/// Holds the outputs, the gradients, and the movement of the weights to these relative errors.
fn compare<T: Float>(row: Row, allowed: [f64; 3]) -> Result<String> {
    let (torch, folder) = (Python::with_torch()?, tempfile::tempdir()?);
    let (mut work, path) = (Work::<T>::new(row)?, |name| folder.path().join(name));
    weights::save(&*work.network, path("weights"))?;
    weights::save(&Single::new(&work.x), path("x"))?;
    let task = json!({ "row": row, "classes": work.classes, "rate": RATE, "momentum": MOMENTUM, "steps": STEPS });
    let mut script = torch.script("network_match.py", rayon::current_num_threads());
    workspace::run(script.arg(folder.path()).arg(task.to_string()))?;

    let (start, output) = (work.network.snapshot(), work.output()?);
    let theirs = Single::new(&output);
    weights::load(&theirs, path("output"))?;
    let mut errors =
        vec![("outputs", distance(&output, &theirs.value.value(), &Tensor::scalar(T::ZERO))?)];
    if row.is_training {
        let gradients = loss::cross_entropy(&output, &work.classes, None)?.backward()?;
        let ours: Vec<_> = work
            .network
            .parameters()
            .iter()
            .map(|(_, it)| gradients.dense(&it.variable()))
            .collect();
        drop((output, gradients));
        let zeros = vec![Tensor::scalar(T::ZERO); ours.len()];
        weights::load(&*work.network, path("gradients"))?;
        errors.push(("gradients", worst(&ours, &work.network.snapshot(), &zeros)?));
        work.network.restore(&start)?;
        (0..STEPS).try_for_each(|_| work.step())?;
        let ours = work.network.snapshot();
        weights::load(&*work.network, path("trained"))?;
        errors.push(("ten steps", worst(&ours, &work.network.snapshot(), &start)?));
    }
    let measured = errors
        .iter()
        .map(|(name, error)| format!("{name} within {error:.0e}"))
        .collect::<Vec<_>>()
        .join(", ");
    ensure!(errors.iter().zip(allowed).all(|((_, error), allowed)| *error <= allowed), measured);
    Ok(measured)
}

/// The distance between two tensors, as a share of theirs from `origin`.
fn distance<T: Float>(ours: &Tensor<T>, theirs: &Tensor<T>, origin: &Tensor<T>) -> Result<f64> {
    let norm =
        |from: &Tensor<T>| anyhow::Ok(theirs.sub(from)?.square()?.sum_all()?.item()?.into().sqrt());
    Ok(norm(ours)? / norm(origin)?.max(f64::MIN_POSITIVE))
}

/// NaN if any is.
fn worst<T: Float>(ours: &[Tensor<T>], theirs: &[Tensor<T>], origins: &[Tensor<T>]) -> Result<f64> {
    let each = ours
        .iter()
        .zip(theirs)
        .zip(origins)
        .map(|((ours, theirs), origin)| distance(ours, theirs, origin));
    Ok(each
        .collect::<Result<Vec<_>>>()?
        .into_iter()
        .map(f64::abs)
        .max_by(f64::total_cmp)
        .unwrap_or(f64::NAN))
}
