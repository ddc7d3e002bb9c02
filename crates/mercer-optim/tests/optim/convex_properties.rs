//! Convex programs built around a known solution, in random units.

use mercer_optim::Status;
use mercer_optim::convex::{Fault, Function, Multipliers, Program, Role, Solution};
use proptest::prelude::*;

use crate::random::{Random, config, dot};

/// A curve's value and two derivatives.
type Curve = fn(f64) -> [f64; 3];

const CURVES: [Curve; 4] = [
    |z| [0.5 * z * z, z, 1.0],
    |z| [z.exp(); 3],
    |z| [z.hypot(1.0), z / z.hypot(1.0), z.hypot(1.0).powi(-3)],
    |z| [z.powi(4), 4.0 * z.powi(3), 12.0 * z * z],
];

/// scale·(Σ curve(rowᵀz) + linearᵀz + constant), where z is x over its units.
#[derive(Clone, Debug)]
struct Ridges {
    curve: Curve,
    rows: Vec<Vec<f64>>,
    linear: Vec<f64>,
    constant: f64,
    scale: f64,
    units: Vec<f64>,
    has_hessian: bool,
}

impl Ridges {
    fn at(&self, x: &[f64]) -> (f64, Vec<f64>) {
        let mut gradient = vec![0.0; x.len()];
        (self.evaluate(x, &mut gradient), gradient)
    }

    fn along(&self, row: &[f64], x: &[f64]) -> f64 {
        (0..x.len()).map(|j| row[j] * x[j] / self.units[j]).sum()
    }
}

impl Function for Ridges {
    fn evaluate(&self, x: &[f64], gradient: &mut [f64]) -> f64 {
        let curved = self.rows.iter().map(|row| (row, (self.curve)(self.along(row, x))));
        let straight = (&self.linear, [self.along(&self.linear, x) + self.constant, 1.0, 0.0]);
        let term = |(row, [value, slope, _]): (&Vec<f64>, [f64; 3])| {
            (0..x.len()).for_each(|j| gradient[j] += self.scale * slope * row[j] / self.units[j]);
            self.scale * value
        };
        curved.chain([straight]).map(term).sum()
    }

    fn hessian(&self, x: &[f64], hessian: &mut [f64]) -> bool {
        for row in self.rows.iter().filter(|_| self.has_hessian) {
            let curvature = self.scale * (self.curve)(self.along(row, x))[2];
            for (place, entry) in hessian.iter_mut().enumerate() {
                let (i, j) = (place / x.len(), place % x.len());
                *entry += curvature * row[i] * row[j] / (self.units[i] * self.units[j]);
            }
        }
        self.has_hessian
    }
}

#[derive(Clone, Debug)]
struct Planted {
    objective: Ridges,
    inequalities: Vec<Ridges>,
    equalities: Vec<Ridges>,
    solution: Vec<f64>,
    multipliers: Multipliers,
    start: Vec<f64>,
}

impl Planted {
    /// Functions and variables have sizes up to 10^±`digits`. The numbers behind them depend only on `seed`.
    fn new(seed: u64, digits: f64) -> Self {
        let mut random = Random::new(seed);
        let pick = |random: &mut Random, count: usize| {
            (0.5 * (1.0 + random.number()) * count as f64) as usize
        };
        let len = 1 + pick(&mut random, 10);
        let units: Vec<f64> =
            random.vector(len, 1.0).iter().map(|d| 10f64.powf(digits * d)).collect();
        let in_units = |z: Vec<f64>| Vec::from_iter(z.iter().zip(&units).map(|(z, unit)| z * unit));
        let [solution, start] = [2.0, 4.0].map(|size| in_units(random.vector(len, size)));
        // It is 0 at the solution.
        let function = |random: &mut Random, most_rows: usize| {
            let mut ridges = Ridges {
                curve: CURVES[pick(random, CURVES.len())],
                rows: (0..pick(random, 2) * pick(random, most_rows))
                    .map(|_| random.vector(len, 0.7))
                    .collect(),
                linear: random.vector(len, 1.0),
                constant: 0.0,
                scale: 10f64.powf(digits * random.number()),
                units: units.clone(),
                has_hessian: random.number() > 0.0,
            };
            ridges.constant = -ridges.at(&solution).0 / ridges.scale;
            ridges
        };
        let objective = function(&mut random, 2 * len);
        let mut inequalities: Vec<_> =
            (0..pick(&mut random, 16)).map(|_| function(&mut random, len + 2)).collect();
        let mut equalities: Vec<_> = (0..pick(&mut random, 2) * pick(&mut random, len + 2))
            .map(|_| function(&mut random, 1))
            .collect();
        equalities
            .extend(equalities.first().cloned().map(|h| Ridges { scale: -3.0 * h.scale, ..h }));

        let mut multipliers = Multipliers::default();
        for g in &mut inequalities {
            // Active, slack, or degenerate: tight with no multiplier.
            let (kind, size) = (pick(&mut random, 7), 1.1 + random.number());
            g.constant -= if (3..6).contains(&kind) { size } else { 0.0 };
            multipliers.inequalities.push(f64::from(kind < 3) * size * objective.scale / g.scale);
        }
        multipliers.equalities =
            equalities.iter().map(|h| random.number() * objective.scale / h.scale).collect();
        let mut planted =
            Self { objective, inequalities, equalities, solution, multipliers, start };
        // From 0: what rounding left of a larger term would be a slope, and the program unbounded.
        planted.objective.linear.fill(0.0);
        let gradient = planted.gradient(&planted.solution, &planted.multipliers);
        planted.objective.linear = gradient.iter().map(|entry| -entry).collect();
        planted
    }

