//! Textbook rates on quadratics, and projections against their optimality conditions.

use mercer_optim::Status;
use mercer_optim::descent::{Adam, Batches, Decay, Descent, Schedule, Set, Sgd, check_gradient};
use proptest::prelude::*;

use crate::descent::limited;
use crate::random::{Random, config, distance, dot, minus};

/// ½(x − c)ᵀA(x − c), where A has eigenvalues from 1 to κ, along axes turned by a reflection.
#[derive(Debug)]
struct Quadratic {
    condition: f64,
    mirror: Vec<f64>,
    centre: Vec<f64>,
    start: Vec<f64>,
}

impl Quadratic {
    fn reflect(&self, x: &[f64]) -> Vec<f64> {
        let share = 2.0 * dot(&self.mirror, x) / dot(&self.mirror, &self.mirror);
        x.iter().zip(&self.mirror).map(|(x, mirror)| x - share * mirror).collect()
    }

    fn at(&self, x: &[f64], gradient: &mut [f64]) -> f64 {
        let offset = minus(x, &self.centre);
        let stretch =
            |(i, x): (usize, &f64)| x * self.condition.powf(i as f64 / (offset.len() - 1) as f64);
        let stretched: Vec<f64> = self.reflect(&offset).iter().enumerate().map(stretch).collect();
        gradient.copy_from_slice(&self.reflect(&stretched));
        0.5 * dot(gradient, &offset)
    }

    /// The distance left after `steps`, as a share of the first.
    fn left_by(&self, descent: Descent, steps: u64) -> f64 {
        let monitor = limited(steps);
        let end = descent.tolerance(0.0).minimise(|x, g| self.at(x, g), &self.start, &monitor);
        distance(&end.unwrap().x, &self.centre) / distance(&self.start, &self.centre)
    }
}

fn quadratics() -> impl Strategy<Value = Quadratic> {
    (any::<u64>(), 2..20usize, 1.0..3.0).prop_map(|(seed, len, digits)| {
        let mut random = Random::new(seed);
        let [mirror, centre, start] = [1.0, 2.0, 5.0].map(|size| random.vector(len, size));
        Quadratic { condition: 10f64.powf(digits), mirror, centre, start }
    })
}

fn sets(random: &mut Random, len: usize) -> [Set; 6] {
    let (corner, size) = (random.vector(len, 1.0), 1.1 + random.number());
    [
        Set::Box { upper: corner.iter().map(|x| x + size).collect(), lower: corner.clone() },
        Set::Ball { centre: corner.clone(), radius: size },
        Set::L1Ball { radius: size },
        Set::Simplex { total: size },
        Set::HalfSpace { normal: corner.clone(), offset: random.number() },
        Set::Hyperplane { normal: corner, offset: random.number() },
    ]
}

/// How far outside `set` the point is, by the set's definition.
fn outside(set: &Set, x: &[f64]) -> f64 {
    let most = |entry: &dyn Fn(usize) -> f64| (0..x.len()).map(entry).fold(0.0, f64::max);
    match set {
        Set::Box { lower, upper } => most(&|i| (lower[i] - x[i]).max(x[i] - upper[i])),
        Set::Ball { centre, radius } => distance(x, centre) - radius,
        Set::L1Ball { radius } => x.iter().map(|x| x.abs()).sum::<f64>() - radius,
        Set::Simplex { total } => most(&|i| -x[i]).max((x.iter().sum::<f64>() - total).abs()),
        Set::HalfSpace { normal, offset } => dot(normal, x) - offset,
        Set::Hyperplane { normal, offset } => (dot(normal, x) - offset).abs(),
        _ => 0.0,
    }
}

