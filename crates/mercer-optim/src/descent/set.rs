//! Convex sets whose projection, P(x) = the z in the set that minimises ‖z − x‖, is cheap.

use super::Error;
use super::error::{is_size, require, require_length, require_start};
use super::objective::Point;
use crate::vectors::{add_scaled, dot, first_crossed, largest, update};

/// A closed convex set.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Set {
    /// No constraint.
    Everywhere,
    /// `lower` ≤ x ≤ `upper`. A bound may be infinite.
    Box { lower: Vec<f64>, upper: Vec<f64> },
    /// ‖x − `centre`‖₂ ≤ `radius`.
    Ball { centre: Vec<f64>, radius: f64 },
    /// ‖x‖₁ ≤ `radius`.
    L1Ball { radius: f64 },
    /// x ≥ 0 and Σx = `total`.
    Simplex { total: f64 },
    /// `normal`ᵀx ≤ `offset`.
    HalfSpace { normal: Vec<f64>, offset: f64 },
    /// `normal`ᵀx = `offset`.
    Hyperplane { normal: Vec<f64>, offset: f64 },
}

impl Set {
    /// Moves `x` to the nearest point of the set. It allocates nothing.
    pub fn project(&self, x: &mut [f64]) -> Result<(), Error> {
        require_start(x)?;
        self.check(x.len())?;
        self.project_unchecked(x);
        Ok(())
    }

    pub(super) fn check(&self, len: usize) -> Result<(), Error> {
        match self {
            Self::Everywhere => Ok(()),
            Self::Box { lower, upper } => require_bounds(lower, upper, len),
            Self::Ball { centre, radius } => {
                require_length("the centre", centre.len(), len)?;
                let is_sound = is_size(*radius) && largest(centre).is_finite();
                require(is_sound, "a finite centre and radius ≥ 0")
            }
            Self::L1Ball { radius: size } | Self::Simplex { total: size } => {
                require(is_size(*size) && len > 0, "a variable, and a finite radius or total ≥ 0")
            }
            Self::HalfSpace { normal, offset } | Self::Hyperplane { normal, offset } => {
                require_length("the normal", normal.len(), len)?;
                let is_sound = dot(normal, normal).is_normal() && offset.is_finite();
                require(is_sound, "a finite offset, and a finite normal that is not 0")
            }
        }
    }

    /// The projection, past the checks.
    pub(super) fn project_unchecked(&self, x: &mut [f64]) {
        match self {
            Self::Everywhere => {}
            Self::Box { lower, upper } => {
                // Unlike `max` and `min`, these leave a NaN to be noticed.
                update(x, lower, |x, lower| if x < lower { lower } else { x });
                update(x, upper, |x, upper| if x > upper { upper } else { x });
            }
            Self::Ball { centre, radius } => {
                let distance = norm(x.iter().zip(centre).map(|(x, centre)| x - centre));
                if distance > *radius {
                    let share = radius / distance;
                    update(x, centre, |x, centre| centre + share * (x - centre));
                }
            }
            Self::L1Ball { radius } => {
                if x.iter().map(|x| x.abs()).sum::<f64>() > *radius {
                    let excess = excess_over_level(x, f64::abs, *radius);
                    x.iter_mut().for_each(|x| *x = excess(x.abs()).copysign(*x));
                }
            }
            Self::Simplex { total } => {
                let excess = excess_over_level(x, |x| x, *total);
                x.iter_mut().for_each(|x| *x = excess(*x));
            }
            Self::HalfSpace { normal, offset } if dot(normal, x) <= *offset => {}
            Self::HalfSpace { normal, offset } | Self::Hyperplane { normal, offset } => {
                // From far away, the first move leaves its rounding for the second.
                for _ in 0..2 {
                    add_scaled(x, (offset - dot(normal, x)) / dot(normal, normal), normal);
                }
            }
        }
    }

