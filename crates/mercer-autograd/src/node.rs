//! The edges of the computational graph. A tensor owns its node, and a node those of its inputs, so
//! a graph lives as long as its result.

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// What backpropagation records of an operation. Its type is erased, since it holds tensors.
type Step = Box<dyn Any + Send + Sync>;

pub(crate) struct Node {
    /// Rises with time, so a node's is above those of its inputs.
    pub(crate) number: u64,
    /// None for a variable.
    pub(crate) step: Option<Step>,
    /// Each input's node, if it is tracked.
    pub(crate) sources: Vec<Option<Arc<Self>>>,
}

impl Node {
    pub(crate) fn new(step: Option<Step>, sources: Vec<Option<Arc<Self>>>) -> Arc<Self> {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        Arc::new(Self { number: COUNT.fetch_add(1, Relaxed), step, sources })
    }
}

impl Drop for Node {
    /// In a loop, since a long chain would overflow the stack.
    fn drop(&mut self) {
        while let Some(source) = self.sources.pop() {
            if let Some(mut node) = source.and_then(Arc::into_inner) {
                self.sources.append(&mut node.sources);
            }
        }
    }
}
