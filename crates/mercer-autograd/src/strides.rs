//! Iteration over tensors whose axes are permuted or repeated.

use crate::Error;

/// The distance between neighbours along each axis.
pub(crate) fn strides(shape: &[usize]) -> Vec<usize> {
    (1..=shape.len()).map(|axis| shape[axis..].iter().product()).collect()
}

/// NumPy's rule: shapes are aligned at their ends, and an axis that is missing or 1 is repeated.
pub(crate) fn broadcast(
    operation: &'static str,
    left: &[usize],
    right: &[usize],
) -> Result<Vec<usize>, Error> {
    let (mut shape, short) =
        if left.len() >= right.len() { (left.to_vec(), right) } else { (right.to_vec(), left) };
    for (len, &other) in shape.iter_mut().rev().zip(short.iter().rev()) {
        match (*len, other) {
            (1, _) => *len = other,
            (len, other) if other == 1 || other == len => {}
            _ => return Err(Error::shapes(operation, left, right)),
        }
    }
    Ok(shape)
}

/// The strides of `shape` once it is broadcast to so many axes.
pub(crate) fn repeated(shape: &[usize], axes: usize) -> Vec<usize> {
    let own = strides(shape).into_iter().zip(shape);
    let own = own.map(|(stride, &len)| if len == 1 { 0 } else { stride });
    std::iter::repeat_n(0, axes - shape.len()).chain(own).collect()
}

/// A shape in row-major order, cut into runs along which each of `N` tensors moves evenly.
pub(crate) struct Runs<const N: usize> {
    /// The length of each outer axis and the tensors' strides along it, the innermost first.
    outer: Vec<(usize, [usize; N])>,
    /// The length of a run, which is never 0.
    pub(crate) len: usize,
    /// Each tensor's stride along a run.
    pub(crate) steps: [usize; N],
}

impl<const N: usize> Runs<N> {
    pub(crate) fn new(shape: &[usize], strides: [&[usize]; N]) -> Self {
        let mut axes: Vec<(usize, [usize; N])> = Vec::new();
        for (axis, &len) in shape.iter().enumerate().rev().filter(|&(_, &len)| len > 1) {
            let steps = strides.map(|strides| strides[axis]);
            match axes.last_mut() {
                Some((inner, within)) if steps == within.map(|step| step * *inner) => *inner *= len,
                _ => axes.push((len, steps)),
            }
        }
        let (len, steps) = if axes.is_empty() { (1, [1; N]) } else { axes.remove(0) };
        Self { outer: axes, len, steps }
    }

    /// Where each run starts in each tensor, without end.
    #[inline(always)]
    pub(crate) fn starts(&self) -> impl Iterator<Item = [usize; N]> {
        let (mut places, mut next) = (vec![0; self.outer.len()], [0; N]);
        std::iter::repeat_with(move || {
            let starts = next;
            for (place, &(len, steps)) in places.iter_mut().zip(&self.outer) {
                *place = if *place + 1 < len { *place + 1 } else { 0 };
                for (next, step) in next.iter_mut().zip(steps) {
                    *next = if *place == 0 { *next - (len - 1) * step } else { *next + step };
                }
                if *place > 0 {
                    break;
                }
            }
            starts
        })
    }
}
