use std::marker::PhantomPinned;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::{Error, Float, Pass, Tensor, TensorError};

/// A tensor that belongs to a network. It can be changed through a shared reference, so one
/// [`parts`](crate::Module::parts) serves training, saving and loading.
#[derive(Debug)]
pub struct Parameter<T: Float = f32> {
    /// Tracked, unless it is frozen or a statistic.
    tensor: Mutex<Tensor<T>>,
    pub(crate) role: Role,
    /// The permutation of its axes that gives PyTorch's layout, if they differ.
    pub(crate) to_pytorch: Option<&'static [usize]>,
    /// Takes `Unpin` away, by which [`parts!`](crate::parts) finds a parameter.
    _marker: PhantomPinned,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    Weight,
    Statistic,
    /// A statistic that a file holds as an integer, or not at all.
    Count,
}

impl<T: Float> Parameter<T> {
    /// One that training changes.
    pub fn new(tensor: Tensor<T>) -> Self {
        Self::with_role(tensor.tracked(), Role::Weight)
    }

    /// One that is saved, but gets no gradient.
    pub fn statistic(tensor: Tensor<T>) -> Self {
        Self::with_role(tensor.detached(), Role::Statistic)
    }

    pub(crate) fn with_role(tensor: Tensor<T>, role: Role) -> Self {
        Self { tensor: Mutex::new(tensor), role, to_pytorch: None, _marker: PhantomPinned }
    }

    /// Has files hold it as `permute(axes)`.
    pub fn saved_as(self, axes: &'static [usize]) -> Self {
        Self { to_pytorch: Some(axes), ..self }
    }

    pub(crate) fn lock(&self) -> MutexGuard<'_, Tensor<T>> {
        self.tensor.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Its tensor, for use in a layer: tracked if this pass is, and it is being trained.
    pub fn get(&self, pass: &Pass) -> Tensor<T> {
        if pass.is_tracked { self.variable() } else { self.value() }
    }

    /// Its tensor, as the variable that gradients are kept under.
    pub fn variable(&self) -> Tensor<T> {
        self.lock().clone()
    }

    /// Its tensor, as a constant.
    pub fn value(&self) -> Tensor<T> {
        self.lock().detached()
    }

    /// Replaces its tensor by one of the same shape.
    pub fn set(&self, new: &Tensor<T>) -> Result<(), Error> {
        let mut tensor = self.lock();
        if tensor.shape() != new.shape() {
            return Err(TensorError::shapes("set", new.shape(), tensor.shape()).into());
        }
        *tensor = if tensor.is_tracked() { new.detached().tracked() } else { new.detached() };
        Ok(())
    }

    /// Whether training changes it by its gradient.
    pub fn is_trained(&self) -> bool {
        self.lock().is_tracked()
    }

    pub(crate) fn freeze(&self, is_frozen: bool) {
        let mut tensor = self.lock();
        let is_trained = !is_frozen && self.role == Role::Weight;
        *tensor = if is_trained { tensor.detached().tracked() } else { tensor.detached() };
    }
}
