//! Problems built backwards from their solution, in plain dense arrays, and a judge of them.

use mercer_optim::qp::{Problem, Proof, Solution, Solver};
use mercer_optim::{MatrixView, Monitor};

use crate::random::{Random, dot};

pub(super) const INFINITY: f64 = f64::INFINITY;

#[derive(Clone, Debug)]
pub(super) struct Known {
    pub(super) p: Vec<Vec<f64>>,
    pub(super) q: Vec<f64>,
    /// A row of the identity for each variable, and then A.
    pub(super) lines: Vec<Vec<f64>>,
    pub(super) bounds: Vec<(f64, f64)>,
    pub(super) x: Vec<f64>,
}

pub(super) fn below(random: &mut Random, count: usize) -> usize {
    (random.number().abs() * count as f64) as usize % count
}

/// RᵀR, for the rows `roots` of R.
pub(super) fn gram(roots: &[Vec<f64>], size: usize) -> Vec<Vec<f64>> {
    let entry = |i: usize, j: usize| roots.iter().map(|root| root[i] * root[j]).sum();
    (0..size).map(|i| (0..size).map(|j| entry(i, j)).collect()).collect()
}

pub(super) fn identity(size: usize) -> Vec<Vec<f64>> {
    (0..size).map(|i| (0..size).map(|j| f64::from(i == j)).collect()).collect()
}

impl Known {
    /// P has any rank. Rows repeat, and bounds are of every kind, degenerate ones too.
    pub(super) fn new(seed: u64, variables: usize, rows: usize, density: f64) -> Self {
        let random = &mut Random::new(seed);
        let sparse = |random: &mut Random| -> Vec<f64> {
            let entry = |_| if random.number().abs() < density { random.number() } else { 0.0 };
            (0..variables).map(entry).collect()
        };
        let rank = below(random, 3) * variables / 2;
        let roots: Vec<_> = (0..rank).map(|_| sparse(random)).collect();
        let (p, mut lines) = (gram(&roots, variables), identity(variables));
        for _ in 0..rows {
            let repeated = lines[below(random, lines.len())].clone();
            lines.push(if below(random, 10) == 0 { repeated } else { sparse(random) });
        }
        let x = random.vector(variables, 3.0);
        let mut q: Vec<_> = p.iter().map(|row| -dot(row, &x)).collect();
        let mut bounds = Vec::new();
        let kinds = 3 + below(random, 9);
        for line in &lines {
            let (value, size, room) = (dot(line, &x), random.number(), 0.1 + random.number().abs());
            let (lower, upper, multiplier) = match below(random, kinds) {
                0 => (-INFINITY, INFINITY, 0.0),
                1 | 7 => (value - room, INFINITY, 0.0),
                2 => (value, INFINITY, -size.abs()),
                3 => (-INFINITY, value, size.abs()),
                4 | 8 => (value - room, value + 2.0 * room, 0.0),
                5 => (value, value, size),
                6 => (value - room, value, size.abs()),
                _ => (value, value + room, 0.0),
            };
            q.iter_mut().zip(line).for_each(|(q, entry)| *q -= entry * multiplier);
            bounds.push((lower, upper));
        }
        Self { p, q, lines, bounds, x }
    }

    /// The same problem with each variable and row in new units, up to 10^`digits` from the old.
    pub(super) fn rescaled(self, seed: u64, digits: f64) -> Self {
        let exponents = Random::new(seed).vector(self.lines.len(), digits);
        let units: Vec<_> = exponents.iter().map(|exponent| 10_f64.powf(*exponent)).collect();
        self.in_units(&units)
    }

    pub(super) fn in_units(mut self, units: &[f64]) -> Self {
        let variables = self.x.len();
        for (i, &unit) in units.iter().enumerate() {
            self.bounds[i] = (self.bounds[i].0 / unit, self.bounds[i].1 / unit);
            if i < variables {
                (self.x[i], self.q[i]) = (self.x[i] / unit, self.q[i] * unit);
                self.p[i].iter_mut().zip(units).for_each(|(p, other)| *p *= unit * other);
            } else {
                self.lines[i].iter_mut().zip(units).for_each(|(a, other)| *a *= other / unit);
            }
        }
        self
    }

    /// Adds a row that asks `excess` more of a combination of constraints than they allow.
    pub(super) fn contradicted(mut self, seed: u64, excess: f64) -> Self {
        let (mut sum, mut most) = (vec![0.0; self.x.len()], 0.0);
        let weights = Random::new(seed).vector(self.lines.len(), 1.0);
        for ((line, &(lower, upper)), weight) in self.lines.iter().zip(&self.bounds).zip(weights) {
            let bound = if weight > 0.0 { upper } else { lower };
            if bound.is_finite() && weight.abs() > 0.5 {
                sum.iter_mut().zip(line).for_each(|(sum, entry)| *sum += weight * entry);
                most += weight * bound;
            }
        }
        self.lines.push(sum);
        self.bounds.push((most + excess, INFINITY));
        self
    }

