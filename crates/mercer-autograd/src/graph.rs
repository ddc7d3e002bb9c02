//! The computational graph, and backpropagation through it (Rumelhart, Hinton and Williams 1986).

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use crate::node::Node;
use crate::{Backward, Error, Float, Gradient, Gradients, Operation, Tensor};

struct Step<T: Float> {
    operation: Box<dyn Operation<T>>,
    inputs: Vec<Tensor<T>>,
    output: Tensor<T>,
}

impl<T: Float> Tensor<T> {
    /// Runs `operation`, and records it if any input is tracked.
    pub fn apply(operation: impl Operation<T>, inputs: &[&Self]) -> Result<Self, Error> {
        Self::record(Box::new(operation), inputs)
    }

    #[inline(never)]
    fn record(mut operation: Box<dyn Operation<T>>, tracked: &[&Self]) -> Result<Self, Error> {
        let inputs: Vec<_> = tracked.iter().map(|input| input.detached()).collect();
        let mut output = operation.forward(&inputs)?.detached();
        if tracked.iter().any(|input| input.is_tracked()) {
            let sources = tracked.iter().map(|input| input.node.clone()).collect();
            let step = Step { operation, inputs, output: output.clone() };
            output.node = Some(Node::new(Some(Box::new(step)), sources));
        }
        Ok(output)
    }

    /// The gradient of this one number at every variable that it was computed from. Each part of
    /// the graph is freed once it has been passed, unless another tensor still holds it.
    #[inline(never)]
    pub fn backward(mut self) -> Result<Gradients<T>, Error> {
        self.item()?;
        let root = self.node.take().ok_or(Error::NotTracked)?;
        let one = Gradient::from(self.build_like(|one| one.fill(T::ONE)));
        let (mut waiting, mut found) =
            (BTreeMap::from([(root.number, (root, one))]), Gradients::default());
        // The latest node has the gradients of all that use it.
        while let Some((number, (node, gradient))) = waiting.pop_last() {
            let step = node.step.as_ref().and_then(|step| step.downcast_ref::<Step<T>>());
            let Some(Step { operation, inputs, output }) = step else {
                found.0.insert(number, gradient);
                continue;
            };
            let (sources, given) = (&node.sources[..], vec![None; inputs.len()]);
            let mut pass = Backward { inputs, output, sources, given };
            operation.backward(gradient.into_dense(output), &mut pass)?;
            for (input, (source, part)) in sources.iter().zip(pass.given).enumerate() {
                let Some(source) = source else { continue };
                let part = part.ok_or(Error::NoGradient(input))?;
                match waiting.entry(source.number) {
                    Entry::Vacant(entry) => drop(entry.insert((source.clone(), part))),
                    Entry::Occupied(mut entry) => entry.get_mut().1.add(part)?,
                }
            }
        }
        Ok(found)
    }
}