/// How far `direction` is from the set's normal cone at `x`: the most that wayᵀ(z − x) can be for z in a
/// bounded set, and the part of it that no multiplier explains for the others.
fn abnormality(set: &Set, x: &[f64], direction: &[f64]) -> f64 {
    let most = |size: fn(f64) -> f64| direction.iter().copied().map(size).fold(f64::MIN, f64::max);
    let reach = match set {
        Set::Box { lower, upper } => {
            (0..x.len()).map(|i| (direction[i] * lower[i]).max(direction[i] * upper[i])).sum()
        }
        Set::Ball { centre, radius } => {
            dot(direction, centre) + radius * dot(direction, direction).sqrt()
        }
        Set::L1Ball { radius } => radius * most(f64::abs),
        Set::Simplex { total } => total * most(|x| x),
        Set::HalfSpace { normal, offset } | Set::Hyperplane { normal, offset } => {
            let least = if matches!(set, Set::HalfSpace { .. }) { 0.0 } else { f64::MIN };
            let multiplier = (dot(direction, normal) / dot(normal, normal)).max(least);
            let explained: Vec<f64> = normal.iter().map(|normal| multiplier * normal).collect();
            return distance(direction, &explained)
                + (multiplier * (dot(normal, x) - offset)).abs();
        }
        _ => unreachable!(),
    };
    reach - dot(direction, x)
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn the_best_fixed_step_contracts_by_exactly_its_textbook_factor(q in quadratics()) {
        let descent = Descent::scheduled(Sgd::default(), 2.0 / (1.0 + q.condition));
        let bound = ((q.condition - 1.0) / (q.condition + 1.0)).powi(50);
        let offset = q.reflect(&minus(&q.start, &q.centre));
        let slowest_share = offset[0].hypot(offset[offset.len() - 1]) / dot(&offset, &offset).sqrt();
        let left = q.left_by(descent, 50) / bound;
        prop_assert!(slowest_share - 1e-6 <= left && left <= 1.0 + 1e-6, "{left}");
    }

    #[test]
    fn momentum_and_nesterov_need_only_the_root_of_the_condition(q in quadratics()) {
        let root = q.condition.sqrt();
        let (factor, steps) = ((root - 1.0) / (root + 1.0), (12.0 * root).ceil());
        // Each method's slowest mode is a double root, which brings the term in `steps`.
        let polyak = Descent::scheduled(Sgd::momentum(factor * factor), 4.0 / (root + 1.0).powi(2));
        let bound = (1.0 + 2.0 * steps) * factor.powf(steps);
        prop_assert!(q.left_by(polyak, steps as u64) <= bound);
        let nesterov = Descent::scheduled(Sgd::nesterov(factor), 1.0 / q.condition);
        let bound = (1.0 + 2.0 * steps / root) * (1.0 - 1.0 / root).powf(steps);
        prop_assert!(q.left_by(nesterov, steps as u64) <= bound);
    }

    #[test]
    fn the_line_search_keeps_up_with_the_best_fixed_step_and_lbfgs_with_momentum(q in quadratics()) {
        let steps = |condition: f64| (1e-8f64.ln() / ((condition - 1.0) / (condition + 1.0)).ln()) as u64;
        prop_assert!(q.left_by(Descent::line_search(), steps(q.condition)) <= 1e-8);
        prop_assert!(q.left_by(Descent::lbfgs(20), steps(q.condition.sqrt())) <= 1e-8);
    }

    #[test]
    fn stochastic_descent_at_a_falling_rate_loses_its_error_as_one_over_the_steps(seed: u64, q in quadratics()) {
        let len = q.centre.len();
        let mut random = Random::new(seed);
        // The terms are the quadratic, tilted in opposite pairs.
        let tilts: Vec<_> = (0..10).map(|_| random.vector(len, 10.0)).collect();
        let mean = |x: &[f64], batch: &[usize], gradient: &mut [f64]| {
            let mut value = q.at(x, gradient);
            for term in batch {
                let weight = [1.0, -1.0][term % 2] / batch.len() as f64;
                value += weight * dot(&tilts[term / 2], x);
                gradient.iter_mut().zip(&tilts[term / 2]).for_each(|(g, tilt)| *g += weight * tilt);
            }
            value
        };
        // Bottou, Curtis and Nocedal (2018), theorem 4.7, with the rate 2/(2κ + t).
        let (scale, steps) = (2.0 * q.condition, 2000.0);
        let schedule = Schedule { peak: 2.0 / scale, warm_up: 0, decay: Decay::Inverse { scale } };
        let batches = Batches { terms: 20, size: 1, seed };
        let end = Descent::scheduled(Sgd::default(), schedule).minimise_mean(mean, batches, &q.start, &limited(100));
        let variance = tilts.iter().map(|tilt| dot(tilt, tilt)).sum::<f64>() / 10.0;
        let bound = (scale * distance(&q.start, &q.centre).powi(2)).max(4.0 * variance) / (scale + steps);
        prop_assert!(distance(&end.unwrap().x, &q.centre).powi(2) <= bound);
    }

    #[test]
    fn a_projection_is_in_the_set_and_moves_along_a_normal(seed: u64, len in 1..40usize, digits in -2..13) {
        let mut random = Random::new(seed);
        for set in sets(&mut random, len) {
            let size = 10f64.powi(digits);
            let x = random.vector(len, size);
            let mut nearest = x.clone();
            set.project(&mut nearest).unwrap();
            let noise = 1e-12 * (1.0 + dot(&nearest, &nearest).sqrt());
            prop_assert!(outside(&set, &nearest) <= noise, "{set:?}");
            let error = abnormality(&set, &nearest, &minus(&x, &nearest));
            prop_assert!(error <= 100.0 * noise * (1.0 + size), "{set:?}: {error}");
        }
    }

    #[test]
    fn descent_within_a_set_meets_its_optimality_conditions(seed: u64, q in quadratics()) {
        for set in sets(&mut Random::new(seed), q.start.len()) {
            let momentum = Descent::scheduled(Sgd::nesterov(0.8), 1.0 / q.condition);
            let lbfgs = matches!(set, Set::Box { .. }).then(|| Descent::lbfgs(5));
            for descent in [Descent::line_search(), momentum].into_iter().chain(lbfgs) {
                let function = |x: &[f64], gradient: &mut [f64]| {
                    assert!(outside(&set, x) <= 1e-12 * (1.0 + dot(x, x)));
                    q.at(x, gradient)
                };
                let descent = descent.within(set.clone()).tolerance(1e-8);
                let end = descent.minimise(function, &q.start, &limited(100_000)).unwrap();
                prop_assert_eq!(end.status, Status::Stationary, "{:?}", descent);
                let mut downhill = vec![0.0; end.x.len()];
                q.at(&end.x, &mut downhill);
                downhill.iter_mut().for_each(|entry| *entry *= -1.0);
                prop_assert!(abnormality(&set, &end.x, &downhill) <= 1e-7 * q.condition, "{descent:?}");

                let early = descent.minimise(function, &q.start, &limited(1)).unwrap();
                prop_assert!(early.value - end.value <= early.gap + 1e-9);
                let is_unbounded = matches!(set, Set::HalfSpace { .. } | Set::Hyperplane { .. });
                prop_assert!(end.gap <= 1e-7 * q.condition || is_unbounded);
            }
        }
    }

    #[test]
    fn adam_reaches_the_minimum(q in quadratics()) {
        let decay = Decay::Cosine { steps: 4000, floor: 0.0 };
        let descent = Descent::scheduled(Adam::default(), Schedule { peak: 0.5, warm_up: 0, decay });
        prop_assert!(q.left_by(descent, 4000) <= 1e-2);
    }

    #[test]
    fn the_checker_finds_the_one_wrong_entry_at_any_scale(seed: u64, wrong in 0..5usize) {
        let mut random = Random::new(seed);
        let units: Vec<f64> = random.vector(4, 6.0).iter().map(|digits| 10f64.powf(*digits)).collect();
        let x: Vec<f64> = units.iter().map(|unit| unit * (1.1 + random.number())).collect();
        let function = |x: &[f64], gradient: &mut [f64]| {
            let term = |i: usize| {
                let z = x[i] / units[i];
                gradient[i] = (1.0 / z + (-z).exp()) / units[i] * if i == wrong { 1.001 } else { 1.0 };
                z.ln() - (-z).exp()
            };
            (0..4).map(term).sum()
        };
        let found: Vec<usize> = check_gradient(function, &x).unwrap().iter().map(|entry| entry.index).collect();
        prop_assert_eq!(found, Vec::from_iter((wrong < 4).then_some(wrong)));
    }
}
