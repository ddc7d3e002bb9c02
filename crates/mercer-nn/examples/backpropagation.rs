//! Backpropagation's four equations in plain loops, checked against the graph. Layer l has
//! z = aW + b and a = σ(z), and the cost is C = ½‖a − y‖² at the last.
//!
//! ```text
//! 1.  δ = (a − y) ⊙ σ′(z)            at the last layer
//! 2.  δ = (W_next δ_next) ⊙ σ′(z)    at any other
//! 3.  ∂C/∂b = δ
//! 4.  ∂C/∂Wᵢⱼ = a_before,i δⱼ
//! ```

use mercer_nn::*;

fn main() -> Result<(), Error> {
    let (init, x, y) = (&mut Init::xavier(0), [0.5, -1.0, 2.0], [1.0, 0.0]);
    let mut network = Sequential::<f64>::new();
    for [inputs, outputs] in [[3, 5], [5, 4], [4, 2]] {
        network = network.then(Dense::new(inputs, outputs, init)?).then(Activation::Sigmoid);
    }
    let output = network.forward(&Tensor::new(&[3], &x)?, &mut Pass::training(0))?;
    let by_graph =
        output.sub(&Tensor::new(&[2], &y)?)?.square()?.sum_all()?.scale(0.5)?.backward()?;

    // Each layer's W and b.
    let parameters: Vec<_> =
        network.parameters().iter().map(|(_, parameter)| parameter.variable()).collect();
    let mut activations = vec![x.to_vec()];
    for (layer, [w, b]) in parameters.as_chunks().0.iter().enumerate() {
        let (before, w, b) = (&activations[layer], w.values(), b.values());
        let z = |j: usize| {
            b[j] + before.iter().enumerate().map(|(i, a)| a * w[i * b.len() + j]).sum::<f64>()
        };
        activations.push((0..b.len()).map(|j| 1.0 / (1.0 + (-z(j)).exp())).collect());
    }

    let gradient = |a: f64| a * (1.0 - a);
    let mut delta: Vec<_> =
        activations[3].iter().zip(y).map(|(&a, y)| (a - y) * gradient(a)).collect(); // 1
    for (layer, [w, b]) in parameters.as_chunks().0.iter().enumerate().rev() {
        let before = &activations[layer];
        let at_b = delta.clone(); // 3
        let at_w: Vec<_> = before.iter().flat_map(|a| delta.iter().map(move |d| a * d)).collect(); // 4
        let found = [by_graph.dense(w).values(), by_graph.dense(b).values()].concat();
        let by_hand = at_w.iter().chain(&at_b);
        let error: f64 = by_hand.zip(found).map(|(one, other)| (one - other).abs()).sum();
        println!("layer {}: δ = {delta:+.4?}; the graph differs by {error:.0e}", layer + 1);
        assert!(error < 1e-14);
        let back = |row: &[f64]| row.iter().zip(&delta).map(|(w, d)| w * d).sum::<f64>();
        let rows = w.values().chunks(delta.len()).zip(before);
        delta = rows.map(|(row, &a)| back(row) * gradient(a)).collect(); // 2
    }
    Ok(())
}
