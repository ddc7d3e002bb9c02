//! A member's first weights.

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use super::MainEffects;
use super::embeddings::Block;
use super::layers::{Shape, WIDTH, units, units_mut};

/// Noise, and each variable's main effect along a random direction. The network so starts with
/// the additive model's functions as features, and has only to learn how they interact.
pub(super) fn first_embeddings(
    blocks: &[Block],
    MainEffects { encoding, effects }: &MainEffects,
    embeddings: &mut [f32],
    random: &mut Xoshiro256PlusPlus,
) {
    let deviation = 1.5 / (encoding.variables() as f64).sqrt();
    let outputs = effects.first().map_or(0, |it| it.coefficients.len());
    let mut directions = vec![0.0; outputs * WIDTH];
    for (at, (block, effect)) in blocks.iter().zip(effects).enumerate() {
        let own = units_mut(embeddings)[block.slots.clone()].as_flattened_mut();
        draw(own, block.spread * deviation, random);
        if at == 0 || encoding.blocks[at - 1].0 != encoding.blocks[at].0 {
            draw(&mut directions, 0.4, random);
        }
        for (coefficients, direction) in effect.coefficients.iter().zip(units(&directions)) {
            block.add(coefficients, direction, units_mut(embeddings));
        }
    }
}

pub(super) fn first_layers(
    shape: Shape,
    intercepts: &[f64],
    dense: &mut [f32],
    random: &mut Xoshiro256PlusPlus,
) {
    let (head, unit) = (shape.head() * WIDTH, 1.0 / (WIDTH as f64).sqrt());
    draw(&mut dense[..WIDTH], 0.5, random);
    draw(&mut dense[WIDTH..head], 2.0 * unit, random);
    draw(&mut dense[head..shape.intercepts()], 0.5 * unit, random);
    dense[shape.intercepts()..].iter_mut().zip(intercepts).for_each(|(to, &it)| *to = it as f32);
}

/// Uniform, with this standard `deviation`.
fn draw(values: &mut [f32], deviation: f64, random: &mut Xoshiro256PlusPlus) {
    let bound = (deviation * 3f64.sqrt()) as f32;
    values.iter_mut().for_each(|it| *it = bound * random.random_range(-1.0..1.0));
}