    /// ‖x − P(x − ∇f)‖∞.
    pub(super) fn violation(&self, Point { x, gradient, .. }: &Point, scratch: &mut [f64]) -> f64 {
        match self {
            Self::Everywhere => largest(gradient),
            Self::Box { lower, upper } => {
                let entry = |i: usize| gradient[i].max(x[i] - upper[i]).min(x[i] - lower[i]).abs();
                (0..x.len()).map(entry).fold(0.0, f64::max)
            }
            _ => {
                scratch.copy_from_slice(x);
                add_scaled(scratch, -1.0, gradient);
                self.project_unchecked(scratch);
                add_scaled(scratch, -1.0, x);
                // A large x swallows this much of the gradient.
                largest(scratch) + largest(gradient).min(f64::EPSILON * largest(x))
            }
        }
    }

    /// Frank and Wolfe's gap: the most that ∇fᵀ(x − z) can be, for z in the set.
    pub(super) fn gap(&self, Point { x, gradient, .. }: &Point) -> f64 {
        let gap = match self {
            Self::Box { lower, upper } => {
                let far_side = |i: usize| if gradient[i] > 0.0 { lower[i] } else { upper[i] };
                let nonzero = (0..x.len()).filter(|&i| gradient[i] != 0.0);
                nonzero.map(|i| gradient[i] * (x[i] - far_side(i))).sum()
            }
            Self::Ball { centre, radius } => {
                dot(gradient, x) - dot(gradient, centre) + radius * norm(gradient.iter().copied())
            }
            Self::L1Ball { radius } => dot(gradient, x) + radius * largest(gradient),
            Self::Simplex { total } => {
                dot(gradient, x) - total * gradient.iter().copied().fold(f64::INFINITY, f64::min)
            }
            _ => f64::INFINITY,
        };
        if gap.is_nan() { f64::INFINITY } else { gap.max(0.0) }
    }

    pub(super) fn require_box(&self, method: &'static str) -> Result<(), Error> {
        let is_box = matches!(self, Self::Everywhere | Self::Box { .. });
        if is_box { Ok(()) } else { Err(Error::NeedsBox(method)) }
    }

    /// Zeroes the entries of `vector` whose variables the gradient presses against a box.
    pub(super) fn zero_active(&self, Point { x, gradient, .. }: &Point, vector: &mut [f64]) {
        let Self::Box { lower, upper } = self else { return };
        for (i, entry) in vector.iter_mut().enumerate() {
            if (x[i] <= lower[i] && gradient[i] >= 0.0) || (x[i] >= upper[i] && gradient[i] <= 0.0)
            {
                *entry = 0.0;
            }
        }
    }

    /// Whether a variable has run into a box on the way.
    pub(super) fn meets_bound(&self, from: &[f64], to: &[f64]) -> bool {
        let Self::Box { lower, upper } = self else { return false };
        (0..to.len()).any(|i| to[i] != from[i] && (to[i] == lower[i] || to[i] == upper[i]))
    }
}

pub(super) fn require_bounds(lower: &[f64], upper: &[f64], len: usize) -> Result<(), Error> {
    require_length("the lower bound", lower.len(), len)?;
    require_length("the upper bound", upper.len(), len)?;
    first_crossed(lower, upper).map_or(Ok(()), |index| Err(Error::Bounds(index)))
}

/// ‖·‖₂, with no square that overflows.
fn norm(entries: impl Iterator<Item = f64> + Clone) -> f64 {
    let unit = entries.clone().fold(f64::MIN_POSITIVE, |most, entry| most.max(entry.abs()));
    unit * entries.map(|entry| (entry / unit).powi(2)).sum::<f64>().sqrt()
}

/// The map v ↦ max(v − τ, 0), for the level τ at which it makes the `size`s of `x` sum to `total`.
///
/// Michelot's method (1986): τ rises to what it would be if the values now above it stayed so.
fn excess_over_level(x: &[f64], size: fn(f64) -> f64, total: f64) -> impl Fn(f64) -> f64 + use<> {
    let values = x.iter().copied().map(size);
    // Measured from the top, values far from 0 do not swallow the total.
    let top = values.clone().fold(f64::NEG_INFINITY, f64::max);
    let mut level = -total;
    loop {
        let above = values.clone().map(|value| value - top).filter(|&value| value >= level);
        let (sum, count) = above.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
        match (sum - total) / count {
            higher if higher > level => level = higher,
            _ => return move |value: f64| (value - top - level).clamp(0.0, f64::INFINITY),
        }
    }
}
