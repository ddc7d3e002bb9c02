//! LIBSVM's kernels, which allow more than Mercer's do.
//!
//! A degree or γ of 0 is legal there, and goes through the kernel's plain definition here. A
//! precomputed row is `0:serial`, and then at index *j* its value against the row with serial *j*.
//! So rows find each other's values in any subset and order, and nothing is copied.

use mercer_kernel::{Kernel, Row, StandardKernel};

/// In the order of `-t`.
pub(crate) const NAMES: [&str; 5] = ["linear", "polynomial", "rbf", "sigmoid", "precomputed"];

/// The kernel that [`NAMES`] has at `number`.
pub(crate) fn numbered(number: usize, degree: u32, gamma: f64, coef0: f64) -> StandardKernel {
    match number {
        0 => StandardKernel::Linear,
        1 => StandardKernel::Polynomial { degree, gamma, coef0 },
        2 => StandardKernel::Rbf { gamma },
        3 => StandardKernel::Sigmoid { gamma, coef0 },
        _ => StandardKernel::Precomputed,
    }
}

/// The serial of a precomputed row.
pub(crate) fn serial(row: Row<'_>) -> usize {
    row.get(0) as usize
}

/// Between a new row and a support vector.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Predicting(pub(crate) StandardKernel);

impl Kernel for Predicting {
    fn value(&self, x: Row<'_>, z: Row<'_>) -> f64 {
        match self.0 {
            StandardKernel::Precomputed => x.get(serial(z)),
            kernel => kernel.value(x, z),
        }
    }

    fn standard(&self) -> Option<StandardKernel> {
        Some(self.0)
            .filter(|kernel| *kernel != StandardKernel::Precomputed && kernel.check().is_ok())
    }
}
