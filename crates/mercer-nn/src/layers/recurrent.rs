use mercer_autograd::{Error as TensorError, Recurrence};

use crate::error::require;
use crate::{
    Activation, Cell, Dropout, Error, Float, Init, Layer, Module, Parameter, Parts, Pass, Tensor,
};

const NAMES: [&str; 4] = ["weight_ih", "weight_hh", "bias_ih", "bias_hh"];

/// A stack of RNN, LSTM or GRU layers over [step, sequence, feature].
#[derive(Debug)]
#[doc(alias("RNN", "LSTM", "GRU"))]
pub struct Recurrent<T: Float = f32> {
    cell: Cell,
    units: usize,
    /// In the order of `NAMES`.
    layers: Vec<[Parameter<T>; 4]>,
    dropout: Dropout,
}

impl<T: Float> Recurrent<T> {
    /// So many `layers`, each of so many `units`. An LSTM's forget gates start with a bias of 1.
    #[inline(never)]
    pub fn new(
        cell: Cell,
        inputs: usize,
        units: usize,
        layers: usize,
        init: &mut Init,
    ) -> Result<Self, Error> {
        let has_all = inputs > 0 && units > 0 && layers > 0;
        require(has_all, "a recurrent layer needs inputs, units and layers")?;
        let width = cell.gates().saturating_mul(units);
        let layer = |number: usize| {
            let inputs = if number == 0 { inputs } else { units };
            let zeros = Tensor::zeros(&[width])?;
            let mut bias = zeros.clone();
            if cell == Cell::Lstm {
                bias.values_mut()[units..2 * units].fill(T::ONE);
            }
            // Whatever `init` is, the state must not grow from step to step.
            let weights = [
                init.weights(&[inputs, width], inputs, units)?,
                init.uniform(&[units, width], 1.0 / units as f64)?,
            ];
            let [from_input, from_state] =
                weights.map(|weights| Parameter::new(weights).saved_as(&[1, 0]));
            Ok([from_input, from_state, Parameter::new(bias), Parameter::new(zeros)])
        };
        let layers = (0..layers).map(layer).collect::<Result<_, Error>>()?;
        Ok(Self { cell, units, layers, dropout: Dropout(0.0) })
    }

    /// Drops this share between the layers.
    pub fn dropout(self, share: f64) -> Self {
        Self { dropout: Dropout(share), ..self }
    }

    /// Returns the top layer's output at each step, and the last state, which a later call can go
    /// on from. Detach that to cut the gradient there.
    ///
    /// A state is [layer, [`Cell::states`], sequence, unit], and starts at 0 if none is given.
    /// With `lengths`, each sequence keeps the state of its own last step, and its later outputs are 0.
    #[inline(never)]
    pub fn run(
        &self,
        x: &Tensor<T>,
        state: Option<&Tensor<T>>,
        lengths: Option<&[usize]>,
        pass: &mut Pass,
    ) -> Result<(Tensor<T>, Tensor<T>), Error> {
        let &[_, sequences, _] = x.shape() else {
            let expected = "[steps, sequences, features]";
            return Err(TensorError::shape("recurrence", expected, x.shape()).into());
        };
        let shape = [self.layers.len(), self.cell.states(), sequences, self.units];
        let state = state.cloned().map_or_else(|| Tensor::zeros(&shape), Ok)?;
        if state.shape() != shape {
            return Err(TensorError::shapes("state", state.shape(), &shape).into());
        }
        let (mut x, mut last) = (x.clone(), Vec::new());
        for (number, layer) in self.layers.iter().enumerate() {
            if number > 0 {
                x = self.dropout.forward(&x, pass)?;
            }
            let [from_input, weights, input_bias, bias] =
                &layer.each_ref().map(|parameter| parameter.get(pass));
            let state = &state.select(0, &[number])?.reshape(&shape[1..])?;
            let gates = x.dense(from_input, Some(input_bias), Activation::Identity)?;
            let (outputs, state) =
                gates.recur(Recurrence { cell: self.cell, weights, bias, state, lengths })?;
            last.push(state);
            x = outputs;
        }
        Ok((x, Tensor::concat(&last.iter().collect::<Vec<_>>(), 0)?.reshape(&shape)?))
    }
}

impl<T: Float> Module<T> for Recurrent<T> {
    fn parts(&self) -> Parts<'_, T> {
        let name = |place: usize| format!("{}_l{}", NAMES[place % 4], place / 4);
        let all = self.layers.as_flattened().iter().enumerate();
        all.map(|(place, parameter)| (name(place), parameter as _)).collect()
    }
}

impl<T: Float> Layer<T> for Recurrent<T> {
    fn forward(&self, x: &Tensor<T>, pass: &mut Pass) -> Result<Tensor<T>, Error> {
        Ok(self.run(x, None, None, pass)?.0)
    }
}