    /// Adds a variable from 0 up, whose terms in P and the rows are the first's times `factor`.
    pub(super) fn with_variable(mut self, factor: f64, cost: f64) -> Self {
        let variables = self.x.len();
        self.p.iter_mut().chain(&mut self.lines).for_each(|row| row.push(factor * row[0]));
        self.p.push(self.p[0].iter().map(|entry| factor * entry).collect());
        self.q.push(cost);
        self.lines[0][variables] = 0.0;
        self.lines.insert(variables, (0..=variables).map(|j| f64::from(j == variables)).collect());
        self.bounds.insert(variables, (0.0, INFINITY));
        self.x.push(0.0);
        self
    }

    /// Adds a variable that undoes the first, at a gain of `slope`, and frees the first to rise.
    pub(super) fn opened(mut self, slope: f64) -> Self {
        self.bounds[0].1 = INFINITY;
        let cost = -self.q[0] - slope;
        self.with_variable(-1.0, cost)
    }

    pub(super) fn problem(&self) -> Problem {
        let (size, rows) = (self.x.len(), self.lines.len() - self.x.len());
        let (p, a) = (self.p.concat(), self.lines[size..].concat());
        let (lower, upper): (Vec<_>, Vec<_>) = self.bounds.iter().copied().unzip();
        let problem = Problem::new(size).quadratic(MatrixView::dense(&p, size, size).unwrap());
        let problem = problem.unwrap().linear(&self.q).unwrap();
        let a = MatrixView::dense(&a, rows, size).unwrap();
        let problem = problem.rows(a, &lower[size..], &upper[size..]).unwrap();
        problem.bounds(&lower[..size], &upper[..size]).unwrap()
    }

    pub(super) fn solve(&self) -> Solution {
        self.solve_under(&Monitor::default())
    }

    pub(super) fn solve_under(&self, monitor: &Monitor<'_>) -> Solution {
        Solver::default().solve(&self.problem(), monitor).unwrap()
    }

    pub(super) fn curvature(&self, x: &[f64]) -> Vec<f64> {
        self.p.iter().map(|row| dot(row, x)).collect()
    }

    pub(super) fn objective(&self, x: &[f64]) -> f64 {
        0.5 * dot(x, &self.curvature(x)) + dot(x, &self.q)
    }

    pub(super) fn violation(&self, x: &[f64]) -> f64 {
        let each = self.lines.iter().zip(&self.bounds);
        largest(each.map(|(line, (l, u))| (l - dot(line, x)).max(dot(line, x) - u).max(0.0)))
    }

    /// z + Aᵀy, and the bounds weighted by the multipliers.
    pub(super) fn combination(&self, y: &[f64], z: &[f64]) -> (Vec<f64>, f64) {
        let (mut sum, mut support) = (vec![0.0; self.x.len()], 0.0);
        let each = self.lines.iter().zip(&self.bounds);
        for ((line, (lower, upper)), &w) in each.zip(z.iter().chain(y)) {
            sum.iter_mut().zip(line).for_each(|(sum, entry)| *sum += w * entry);
            support += if w == 0.0 { 0.0 } else { w * if w > 0.0 { upper } else { lower } };
        }
        (sum, support)
    }

    /// The dual residual and the dual objective.
    pub(super) fn dual(&self, Solution { x, y, z, .. }: &Solution) -> (f64, f64) {
        let ((sum, support), curvature) = (self.combination(y, z), self.curvature(x));
        let residuals = (0..x.len()).map(|j| curvature[j] + self.q[j] + sum[j]);
        (largest(residuals), -0.5 * dot(x, &curvature) - support)
    }

    /// How far `proof` is from exact, as a share of its largest entry.
    pub(super) fn flaw(&self, proof: &Proof) -> f64 {
        match proof {
            Proof::Infeasible { y, z } => {
                let (sum, support) = self.combination(y, z);
                largest(sum.into_iter().chain([support + 1.0]))
                    / largest(y.iter().copied()).max(1.0)
            }
            Proof::Unbounded { direction } => {
                let edge = |bound: f64| if bound.is_finite() { 0.0 } else { bound };
                let bounds = self.bounds.iter().map(|&(l, u)| (edge(l), edge(u))).collect();
                let outside = Self { bounds, ..self.clone() }.violation(direction);
                let flaws = self.curvature(direction).into_iter();
                largest(flaws.chain([outside, dot(&self.q, direction) + 1.0]))
                    / largest(direction.iter().copied()).max(1.0)
            }
            Proof::Crossed(_) => INFINITY,
        }
    }
}

/// NaN if any is.
fn largest(values: impl Iterator<Item = f64>) -> f64 {
    values.map(f64::abs).max_by(f64::total_cmp).unwrap_or(0.0)
}
