//! Each row's loss, from its raw scores. They are fused with softmax or the sigmoid, so that a
//! confident mistake has a finite loss and its whole gradient.

use mercer_linalg::threads::job_size;

use super::softmax::softmax;
use crate::error::{require_below, require_same};
use crate::loops::each;
use crate::{Activation, Backward, Error, Float, Operation, Tensor};

/// −ln p of the true class. Its gradient is p, less 1 at that class.
struct CrossEntropy<T: Float> {
    classes: Vec<usize>,
    jacobian: Tensor<T>,
}

impl<T: Float> Operation<T> for CrossEntropy<T> {
    fn forward(&mut self, inputs: &[Tensor<T>]) -> Result<Tensor<T>, Error> {
        let (scores, [rows, width]) = (&inputs[0], inputs[0].as_matrix("cross_entropy")?);
        if rows != self.classes.len() {
            return Err(Error::shapes("cross_entropy", scores.shape(), &[self.classes.len()]));
        }
        require_below("cross_entropy", &self.classes, width)?;
        let group = job_size(rows, 8 * width);
        Tensor::build(&scores.shape_with(scores.shape().len() - 1, 1), |losses| {
            self.jacobian = scores.build_like(|jacobian| {
                let jobs =
                    scores.values().chunks(group * width).zip(jacobian.chunks_mut(group * width));
                each(
                    jobs.zip(losses.chunks_mut(group).zip(self.classes.chunks(group))),
                    #[inline(always)]
                    |((scores, jacobian), (losses, classes))| {
                        let rows = scores.chunks(width).zip(jacobian.chunks_mut(width));
                        for ((scores, jacobian), (loss, &class)) in
                            rows.zip(losses.iter_mut().zip(classes))
                        {
                            let (largest, rest) = softmax(scores, jacobian);
                            *loss = largest - scores[class] + rest;
                            jacobian[class] += -T::ONE;
                        }
                    },
                );
            });
        })
    }

    fn backward(&self, gradient: Tensor<T>, pass: &mut Backward<'_, T>) -> Result<(), Error> {
        pass.give(0, || self.jacobian.mul(&gradient))
    }
}

/// ln(1 + eˣ) − tx, for a score x and a target t in [0, 1]. Its gradient is σ(x) − t.
struct Logistic;

impl<T: Float> Operation<T> for Logistic {
    fn forward(&mut self, inputs: &[Tensor<T>]) -> Result<Tensor<T>, Error> {
        let (scores, targets) = (&inputs[0], &inputs[1]);
        require_same("logistic_loss", scores.shape(), targets.shape())?;
        Ok(scores.build_like(|losses| {
            for ((loss, &x), &t) in losses.iter_mut().zip(scores.values()).zip(targets.values()) {
                let (x, t): (f64, f64) = (x.into(), t.into());
                *loss = T::from_f64(x.max(0.0) - t * x + (-x.abs()).exp().ln_1p());
            }
        }))
    }

    fn backward(&self, gradient: Tensor<T>, pass: &mut Backward<'_, T>) -> Result<(), Error> {
        let (scores, targets) = (&pass.inputs[0], &pass.inputs[1]);
        pass.give(0, || scores.activate(Activation::Sigmoid)?.sub(targets)?.mul(&gradient))?;
        pass.give(1, || scores.mul(&gradient)?.scale(-1.0))
    }
}

impl<T: Float> Tensor<T> {
    /// −ln softmax(scores)\[class\] for each row. The last axis stays, with the length 1.
    #[inline(never)]
    pub fn cross_entropy(&self, classes: &[usize]) -> Result<Self, Error> {
        Self::apply(CrossEntropy { classes: classes.into(), jacobian: self.detached() }, &[self])
    }

    /// −t ln σ(x) − (1 − t) ln(1 − σ(x)) for each score x and its target t.
    #[inline(never)]
    pub fn logistic_loss(&self, targets: &Self) -> Result<Self, Error> {
        Self::apply(Logistic, &[self, targets])
    }
}