    fn weighted<'a>(
        &'a self,
        multipliers: &'a Multipliers,
    ) -> impl Iterator<Item = (&'a Ridges, &'a f64)> {
        let inequalities = self.inequalities.iter().zip(&multipliers.inequalities);
        inequalities.chain(self.equalities.iter().zip(&multipliers.equalities))
    }

    /// ∇L, in the units that make everything about 1.
    fn gradient(&self, x: &[f64], multipliers: &Multipliers) -> Vec<f64> {
        let Ridges { scale, units, .. } = &self.objective;
        let terms = || self.weighted(multipliers).chain([(&self.objective, &1.0)]);
        let entry = |j: usize| terms().map(|(f, weight)| weight * f.at(x).1[j]).sum::<f64>();
        (0..x.len()).map(|j| entry(j) * units[j] / scale).collect()
    }

    fn optimum(&self) -> f64 {
        self.objective.at(&self.solution).0
    }

    /// How far a value may be from the optimum.
    fn allowance(&self) -> f64 {
        1e-6 * self.optimum().abs().max(self.objective.scale)
    }

    fn program(&self) -> Program<'static> {
        let program = Program::minimise(self.start.len(), self.objective.clone());
        let program = self.inequalities.iter().cloned().fold(program, Program::inequality);
        self.equalities.iter().cloned().fold(program, Program::equality)
    }

    fn solve(&self) -> Solution {
        self.program().solve(&self.start, &Default::default()).unwrap()
    }

    /// Adds a variable that loosens some inequalities and lowers the objective.
    fn open(&mut self, seed: u64) {
        let mut random = Random::new(seed);
        let grow = |function: &mut Ridges, slope: f64| {
            function.rows.iter_mut().for_each(|row| row.push(0.0));
            function.linear.push(slope);
            function.units.push(1.0);
        };
        grow(&mut self.objective, -1.0);
        self.inequalities.iter_mut().for_each(|g| grow(g, random.number().min(0.0)));
        self.equalities.iter_mut().for_each(|h| grow(h, 0.0));
        self.start.push(0.0);
    }

    /// Adds an inequality that fails by `margin` wherever the new one before it holds.
    fn contradict(&mut self, seed: u64, margin: f64) {
        let mut random = Random::new(seed);
        let wall =
            Ridges { linear: random.vector(self.start.len(), 1.0), ..self.objective.clone() };
        let (value, gradient) = wall.at(&self.solution);
        let each = gradient.iter().zip(&wall.units);
        let linear: Vec<f64> = each.map(|(entry, unit)| -entry * unit / wall.scale).collect();
        let constant = margin - wall.along(&linear, &self.solution);
        self.inequalities
            .push(Ridges { constant: wall.constant - value / wall.scale, ..wall.clone() });
        self.inequalities.push(Ridges { rows: vec![], linear, constant, ..wall });
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn the_answer_meets_the_kkt_conditions_in_any_units(seed: u64, digits in 0..4) {
        let planted = Planted::new(seed, f64::from(digits));
        let Solution { status, x, multipliers, objective, residuals, .. } = planted.solve();
        prop_assert_eq!(status, Status::Optimal);
        prop_assert!((objective - planted.optimum()).abs() <= planted.allowance());
        let slope = planted.gradient(&x, &multipliers);
        prop_assert!(dot(&slope, &slope).sqrt() <= 1e-4, "{slope:?}");
        let (mut violation, mut product) = (0f64, 0f64);
        for (k, (function, weight)) in planted.weighted(&multipliers).enumerate() {
            let value = function.at(&x).0;
            if k < planted.inequalities.len() {
                prop_assert!(*weight >= 0.0);
                (violation, product) = (violation.max(value), product.max((weight * value).abs()));
            } else {
                violation = violation.max(value.abs());
            }
        }
        prop_assert!(violation <= 1e-7 && product <= planted.allowance());
        prop_assert_eq!((residuals.feasibility, residuals.complementarity), (violation, product));
    }

    #[test]
    fn the_dual_function_is_never_above_the_optimum_and_reaches_it(seed: u64) {
        let (mut planted, mut random) = (Planted::new(seed, 1.0), Random::new(!seed));
        let dual = |planted: &Planted, multipliers: &Multipliers| {
            planted.program().dual(multipliers, &planted.start, &Default::default()).unwrap()
        };
        let best = dual(&planted, &planted.multipliers);
        prop_assert!((best.value - planted.optimum()).abs() <= planted.allowance(), "{best:?}");

        let mut other = planted.multipliers.clone();
        other.inequalities.iter_mut().for_each(|weight| *weight *= 1.0 + random.number());
        other.equalities.iter_mut().for_each(|weight| *weight *= random.number());
        prop_assert!(dual(&planted, &other).value <= planted.optimum() + planted.allowance());

        // With a bowl for an objective, q is finite everywhere.
        planted.objective.curve = CURVES[0];
        planted.objective.rows = (0..3 * planted.start.len()).map(|_| random.vector(planted.start.len(), 1.0)).collect();
        let solution = planted.solve();
        let (weak, strong) = (dual(&planted, &other), dual(&planted, &solution.multipliers));
        let least = planted.program().lagrangian(&weak.x, &other).unwrap();
        let allowance = planted.allowance();
        prop_assert!((weak.value - least).abs() <= allowance && weak.value <= solution.objective + allowance);
        prop_assert!((strong.value - solution.objective).abs() <= allowance && solution.gap().abs() <= allowance);
    }

    #[test]
    fn contradicting_constraints_are_proved_infeasible(seed: u64, digits in 0..3, margin in -3..2) {
        let mut planted = Planted::new(seed, f64::from(digits));
        planted.contradict(seed, 10f64.powi(margin));
        let Solution { status, x, multipliers, .. } = planted.solve();
        prop_assert_eq!(status, Status::Infeasible);
        // Σλg + Σνh is convex, positive at x, and so flat there that it is positive for ten units around.
        let sum = |part: &dyn Fn(&Ridges) -> f64| planted.weighted(&multipliers).map(|(f, w)| w * part(f)).sum::<f64>();
        let fall: f64 = (0..x.len()).map(|j| sum(&|f| f.at(&x).1[j] * f.units[j]).abs()).sum();
        prop_assert!(multipliers.inequalities.iter().all(|&weight| weight >= 0.0));
        prop_assert!(sum(&|f| f.at(&x).0) > 10.0 * fall);
    }

    #[test]
    fn a_concave_inequality_is_named_with_a_witness(seed: u64) {
        let mut planted = Planted::new(seed, 1.0);
        let rows = vec![Random::new(!seed).vector(planted.start.len(), 1.0)];
        let bad = Ridges { curve: |z| [-z * z, -2.0 * z, -2.0], rows, ..planted.objective.clone() };
        planted.inequalities.push(bad.clone());
        let solution = planted.solve();
        prop_assert_eq!(solution.status, Status::NotConvex);
        let Some(Fault::NotConvex { function, ends: [a, b] }) = solution.fault else { panic!() };
        prop_assert_eq!(function, Role::Inequality(planted.inequalities.len() - 1));
        let middle: Vec<f64> = a.iter().zip(&b).map(|(a, b)| 0.5 * (a + b)).collect();
        prop_assert!(2.0 * bad.at(&middle).0 > bad.at(&a).0 + bad.at(&b).0);
    }
}

#[test]
fn inactive_constraints_do_not_spoil_a_proof() {
    for (seed, digits) in [(13_580, 0.0), (4398, 2.0)] {
        assert_eq!(Planted::new(seed, digits).solve().status, Status::Optimal, "{seed}");
    }
    for (seed, digits, margin) in [(7_796_232_719_951_838_945, 0.0, 1.0), (7447, 1.0, 0.1)] {
        let mut planted = Planted::new(seed, digits);
        planted.contradict(seed, margin);
        assert_eq!(planted.solve().status, Status::Infeasible, "{seed}");
    }
}

/// Far out along a curved edge, rounding may stop the proof.
#[test]
fn a_direction_that_nothing_stops_is_nearly_always_found_and_never_called_optimal() {
    let status = |seed| {
        let mut planted = Planted::new(seed, 1.0);
        planted.open(!seed);
        planted.solve().status
    };
    let missed: Vec<Status> =
        (0..64).map(status).filter(|&status| status != Status::Unbounded).collect();
    let is_silent =
        |status: &Status| matches!(status, Status::PrecisionLimit | Status::IterationLimit);
    assert!(missed.len() <= 2 && missed.iter().all(is_silent), "{missed:?}");
}
